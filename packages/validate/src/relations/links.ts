import { ABSENT } from "#records";
import type { TraceSpan, TraceTable } from "#traces";
import { either, type Fault, quote } from "../findings.js";
import { anchorOf, type ChunkFacts, profileOf, TARGET } from "./facts.js";
import type { OnSpanFault } from "./parents.js";
import type { LinkProfile } from "./profile.js";

export function checkLinks(table: TraceTable, chunks: ChunkFacts[], report: OnSpanFault): void {
  let firstRow = 0;
  for (const { rows, links, targets } of chunks) {
    // By entry, the rows of the targets that have passed, which need not be judged again.
    const passed = new Int32Array(targets.length / TARGET.words).fill(ABSENT);
    for (let pair = 0; pair < links.length; pair += 2) {
      const row = firstRow + (links[pair] as number);
      const entry = links[pair + 1] as number;
      const known = passed[entry / TARGET.words];
      if (known !== ABSENT && known !== row) continue;
      const target = table.index.find(targets, entry);
      if (target === ABSENT && targets[entry + TARGET.mayDangle]) continue;
      const span = table.at(row);
      const link = profileOf(span).links[targets[entry + TARGET.use] as number];
      let fault: Fault | undefined;
      if (target === ABSENT) fault = linkFault("dangling-link", link, "a span that is not in the input");
      else if (target === row) fault = linkFault("wrong-link-target", link, "its own span");
      else fault = link && judgeTarget(link, table.at(target), targets[entry + TARGET.values] as number);
      if (fault) report(span, fault);
      else passed[entry / TARGET.words] = target;
    }
    firstRow += rows.offsets.length;
  }
}

function judgeTarget(link: LinkProfile, target: TraceSpan, values: number): Fault | undefined {
  const { targets, agreement } = link;
  const { lineage, anchors } = profileOf(target);
  if (targets.length > 0 && !lineage.some((id) => targets.includes(id))) {
    const found = lineage.length > 0 ? `a span of type ${lineage[0]}` : "a span of no known type";
    return linkFault("wrong-link-target", link, `${found}, not ${either(targets)}`);
  }
  const anchor = agreement && values !== 0 ? anchors.indexOf(agreement.id) : -1;
  if (!agreement || anchor < 0 || (anchorOf(target, anchor) || values) === values) return undefined;
  const fault = linkFault("link-mismatch", link, `a span with another ${either(agreement.keys.map(quote))}`);
  return { ...fault, attribute: agreement.keys[0] };
}

function linkFault(code: Fault["code"], link: LinkProfile | undefined, target: string): Fault {
  return {
    code,
    about: link?.name,
    message: `${link ? `The link ${quote(link.name)}` : "A link"} points at ${target}.`,
  };
}

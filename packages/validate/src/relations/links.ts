import { ABSENT } from "#records";
import { either, type Fault, quote } from "../findings.js";
import { ANCHOR, LINK, TARGET } from "./facts.js";
import type { Forest } from "./forest.js";
import type { Agreement, LinkProfile } from "./profile.js";
import { type FactTable, findEntry } from "./table.js";

export function checkLinks({ index, table, report }: Forest): void {
  for (const { firstRow, links, targets } of table.links) {
    const targetRows = new Int32Array(targets.length / TARGET.words).map((_, entry) =>
      index.find(targets, entry * TARGET.words),
    );
    for (let offset = 0; offset < links.length; offset += LINK.words) {
      const row = firstRow + (links[offset] as number);
      const entry = links[offset + LINK.target] as number;
      const target = targetRows[entry / TARGET.words] as number;
      const use = targets[entry + TARGET.use] as number;
      const link = use < 0 ? undefined : table.profileOf(row).links[use];
      if (target === ABSENT) {
        if (!targets[entry + TARGET.mayDangle])
          report(row, linkFault("dangling-link", link, "a span that is not in the input"));
      } else if (target === row) {
        report(row, linkFault("wrong-link-target", link, "its own span"));
      } else if (link) {
        const fault = judgeTarget(table, link, target, targets[entry + TARGET.values] as number);
        if (fault) report(row, fault);
      }
    }
  }
}

function judgeTarget(table: FactTable, link: LinkProfile, target: number, values: number): Fault | undefined {
  const { targets, agreement } = link;
  const { lineage } = table.profileOf(target);
  if (targets.length > 0 && !lineage.some((id) => targets.includes(id))) {
    const found = lineage.length > 0 ? `a span of type ${lineage[0]}` : "a span of no known type";
    return linkFault("wrong-link-target", link, `${found}, not ${either(targets)}`);
  }
  if (!agreement || values === 0 || (anchoredValues(table, target, agreement) ?? values) === values) return undefined;
  const fault = linkFault("link-mismatch", link, `a span with another ${either(agreement.keys.map(quote))}`);
  return { ...fault, attribute: agreement.keys[0] };
}

function anchoredValues({ anchors }: FactTable, row: number, { id }: Agreement): number | undefined {
  const { values, length } = anchors;
  for (
    let entry = findEntry(anchors, ANCHOR.words, row) ?? length;
    entry < length && values[entry] === row;
    entry += ANCHOR.words
  ) {
    if (values[entry + ANCHOR.agreement] === id) return values[entry + ANCHOR.values];
  }
  return undefined;
}

function linkFault(code: Fault["code"], link: LinkProfile | undefined, target: string): Fault {
  return {
    code,
    about: link?.name,
    message: `${link ? `The link ${quote(link.name)}` : "A link"} points at ${target}.`,
  };
}

import { ABSENT, KEY_WORDS, type SpanIndex } from "#records";
import { withoutIndexes } from "#shims/core";
import { addKeys } from "../census.js";
import type { Cause, Example, FindingGroups } from "../findings.js";
import type { ChunkSignals } from "./checker.js";
import { judgeSignalCount, type SignalExpectation } from "./expect.js";
import { SECTIONS } from "./names.js";

const MISSING_SPAN: Cause = {
  code: "missing-event-span",
  message: "A log event names a span that is not in the input.",
};

/** The log records and data points of all chunks. */
export class SignalTotals {
  readonly keys: ChunkSignals["keys"] = { metrics: new Map(), events: new Map() };
  others = 0;
  readonly #findings: FindingGroups<Example>;
  readonly #expected: number[] = [];
  readonly #links: ({ file: string | undefined } & Pick<ChunkSignals, "spanKeys" | "lines">)[] = [];

  constructor(findings: FindingGroups<Example>) {
    this.#findings = findings;
  }

  /** Some record fell under the conventions. */
  get sawConventions(): boolean {
    return SECTIONS.some((section) => this.keys[section].size > 0);
  }

  add({ groups, keys, expected, others, spanKeys, lines }: ChunkSignals, file: string | undefined): void {
    for (const group of groups) this.#findings.merge(group, (example) => ({ file, ...example }));
    for (const section of SECTIONS) {
      for (const [name, seen] of keys[section]) addKeys(this.keys[section], name, [...seen].map(withoutIndexes));
    }
    for (const [at, count] of expected.entries()) this.#expected[at] = (this.#expected[at] ?? 0) + count;
    this.others += others;
    if (lines.length > 0) this.#links.push({ file, spanKeys, lines });
  }

  /** Applies the rules that need the whole input. */
  finish(index: SpanIndex, expectations: SignalExpectation[], isWholeRun: boolean): void {
    const unmet = expectations.flatMap((expectation, at) => judgeSignalCount(expectation, this.#expected[at] ?? 0));
    for (const cause of unmet) this.#findings.add(cause);
    if (index.size === 0 && !isWholeRun) return;
    for (const { file, spanKeys, lines } of this.#links) {
      lines.forEach((line, at) => {
        if (index.find(spanKeys, at * KEY_WORDS) === ABSENT) this.#findings.add(MISSING_SPAN, () => ({ file, line }));
      });
    }
  }
}

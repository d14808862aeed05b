import { type Conventions, parseSelection } from "#model";
import type { Problem, SpanIndex } from "#records";
import { parseKeepText } from "#shims/core";
import { createPricer } from "#traces";
import { type Baseline, createBaseline, fingerprint, lostSince } from "./baseline.js";
import { type FindingLevel, isRunRule, RULES } from "./catalogue/index.js";
import { CensusTotals } from "./census.js";
import { ExpectationChecker } from "./expect/checker.js";
import { parseExpectations } from "./expect/parse.js";
import { type Cause, type Example, type Group, Tally } from "./findings.js";
import { type CheckOptions, parseFailOn, parseRuleLevels, type RuleLevel } from "./options.js";
import type { ChunkFacts } from "./relations/facts.js";
import { checkRelations, type SpanCounts } from "./relations/index.js";
import { compareFindings, fails, type Report, toFindings } from "./report.js";
import type { CheckSetup, ChunkResult, Sighting } from "./span/checker.js";
import { sentence } from "./span/shape.js";

const DEFAULT_MAX_EXAMPLES = 5;

const NOTHING_CHECKED: Cause = {
  code: "nothing-checked",
  message: "No span falls under the conventions that were given, so none was held to them.",
};

export interface SpansRead extends Pick<Report, "files" | "skipped"> {
  index: SpanIndex;
  locate(sighting: Sighting): Example;
}

/** One validation: it gathers the chunks' results, then applies the rules that need them all. */
export class Run {
  readonly setup: CheckSetup;
  readonly #options: CheckOptions;
  readonly #levels: CheckOptions["rules"];
  readonly #failOn: Report["failOn"];
  readonly #facts: ChunkFacts[] = [];
  #counts: SpanCounts = { versions: {}, spanTypes: {}, otherSpans: 0 };
  readonly #expected: ExpectationChecker;
  readonly #census = new CensusTotals();
  readonly #spanFindings: Tally<Sighting>;
  readonly #findings: Tally<Example>;

  constructor(conventions: Conventions, options: CheckOptions) {
    const { semconv, forbidContent = false, expect = [], rules = {}, maxExamples = DEFAULT_MAX_EXAMPLES } = options;
    this.setup = {
      conventions,
      semconv: semconv === undefined ? undefined : parseSelection(conventions, semconv),
      forbidContent,
      keepText: parseKeepText(options.keepText),
      expectations: parseExpectations(expect, conventions),
      listKeys: options.baseline !== undefined,
      maxExamples,
    };
    this.#options = options;
    this.#expected = new ExpectationChecker(this.setup.expectations, createPricer(options.prices), maxExamples);
    this.#levels = parseRuleLevels(rules);
    this.#failOn = parseFailOn(options.failOn);
    this.#spanFindings = new Tally(maxExamples);
    this.#findings = new Tally(maxExamples);
  }

  addChunk({ groups, facts, census }: ChunkResult, firstRow: number): void {
    for (const group of groups) this.#spanFindings.merge(group, ({ row, spanId }) => ({ row: firstRow + row, spanId }));
    this.#facts.push(facts);
    this.#census.add(census, firstRow);
  }

  addProblem({ code, line, message }: Problem, file: string): void {
    // The column belongs to the place, or each would be a cause of its own.
    const [position = "", column] = /, at column (\d+)/.exec(message) ?? [];
    const cause: Cause = { code: "broken-line", about: code, message: sentence(message.replace(position, "")) };
    this.#findings.add(cause, () => (column ? { file, line, column: Number(column) } : { file, line }));
  }

  /** Applies the rules that need every span. */
  finish({ index, locate }: SpansRead): void {
    this.#counts = checkRelations(index, this.#facts, this.#spanFindings, (spans) => this.#expected.addTrace(spans));
    for (const group of this.#spanFindings.groups) this.#findings.merge(group, locate);
    for (const [cause, examples] of this.#census.mixedVersions())
      this.#findings.merge({ cause, count: 1, examples }, locate);
    for (const [cause, row] of this.#expected.finish())
      this.#findings.add(cause, row === undefined ? undefined : () => locate({ row, spanId: index.spanId(row) }));
    if (!this.#census.sawConventions) this.#findings.add(NOTHING_CHECKED);
  }

  /** Accepts every finding about the spans, but none about the run as a whole. */
  toBaseline(): Baseline {
    const causes = this.#findings.groups.map(({ cause }) => cause);
    const acceptable = (cause: Cause) => !isRunRule(cause.code) && ["error", "warning"].includes(this.#levelOf(cause));
    return createBaseline(causes.filter(acceptable), this.#census.keys);
  }

  report({ index, files, skipped }: SpansRead, baseline: Baseline | undefined): Report {
    const failOn = this.#failOn;
    const known = new Set(baseline?.accepted.map(fingerprint));
    const lost = baseline ? lostSince(baseline, this.#census.keys) : [];
    const groups: Group<Example>[] = [
      ...this.#findings.groups,
      ...lost.map((cause) => ({ cause, count: 1, examples: [] })),
    ];
    const shown: [Group<Example>, FindingLevel][] = [];
    let accepted = 0;
    for (const group of groups) {
      const level = this.#levelOf(group.cause);
      if (level === "off") continue;
      if (level !== "note" && known.has(fingerprint(group.cause))) accepted += group.count;
      else shown.push([group, level]);
    }
    const findings = toFindings(shown, this.setup.maxExamples);
    const countAt = (level: RuleLevel) =>
      findings.reduce((sum, finding) => sum + (finding.level === level ? finding.count : 0), 0);
    return {
      passed: !findings.some((finding) => fails(finding, failOn)),
      failOn,
      spans: index.size,
      traces: index.traces,
      errors: countAt("error"),
      warnings: countAt("warning"),
      notes: countAt("note"),
      accepted,
      ...this.#counts,
      files,
      skipped,
      findings: findings.sort(compareFindings),
    };
  }

  #levelOf({ code, deviation, level: own }: Cause): RuleLevel {
    const chosen = this.#levels?.[code];
    if (deviation !== undefined && chosen !== "off") return "note";
    const { level, needsWholeRun } = RULES[code];
    return chosen ?? own ?? (needsWholeRun && this.#options.complete ? "error" : level);
  }
}

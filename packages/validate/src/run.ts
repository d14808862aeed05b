import { conventions as builtIn } from "#conventions/data";
import { type Conventions, parseSelection } from "#model";
import type { Problem, SpanIndex } from "#records";
import { parseKeepText } from "#shims/core";
import { createPricer, type LogChunk } from "#traces";
import { type Baseline, createAcceptance, createBaseline, lostSince, type SeenKeys } from "./baseline.js";
import { type FindingLevel, isRunRule, RULES } from "./catalogue/index.js";
import { CensusTotals } from "./census.js";
import type { CheckedChunk } from "./checker.js";
import { coverageOf } from "./coverage.js";
import { ExpectationChecker } from "./expect/checker.js";
import { parseExpectations } from "./expect/parse.js";
import { type Cause, type Example, FindingGroups, type Group } from "./findings.js";
import { type CheckOptions, parseFailOn, parseRuleLevels, type RuleLevel } from "./options.js";
import type { ChunkFacts } from "./relations/facts.js";
import { checkRelations, type SpanCounts } from "./relations/index.js";
import { compareFindings, fails, type Report, toFindings } from "./report.js";
import { SignalTotals } from "./signals/totals.js";
import type { CheckSetup, Sighting } from "./span/checker.js";
import { sentence } from "./span/shape.js";

const DEFAULT_MAX_EXAMPLES = 5;

const NOTHING_CHECKED: Cause = {
  code: "nothing-checked",
  message: "Nothing in the input falls under the conventions that were given, so nothing was held to them.",
};

export interface SpansRead extends Pick<Report, "files" | "skipped" | "logRecords" | "dataPoints"> {
  index: SpanIndex;
  locate(sighting: Sighting): Example;
}

/** One validation: it gathers the chunks' results, then applies the rules that need them all. */
export class Validation {
  readonly setup: CheckSetup;
  readonly #options: CheckOptions;
  readonly #levels: CheckOptions["rules"];
  readonly #failOn: Report["failOn"];
  readonly #facts: (ChunkFacts & { logUsage: LogChunk })[] = [];
  #counts: SpanCounts = { versions: {}, spanTypes: {}, otherSpans: 0 };
  readonly #expected: ExpectationChecker;
  readonly #census = new CensusTotals();
  readonly #spanFindings: FindingGroups<Sighting>;
  readonly #findings: FindingGroups<Example>;
  readonly #signals: SignalTotals;
  readonly #coverage: Map<string, number>[] = [];

  constructor(conventions: Conventions, options: CheckOptions) {
    const { semconv, forbidContent = false, expect = [], rules = {}, maxExamples = DEFAULT_MAX_EXAMPLES } = options;
    this.setup = {
      conventions,
      semconv: semconv === undefined ? undefined : parseSelection(conventions, semconv),
      forbidContent,
      keepText: parseKeepText(options.keepText),
      expectations: parseExpectations(expect, conventions),
      listKeys: options.baseline !== undefined,
      countsCoverage: conventions !== builtIn,
      maxExamples,
    };
    this.#options = options;
    this.#expected = new ExpectationChecker(this.setup.expectations, createPricer(options.prices), maxExamples);
    this.#levels = parseRuleLevels(rules);
    this.#failOn = parseFailOn(options.failOn);
    this.#spanFindings = new FindingGroups(maxExamples);
    this.#findings = new FindingGroups(maxExamples);
    this.#signals = new SignalTotals(this.#findings);
  }

  addChunk(
    { spans: { groups, facts, census }, signals, logUsage, coverage }: CheckedChunk,
    firstRow: number,
    file?: string,
  ): void {
    for (const group of groups) this.#spanFindings.merge(group, ({ row, spanId }) => ({ row: firstRow + row, spanId }));
    this.#facts.push({ ...facts, logUsage });
    this.#census.add(census, firstRow);
    this.#signals.add(signals, file);
    if (coverage) this.#coverage.push(coverage);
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
    this.#signals.finish(index, this.setup.expectations.signals, this.#options.complete ?? false);
    if (!this.#census.sawConventions && !this.#signals.sawConventions) this.#findings.add(NOTHING_CHECKED);
  }

  /** Accepts every finding about the records, but none about the run as a whole. */
  toBaseline(): Baseline {
    const causes = this.#findings.groups.map(({ cause }) => cause);
    const acceptable = (cause: Cause) => !isRunRule(cause.code) && ["error", "warning"].includes(this.#levelOf(cause));
    return createBaseline(causes.filter(acceptable), this.#keys);
  }

  report({ index, files, skipped, logRecords, dataPoints }: SpansRead, baseline: Baseline | undefined): Report {
    const failOn = this.#failOn;
    const isAccepted = createAcceptance(baseline);
    const lost = baseline ? lostSince(baseline, this.#keys) : [];
    const groups: Group<Example>[] = [
      ...this.#findings.groups,
      ...lost.map((cause) => ({ cause, count: 1, examples: [] })),
    ];
    const shown: [Group<Example>, FindingLevel][] = [];
    let accepted = 0;
    for (const group of groups) {
      const level = this.#levelOf(group.cause);
      if (level === "off") continue;
      if (level !== "note" && isAccepted(group.cause)) accepted += group.count;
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
      logRecords,
      dataPoints,
      errors: countAt("error"),
      warnings: countAt("warning"),
      notes: countAt("note"),
      accepted,
      ...this.#counts,
      otherSignals: this.#signals.others,
      coverage: this.setup.countsCoverage
        ? coverageOf(this.setup.conventions, this.#coverage, this.#counts.spanTypes)
        : [],
      files,
      skipped,
      findings: findings.sort(compareFindings),
    };
  }

  get #keys(): SeenKeys {
    return { spans: this.#census.keys, ...this.#signals.keys };
  }

  #levelOf({ code, deviation, level: own }: Cause): RuleLevel {
    const chosen = this.#levels?.[code];
    if (deviation !== undefined && chosen !== "off") return "note";
    const { level, needsWholeRun } = RULES[code];
    return chosen ?? own ?? (needsWholeRun && this.#options.complete ? "error" : level);
  }
}

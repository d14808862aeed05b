import { lazy, memoize } from "#common";
import { Column, type Place, pushKey } from "#records";
import { type Attributes, type DataPoint, eventNameOf, type LogRecord } from "#records/core";
import { addKeys } from "../census.js";
import type { Edition } from "../edition.js";
import {
  type Cause,
  causeOf,
  type Example,
  excuses,
  FindingGroups,
  type Group,
  isIdentifier,
  type OnFault,
} from "../findings.js";
import type { CheckSetup } from "../span/checker.js";
import { ContentGate } from "../span/content.js";
import { createResourceCheck, createResourceReader } from "../span/resources.js";
import { checkId, reportOddities } from "../span/shape.js";
import { SignalClassifier, type SignalRules } from "./classifier.js";
import { meets } from "./expect.js";
import { checkLogEvent } from "./log-events.js";
import { checkPoint } from "./metrics.js";
import { NOUNS, type Section } from "./names.js";

/** What a chunk's log records and data points came to. */
export interface ChunkSignals {
  /** The examples lack their file, which the chunk knows. */
  groups: Group<Example>[];
  /** The keys that each metric and log event of the conventions was seen with. */
  keys: Record<Section, Map<string, Set<string>>>;
  /** How many records met each expectation. */
  expected: number[];
  /** Records that no convention covers. */
  others: number;
  /** For each log event that names a sampled span: that span's key, and its own line. */
  spanKeys: Int32Array;
  lines: number[];
}

const SAMPLED = 1;

/** Applies every rule that needs only one log record or data point. */
export class SignalChecker {
  readonly #setup: CheckSetup;
  readonly #classifierOf = memoize(
    (section: Section) => new SignalClassifier(this.#setup.conventions, section, this.#setup.semconv),
  );
  readonly #gate = lazy(() => new ContentGate(this.#setup.conventions, this.#setup.keepText));
  readonly #resourceOf = createResourceReader();
  readonly #resourceFaults = memoize((edition: Edition) => createResourceCheck(edition));
  readonly #spanKeys = new Column<Int32Array>(Int32Array);
  #tally: FindingGroups<Example>;
  #result: Omit<ChunkSignals, "groups" | "spanKeys">;
  #line = 0;

  constructor(setup: CheckSetup) {
    this.#setup = setup;
    this.#tally = new FindingGroups(setup.maxExamples);
    this.#result = this.#emptyResult();
  }

  log(record: LogRecord, place: Place): void {
    const name = eventNameOf(record);
    const rules = this.#check("events", name, record, place);
    if (this.#setup.forbidContent)
      for (const cause of this.#gate().checkLog(record, subjectOf("events", name))) this.#add(cause);
    if (!rules) return;
    const onFault = this.#reporterFor(rules);
    checkLogEvent(record, rules, onFault);

    const { trace_id: traceId, span_id: spanId, flags } = record;
    if (traceId === null || spanId === null) return;
    checkId(traceId, 32, "trace_id", onFault);
    checkId(spanId, 16, "span_id", onFault);
    if (!((flags ?? 0) & SAMPLED)) return;
    pushKey(this.#spanKeys, traceId, spanId);
    this.#result.lines.push(place.line);
  }

  point(record: DataPoint, place: Place): void {
    const rules = this.#check("metrics", record.name, record, place);
    if (this.#setup.forbidContent)
      for (const cause of this.#gate().checkPoint(record, subjectOf("metrics", record.name))) this.#add(cause);
    if (rules) checkPoint(record, rules, this.#reporterFor(rules));
  }

  /** Hands over what was found since the last call. */
  finish(): ChunkSignals {
    const result = { ...this.#result, groups: this.#tally.groups, spanKeys: this.#spanKeys.take() };
    this.#tally = new FindingGroups(this.#setup.maxExamples);
    this.#result = this.#emptyResult();
    return result;
  }

  /** What metrics and log events have in common. Gives the rules of one that the conventions define. */
  #check(section: Section, name: string, record: LogRecord | DataPoint, place: Place): SignalRules | undefined {
    this.#line = place.line;
    reportOddities(place.oddities, (fault) => this.#add(causeOf(fault, undefined, NOUNS[section])));
    const rules = name === "" ? undefined : this.#classifierOf(section).classify(name, record);
    if (!rules || "code" in rules) {
      if (rules) this.#add(rules);
      this.#result.others++;
      return undefined;
    }
    const { attributes } = record;
    const onFault = this.#reporterFor(rules);
    if (rules.fault) onFault(rules.fault);
    rules.attributes.check({ name, kind: "", attributes }, { onFault });
    const resource = this.#resourceOf(record.resource);
    for (const fault of this.#resourceFaults(rules.edition)(resource)) this.#add(causeOf(fault, undefined, "resource"));
    this.#count(section, attributes, rules);
    return rules;
  }

  #count(section: Section, attributes: Attributes, rules: SignalRules): void {
    const { keys, expected } = this.#result;
    addKeys(keys[section], rules.known.name, this.#setup.listKeys ? Object.keys(attributes) : []);
    this.#setup.expectations.signals.forEach((expectation, at) => {
      if (expectation.section === section && meets(expectation, attributes, rules)) (expected[at] as number)++;
    });
  }

  #reporterFor({ within, deviations }: SignalRules): OnFault {
    return (fault) =>
      this.#add(
        causeOf(
          fault,
          undefined,
          within,
          deviations.find((known) => excuses(known, fault)),
        ),
      );
  }

  #add(cause: Cause): void {
    this.#tally.add(cause, () => ({ line: this.#line }));
  }

  #emptyResult(): Omit<ChunkSignals, "groups" | "spanKeys"> {
    const expected = this.#setup.expectations.signals.map(() => 0);
    return { keys: { metrics: new Map(), events: new Map() }, expected, others: 0, lines: [] };
  }
}

/** A name that is free text may be content. */
function subjectOf(section: Section, name: string): string {
  return isIdentifier(name) ? `${NOUNS[section]} ${name}` : NOUNS[section];
}

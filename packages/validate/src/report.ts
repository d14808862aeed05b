import { compareText, entryOf } from "#common";
import type { InputFile } from "#records";
import { type FindingLevel, RULES, type RuleCode } from "./catalogue/index.js";
import type { Covered } from "./coverage.js";
import { type Cause, type Example, type Group, quote } from "./findings.js";

export interface Finding {
  code: RuleCode;
  level: FindingLevel;
  count: number;
  message: string;
  fix: string;
  spanType?: string;
  attribute?: string;
  examples: Example[];
}

export interface Report {
  passed: boolean;
  /** The lowest level that fails the run. */
  failOn: "error" | "warning";
  spans: number;
  traces: number;
  logRecords: number;
  dataPoints: number;
  /** These three count occurrences, where `findings` has one entry for each cause. */
  errors: number;
  warnings: number;
  notes: number;
  /** Occurrences that the baseline accepts. They are in no other count. */
  accepted: number;
  /** Spans by the versions that they were judged by. */
  versions: Record<string, number>;
  spanTypes: Record<string, number>;
  /** Spans of no known type, such as HTTP or database calls. */
  otherSpans: number;
  /** Log records and data points that no convention covers, such as plain log lines. */
  otherSignals: number;
  /** With a registry of your own: how often each of its attributes and signals occurred. */
  coverage: Covered[];
  files: InputFile[];
  /** Files in a folder or glob that hold no spans. */
  skipped: { path: string; reason: string }[];
  findings: Finding[];
}

const MAX_LISTED_KEYS = 20;

const SEVERITY: Record<FindingLevel, number> = { error: 2, warning: 1, note: 0 };

export function fails({ level }: Pick<Finding, "level">, failOn: Report["failOn"]): boolean {
  return SEVERITY[level] >= SEVERITY[failOn];
}

function toFinding({ cause, count, examples, migrateTo }: Group<Example>, level: FindingLevel): Finding {
  const { code, spanType, attribute, deviation, fix = RULES[code].fix } = cause;
  const migration =
    migrateTo === undefined ? "" : ` Or convert the spans: \`spanwright migrate --to ${migrateTo}\` repairs this.`;
  return {
    code,
    level,
    count,
    message: describe(cause),
    fix: deviation ?? fix + migration,
    spanType,
    attribute,
    examples,
  };
}

/** With more undeclared keys than this, they are a library's own and not slips, and one finding lists them. */
const MAX_UNKNOWN_KEYS = 4;

/** One finding for each group, but for those that differ only in their attribute and are listed together. */
export function toFindings(groups: [Group<Example>, FindingLevel][], maxExamples: number): Finding[] {
  const isUnknownKey = ({ code, deviation }: Cause) => code === "unknown-attribute" && deviation === undefined;
  const listsUnknownKeys = groups.filter(([{ cause }]) => isUnknownKey(cause)).length > MAX_UNKNOWN_KEYS;
  const findings: Finding[] = [];
  const lists = new Map<string, { level: FindingLevel; members: Group<Example>[] }>();
  for (const [group, level] of groups) {
    const { cause } = group;
    const ownHeading = level === "note" ? cause.listed : undefined;
    const heading = listsUnknownKeys && isUnknownKey(cause) ? "These keys are not declared" : ownHeading;
    if (heading === undefined) findings.push(toFinding(group, level));
    else entryOf(lists, heading, () => ({ level, members: [] })).members.push(group);
  }
  for (const [heading, { level, members }] of lists)
    findings.push(toFinding(merge(heading, members, maxExamples), level));
  return findings;
}

function merge(heading: string, groups: Group<Example>[], maxExamples: number): Group<Example> {
  const [{ cause }] = groups as [Group<Example>];
  const keys = [...new Set(groups.flatMap(({ cause }) => cause.attribute ?? []))].sort();
  const others = keys.length > MAX_LISTED_KEYS ? ` and ${keys.length - MAX_LISTED_KEYS} more` : "";
  const message = `${heading}: ${keys.slice(0, MAX_LISTED_KEYS).map(quote).join(", ")}${others}.`;
  const count = groups.reduce((sum, group) => sum + group.count, 0);
  const examples = groups.flatMap((group) => group.examples).slice(0, maxExamples);
  const attribute = keys.length === 1 ? keys[0] : undefined;
  return { cause: { ...cause, spanType: undefined, within: undefined, attribute, message }, count, examples };
}

function describe({ spanType, within, message }: Cause): string {
  const subject = [spanType, within].filter((part) => part !== undefined).join(", ");
  return subject === "" ? message : `${subject}: ${message}`;
}

/** The worst first. The order does not depend on the input's. */
export function compareFindings(a: Finding, b: Finding): number {
  return SEVERITY[b.level] - SEVERITY[a.level] || compareText(a.code, b.code) || compareText(a.message, b.message);
}

import { Scalar } from "yaml";
import { printable, UserError } from "#common";
import {
  type Change,
  type Conventions,
  compile,
  defaultVersionIndex,
  describeChange,
  findVersion,
  formatSelection,
  formatStamp,
  keysNeeded,
  type Leg,
  type NamedSection,
  type Plan,
  parseSelection,
  type Selection,
  STAMP,
  type Version,
} from "#model";
import type { EmitOptions, GeneratedFile } from "../../target.js";
import { yamlText } from "../yaml.js";
import {
  DIALECT,
  dialectsOf,
  EVIDENCE,
  hasSchemaUrl,
  isFrom,
  NOTES,
  recognition,
  versionDetection,
} from "./detection.js";
import {
  all,
  alternatives,
  any,
  attribute,
  type Holder,
  holds,
  isSet,
  literal,
  matches,
  not,
  set,
  where,
} from "./ottl.js";
import { CONTEXTS, holdingBack, naming, reworded, signalStatements } from "./signals.js";
import { type Statements, statementsFor } from "./steps.js";

const PROCESSOR = "transform/spanwright";

/** Statements that run on each span, span event, log record or data point that passes the test. */
interface Block {
  comment: string;
  context?: string;
  test?: string;
  statements: string[];
}

/** Configuration for the Collector's transform processor that brings telemetry of any known version to one. */
export function emit(conventions: Conventions, { semconv }: EmitOptions): GeneratedFile[] {
  const target = completeTarget(conventions, semconv);
  const plan = compile(conventions, undefined, target);
  const spanLegs = plan.map(print);
  const spans = [
    { comment: "Pick out the spans to convert, and their dialects.", statements: recognition(conventions) },
    ...detecting(conventions),
    ...spanLegs.map((leg) => blockOf(leg, "spanevent")),
    ...spanLegs.map((leg) => blockOf(leg, "span")),
    stamping(conventions, target, spanLegs),
    removingNotes(isSet(EVIDENCE)),
  ];
  const [logs, metrics] = [signal(conventions, "events", plan, target), signal(conventions, "metrics", plan, target)];
  const processor = {
    error_mode: "ignore",
    trace_statements: groups(spans),
    metric_statements: groups(metrics.blocks),
    log_statements: groups(logs.blocks),
  };
  const comment = header(formatSelection(conventions, target), [...spanLegs, ...metrics.legs, ...logs.legs]);
  return [{ path: "collector.yaml", text: yamlText({ processors: { [PROCESSOR]: processor } }, comment) }];
}

function detecting(conventions: Conventions): Block[] {
  return conventions.registries
    .filter(({ versions }) => versions.length > 1)
    .flatMap((registry) =>
      versionDetection(conventions, registry).map(({ by, ...block }) => ({
        comment: `The version of ${registry.name}, by ${by}.`,
        ...block,
      })),
    );
}

function removingNotes(test?: string): Block {
  const statements = [`delete_matching_keys(span.attributes, ${literal(`^${alternatives([NOTES])}`)})`];
  return { comment: "Remove the notes on the source.", test, statements };
}

/** The conversion of log events or of data points. Those get no stamp, which would start a new series. */
function signal(conventions: Conventions, section: NamedSection, plan: Plan, target: Selection) {
  const { isOwn, isNamed, noting, writing } = naming(conventions, section);
  const legs = plan.map((leg): Printed => {
    const span = signalStatements(leg, section);
    return { ...leg, statements: span && [{ span }] };
  });
  const { statements, isFinished } = holdingBack(legs.filter((leg) => !leg.statements));
  const urls = [
    { comment: "Note what is left to split.", statements },
    {
      comment: "Update the schema URL.",
      test: all(isSet(EVIDENCE), isFinished),
      statements: schemaUrls(conventions, target),
    },
  ];
  const blocks: Block[] = [
    { comment: "Note the name.", statements: noting },
    { comment: "Pick out what to convert.", test: isNamed, statements: recognition(conventions, isOwn) },
    ...detecting(conventions),
    ...legs.map((leg) => blockOf(leg, "span")),
    ...(section === "events" ? [stamping(conventions, target, legs)] : urls),
    { comment: "Write the new name.", statements: writing },
    removingNotes(),
  ];
  const reword = (text: string) => reworded(text, section);
  return {
    legs,
    blocks: blocks.map(({ comment, test, statements }) => ({
      comment,
      context: CONTEXTS[section],
      test: test && reword(test),
      statements: statements.map(reword),
    })),
  };
}

/** A registry that is not named gets the version that its builders write by default. */
function completeTarget(conventions: Conventions, semconv: string | undefined): Selection {
  const named = semconv ? parseSelection(conventions, semconv) : { versions: {} };
  if (named.dialect) {
    throw new UserError(
      `The Collector cannot write the dialect ${named.dialect}. Choose a version, or use \`migrate\`.`,
    );
  }
  const defaults = conventions.registries.map((registry) => [
    registry.name,
    (registry.versions[defaultVersionIndex(registry)] as Version).version,
  ]);
  return { versions: { ...Object.fromEntries(defaults), ...named.versions } };
}

/** A leg with the statements for each of its steps, unless OTTL cannot say them all. */
type Printed = Leg & { statements: Statements[] | undefined };

function print(leg: Leg): Printed {
  const statements = leg.steps.map((step) => statementsFor(step, leg));
  return { ...leg, statements: statements.every((some) => some !== undefined) ? statements : undefined };
}

function describe({ owner, direction, change }: Leg): string {
  const way = !owner.includes("@") ? "from" : direction === "up" ? "up to" : "down from";
  return `${way} ${owner}: ${describeChange(change, String)}`;
}

function blockOf(leg: Printed, context: Holder): Block {
  const statements = leg.statements?.flatMap((some) => some[context] ?? []) ?? [];
  // Every span pays for each group, and few are in any one dialect.
  const isCommon = context === "span" && leg.sources.every(({ dialect }) => dialect === undefined);
  const isDue = isCommon && statements.length >= WORTH_A_TEST && hasWork(leg);
  return { comment: describe(leg), context, test: all(isFrom(leg.sources), isDue), statements };
}

/** A test of its own makes a block a group of its own, which costs about as much as this many statements. */
const WORTH_A_TEST = 12;

/** The test that a record has a key that one of the leg's steps works on, if each has such keys. */
function hasWork({ steps }: Leg): string | undefined {
  const tests = steps.map((step) => {
    const isReady = (path: string) => (step.do === "parse" ? `IsString(${path})` : isSet(path));
    return step.do === "fill" && step.event ? undefined : keysNeeded(step)?.map((key) => isReady(attribute(key)));
  });
  return tests.every((some) => some !== undefined) ? any(...new Set(tests.flat())) : undefined;
}

/** The test that a span needs nothing of a change that OTTL cannot say, if there is a way to tell. */
function doesWithout(change: Change): string {
  const isForMessages =
    change.op === "convert" && ["openai_messages", "required_finish_reasons"].includes(change.converter);
  return isForMessages ? holds({ absent: ["gen_ai.input.messages", "gen_ai.output.messages"] }) : "false";
}

const has = (name: string, pattern: string) => matches(attribute(`gen_ai.${name}`), pattern);
const PROVIDERS_MESSAGE = String.raw`"role"\s*:\s*"\w+",\s*"content"`;

/** By converter, the signs of a slip that only code repairs, and only on a span that has no stamp. */
const SLIPS: Record<string, string> = {
  system_instructions: has("system_instructions", String.raw`^\s*($|[^[\s]|\[\s*[^{\]\s])`),
  tool_definitions: has("tool.definitions", String.raw`^\s*\[\s*("|\{\s*"name")|"function"\s*:|"input_?[sS]chema"`),
  openai_messages: any(has("input.messages", PROVIDERS_MESSAGE), has("output.messages", PROVIDERS_MESSAGE)),
  message_finish_reasons: all(has("output.messages", '"parts"'), not(has("output.messages", '"finish_reason"'))),
};

/** A span that is not fully converted gets no stamp, so that `migrate` can still recognise and finish it. */
function stamping(conventions: Conventions, target: Selection, legs: Printed[]): Block {
  const { registries } = conventions;
  const dialects = dialectsOf(conventions).map(({ name }) => name);
  const isFinished = dialects.map((name) => {
    const missing = legs.filter(({ owner, statements }) => owner === name && !statements);
    const tests = missing.map(({ change }) => doesWithout(change));
    return tests.length > 0 && any(`${DIALECT} != ${literal(name)}`, !tests.includes("false") && all(...tests));
  });
  const isSound = legs.flatMap(({ change, sources }) => {
    const slip = change.op === "convert" && sources.some(({ mixed }) => mixed) && SLIPS[change.converter];
    return slip ? not(slip) : [];
  });
  const [stamp, others] = [attribute(STAMP), 'span.cache["others"]'];
  const forget = (pattern: string, replacement = "") =>
    where(`replace_pattern(${others}, ${literal(pattern)}, ${literal(replacement)})`, isSet(stamp));
  return {
    comment: "Stamp the span. What an earlier stamp says of other registries is still true.",
    test: all(isSet(EVIDENCE), ...isFinished, any(isSet(stamp), all(...isSound))),
    statements: [
      set(others, '""'),
      set(others, `Concat([",", ${stamp}], "")`, isSet(stamp)),
      forget(`,\\s*${alternatives(registries.map(({ name }) => name))}@[^,]*`),
      ...(dialects.length > 0 ? [forget(`,\\s*${alternatives(dialects)}(,|$)`, "$2")] : []),
      set(stamp, `Concat([${literal(formatStamp(conventions, target))}, ${others}], "")`),
      ...schemaUrls(conventions, target),
    ],
  };
}

function schemaUrls({ registries }: Conventions, target: Selection): string[] {
  return registries.flatMap((registry) => {
    const known = registry.versions.filter(({ schemaUrl }) => schemaUrl);
    const url = findVersion(registry, target.versions[registry.name] ?? "")?.schemaUrl;
    if (!url || known.length < 2) return [];
    return set("scope.schema_url", literal(url), 'scope.schema_url != ""', hasSchemaUrl(known));
  });
}

/** Neighbours with the same test share a group, since each group is a pass over all the spans. */
function groups(steps: Block[]): object[] {
  const result: { context: string; conditions?: string[]; statements: Scalar[] }[] = [];
  for (const { comment, context = "span", test, statements } of steps) {
    const nodes = statements.map((statement) => Object.assign(new Scalar(statement), { type: Scalar.QUOTE_SINGLE }));
    if (!nodes[0]) continue;
    nodes[0].commentBefore = ` ${printable(comment)}`;
    const last = result.at(-1);
    if (last?.context === context && last.conditions?.[0] === test) last.statements.push(...nodes);
    else result.push({ context, conditions: test === undefined ? undefined : [test], statements: nodes });
  }
  return result;
}

function header(target: string, legs: Printed[]): string[] {
  const leftOut = legs.filter(({ statements }) => !statements);
  const lines = leftOut.map((leg) => `- ${describe(leg)} ${leg.change.note ?? ""}`);
  return [
    "",
    `Converts spans, metrics and log events to ${target}.`,
    `Pass this file as one more --config, and add ${PROCESSOR} to your pipelines.`,
    "",
    "Cannot express:",
    "- changes to the attributes of links and resources, and to a metric's unit, instrument or buckets",
    ...new Set(lines),
    "",
    "`spanwright migrate` and the shim exporters make all of these changes but those to what a metric measured.",
  ];
}

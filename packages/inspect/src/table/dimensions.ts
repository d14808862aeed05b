import { closest, didYouMean, UserError } from "#common";
import {
  ATTR_AG2_NETWORK_CHANNEL_ID,
  ATTR_AG2_USAGE_LABEL,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_MODEL,
  ATTR_GEN_AI_TOOL_NAME,
} from "#conventions/constants";
import { type Conventions, keyNames, ROLES, type SpanType, withRefinements } from "#model";
import { asText, findWorkerTools, hasTokens, isModelCall, isRun, type Reading, type TraceSpan } from "#traces";

/** Something that spans can be grouped or filtered by. */
export interface Dimension {
  read(reading: Reading): unknown;
  /** A span without a value has that of the nearest span above it. */
  inherited?: boolean;
  /** What a span without a value spent goes to the nearest span above it that has one, though the span itself does not. */
  gathersSpend?: boolean;
  /** The spans whose durations stand for a group: an agent's turns, and not all the work inside them. */
  timed?(span: TraceSpan): boolean;
  /** Takes the value from a span that proves, once its trace is counted, not to have it. */
  holdsOn?(span: TraceSpan): boolean;
  /** The attribute's names, the newest first. */
  keys?: string[];
}

const NAMED: Record<string, Dimension> = {
  type: { read: ({ type }) => type?.id },
  name: { read: ({ record }) => record.name },
  role: { read: ({ role }) => role },
  trace: { read: ({ record }) => record.trace_id, timed: ({ parent }) => !parent },
  agent: {
    read: ({ attributes, role }) =>
      (role === "roll_up" ? attributes[ATTR_AG2_USAGE_LABEL] : undefined) ?? attributes[ATTR_GEN_AI_AGENT_NAME],
    inherited: true,
    timed: isRun,
  },
  model: {
    read: ({ attributes }) => attributes[ATTR_GEN_AI_REQUEST_MODEL] ?? attributes[ATTR_GEN_AI_RESPONSE_MODEL],
    timed: isModelCall,
    holdsOn: (span) => isModelCall(span) || (span.counted !== undefined && hasTokens(span.counted)),
  },
  tool: {
    read: ({ attributes, role }) => (role === "tool" ? attributes[ATTR_GEN_AI_TOOL_NAME] : undefined),
    gathersSpend: true,
  },
  conversation: { read: ({ attributes }) => attributes[ATTR_GEN_AI_CONVERSATION_ID], inherited: true, timed: isRun },
  channel: { read: ({ attributes }) => attributes[ATTR_AG2_NETWORK_CHANNEL_ID], inherited: true, timed: isRun },
};

const SPELT_OUT: Record<string, string> = {
  "span-type": "type",
  span_type: "type",
  [ATTR_GEN_AI_AGENT_NAME]: "agent",
  [ATTR_GEN_AI_CONVERSATION_ID]: "conversation",
  [ATTR_AG2_NETWORK_CHANNEL_ID]: "channel",
};

/** One of the named dimensions, or else an attribute of the span or its resource, under any version's name. */
export function findDimension(conventions: Conventions, name: string): Dimension {
  const named = (Object.hasOwn(SPELT_OUT, name) && SPELT_OUT[name]) || name;
  if (Object.hasOwn(NAMED, named)) return NAMED[named] as Dimension;
  const keys = keyNames(conventions, name);
  return {
    keys,
    read: ({ attributes, record }) => firstValue(attributes, keys) ?? firstValue(record.resource, keys),
  };
}

export function firstValue(attributes: Record<string, unknown> | undefined, keys: string[]): unknown {
  const key = attributes && keys.find((candidate) => Object.hasOwn(attributes, candidate));
  return key === undefined ? undefined : attributes?.[key];
}

/** A dimension, or with `equals` or `startsWith` the test of one. Plain data, so that a worker can be given it. */
export interface ColumnSpec {
  dimension: string;
  equals?: string;
  startsWith?: string[];
}

export const MATCHES = "true";

export function createColumnReader(
  conventions: Conventions,
  { dimension, equals, startsWith }: ColumnSpec,
): (reading: Reading) => string | undefined {
  const { read, keys = [] } = findDimension(conventions, dimension);
  if (startsWith) return (reading) => String(startsWith.some((start) => String(read(reading)).startsWith(start)));
  if (equals === undefined) return (reading) => asText(read(reading));
  if (read === NAMED.type?.read) return createTypeTest(conventions, equals);
  const holds = (value: unknown): boolean => asText(value) === equals || (Array.isArray(value) && value.some(holds));
  return (reading) => {
    // The value as it was written counts too, since a version may have renamed it.
    const values = [read(reading), firstValue(reading.record.attributes, keys)];
    return values.some((value) => value !== undefined) ? String(values.some(holds)) : undefined;
  };
}

/** A type takes in its refinements, and a role's name stands for every type that has it. */
function createTypeTest({ model }: Conventions, name: string): (reading: Reading) => string {
  const role = ROLES.find((known) => known === name.replace(" ", "_"));
  const types = new Set<SpanType | undefined>(withRefinements(model.spans, [name]));
  if (role || types.size > 0) return (reading) => String(types.has(reading.type) || reading.role === role);
  const names = [...model.spans.map(({ id }) => id), ...ROLES];
  const hint = didYouMean(name, names, "If it is your own, give its registry with --registry.");
  throw new UserError(`There is no span type "${name}". ${hint}`);
}

/** For a key that no span proved to have. Throws if it looks like a slip from a known one. */
export function refuseSlip(conventions: Conventions, name: string): void {
  const known = [...Object.keys(NAMED), ...conventions.model.attributes.map(({ id }) => id)];
  if (findDimension(conventions, name).keys?.some((key) => known.includes(key)) ?? true) return;
  const likely = closest(name, known, 2);
  if (likely) throw new UserError(`No span has "${name}". Did you mean "${likely}"?`);
}

/** Gives the labels of a trace's spans, by position, with those that are handed down filled in. */
export function createLabeller(
  conventions: Conventions,
  columns: ColumnSpec[],
): (spans: readonly TraceSpan[]) => TraceSpan["labels"][] {
  const dimensions = columns.map(({ dimension }) => findDimension(conventions, dimension));
  if (!dimensions.some(({ inherited, holdsOn }) => inherited || holdsOn))
    return (spans) => spans.map(({ labels }) => labels);
  return (spans) => {
    const all: TraceSpan["labels"][] = [];
    for (const span of spans) {
      const above = span.parent && all[span.parent.position];
      const labelOf = ({ inherited, holdsOn }: Dimension, column: number) =>
        holdsOn?.(span) === false ? undefined : (span.labels[column] ?? (inherited ? above?.[column] : undefined));
      all.push(dimensions.map(labelOf));
    }
    return all;
  };
}

/** From the labels of a trace's spans, gives those of the groups that each span's spend goes to. */
export function createSpendLabeller(
  conventions: Conventions,
  columns: ColumnSpec[],
): (spans: readonly TraceSpan[], labels: TraceSpan["labels"][]) => TraceSpan["labels"][] {
  const gathers = columns.map(({ dimension }) => findDimension(conventions, dimension).gathersSpend);
  if (!gathers.some(Boolean)) return (_, labels) => labels;
  return (spans, labels) => {
    const all: TraceSpan["labels"][] = [];
    const workerTools = findWorkerTools(spans);
    for (const span of spans) {
      const { parent, position } = span;
      const tool = workerTools.get(span);
      const above = tool ? labels[tool.position] : parent && all[parent.position];
      all.push(gathers.map((does, column) => labels[position]?.[column] ?? (does ? above?.[column] : undefined)));
    }
    return all;
  };
}

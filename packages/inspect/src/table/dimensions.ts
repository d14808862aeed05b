import {
  ATTR_AG2_NETWORK_CHANNEL_ID,
  ATTR_AG2_USAGE_LABEL,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_MODEL,
  ATTR_GEN_AI_TOOL_NAME,
} from "#conventions/constants";
import type { Conventions, Role } from "#model";
import { keyNames } from "#shims/core";
import { asText, isModelCall, isRun, type Reading, type TraceSpan } from "#traces";

/** Something that spans can be grouped or filtered by. */
export interface Dimension {
  read(reading: Reading): unknown;
  /** A span without a value has that of the nearest span above it. */
  inherited?: boolean;
  /** The spans whose durations stand for a group: an agent's turns, and not all the work inside them. */
  timed?(span: TraceSpan): boolean;
  /** The attribute's names, the newest first. */
  keys?: string[];
}

const MODEL_ROLES: Role[] = ["model_call", "embedding", "usage", "roll_up"];

const NAMED: Record<string, Dimension> = {
  type: { read: ({ type }) => type?.id },
  name: { read: ({ record }) => record.name },
  trace: { read: ({ record }) => record.trace_id },
  agent: {
    read: ({ attributes, role }) =>
      (role === "roll_up" ? attributes[ATTR_AG2_USAGE_LABEL] : undefined) ?? attributes[ATTR_GEN_AI_AGENT_NAME],
    inherited: true,
    timed: isRun,
  },
  model: {
    read: ({ attributes, role }) =>
      MODEL_ROLES.includes(role)
        ? (attributes[ATTR_GEN_AI_REQUEST_MODEL] ?? attributes[ATTR_GEN_AI_RESPONSE_MODEL])
        : undefined,
    timed: isModelCall,
  },
  tool: { read: ({ attributes, role }) => (role === "tool" ? attributes[ATTR_GEN_AI_TOOL_NAME] : undefined) },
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

function firstValue(attributes: Record<string, unknown> | undefined, keys: string[]): unknown {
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
  const holds = (value: unknown): boolean => asText(value) === equals || (Array.isArray(value) && value.some(holds));
  return (reading) => {
    // The value as it was written counts too, since a version may have renamed it.
    const values = [read(reading), firstValue(reading.record.attributes, keys)];
    return values.some((value) => value !== undefined) ? String(values.some(holds)) : undefined;
  };
}

/** Gives the labels of a trace's spans, by position, with those that are handed down filled in. */
export function createLabeller(
  conventions: Conventions,
  columns: ColumnSpec[],
): (spans: readonly TraceSpan[]) => TraceSpan["labels"][] {
  const inherited = columns.map(({ dimension }) => findDimension(conventions, dimension).inherited);
  if (!inherited.includes(true)) return (spans) => spans.map(({ labels }) => labels);
  return (spans) => {
    const all: TraceSpan["labels"][] = [];
    for (const { labels, parent } of spans) {
      const above = parent && all[parent.position];
      all.push(labels.map((label, column) => label ?? (inherited[column] ? above?.[column] : undefined)));
    }
    return all;
  };
}

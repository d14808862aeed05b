import {
  ATTR_AG2_LINK_KIND,
  ATTR_AG2_NETWORK_AUDIENCE,
  ATTR_AG2_NETWORK_CAUSATION_ID,
  ATTR_AG2_NETWORK_CHANNEL_ID,
  ATTR_AG2_NETWORK_ENVELOPE_ID,
  ATTR_AG2_NETWORK_EVENT_TYPE,
  ATTR_AG2_NETWORK_SENDER_ID,
  ATTR_AG2_SPAN_CUT_SHORT,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_TOOL_CALL_ID,
  ATTR_SPANWRIGHT_CANCELLED,
} from "#conventions/constants";
import type { Conventions, SpanType } from "#model";
import { type Attributes, microsOf, type SpanLink, type SpanRecord } from "#records";
import { asText, createReader, type Reading } from "#traces";
import { describeEvent, failureOf } from "./failures.js";
import { fieldsOf } from "./fields.js";
import { MESSAGE_KEYS, readMessages } from "./messages.js";
import type { SpanDetail } from "./types.js";

export interface DetailOptions {
  /** Keep prompts, replies, tool values and error text. */
  content: boolean;
  /** Keys whose text is kept in any case. */
  keepText: string[];
  /** Keep attributes and messages, which only the page shows. */
  attributes: boolean;
}

/** `shown` holds only what may be shown. `original` tells what was left out of it. */
export type Describer = (shown: Reading, original: SpanRecord) => SpanDetail;

export function createDescriber(conventions: Conventions, options: DetailOptions): Describer {
  const readInFull =
    options.content && options.attributes ? createReader(conventions, { structured: true, exact: true }) : undefined;

  return ({ record, attributes, type, role }, original) => {
    const start = microsOf(record.start);
    const messages = readInFull && readMessages(readInFull(record).attributes);
    return {
      traceId: record.trace_id,
      spanId: record.span_id,
      parentId: record.parent_span_id ?? undefined,
      name: record.name,
      type: type?.id,
      role,
      kind: record.kind,
      start,
      duration: microsOf(record.end) - start,
      failure: record.status === "ERROR" ? failureOf(record, attributes) : undefined,
      remark: remark(attributes),
      channelId: asText(attributes[ATTR_AG2_NETWORK_CHANNEL_ID]),
      agentName: asText(attributes[ATTR_GEN_AI_AGENT_NAME]),
      toolCallId: role === "tool" ? asText(attributes[ATTR_GEN_AI_TOOL_CALL_ID]) : undefined,
      envelope: role === "envelope" ? envelope(attributes) : undefined,
      events: record.events.map((event, index) => describeEvent(event, original.events[index]?.attributes ?? {})),
      links: record.links.map((link) => ({ name: linkName(link, type), traceId: link.trace_id, spanId: link.span_id })),
      attributes: options.attributes
        ? fieldsOf(original.attributes, record.attributes).filter(([key]) => !(messages && MESSAGE_KEYS.includes(key)))
        : undefined,
      resource: options.attributes && record.resource ? fieldsOf(original.resource ?? {}, record.resource) : undefined,
      messages,
    };
  };
}

/** The length of all that may be long in a description. */
export function freeTextLength({ failure = "", messages = [], attributes = [], events }: SpanDetail): number {
  let length = failure.length;
  for (const { text, result = "" } of messages.flatMap(({ parts }) => parts)) length += text.length + result.length;
  for (const fields of [attributes, ...events.map((event) => event.fields)]) {
    for (const [, value] of fields) length += value?.length ?? 0;
  }
  return length;
}

function remark(attributes: Attributes): string | undefined {
  if (attributes[ATTR_AG2_SPAN_CUT_SHORT] === true) return "cut short";
  return attributes[ATTR_SPANWRIGHT_CANCELLED] === true ? "cancelled" : undefined;
}

function envelope(attributes: Attributes): SpanDetail["envelope"] {
  const audience = attributes[ATTR_AG2_NETWORK_AUDIENCE];
  return {
    id: asText(attributes[ATTR_AG2_NETWORK_ENVELOPE_ID]),
    causeId: asText(attributes[ATTR_AG2_NETWORK_CAUSATION_ID]),
    sender: asText(attributes[ATTR_AG2_NETWORK_SENDER_ID]),
    audience: Array.isArray(audience) ? audience.flatMap((id) => asText(id) ?? []) : undefined,
    eventType: asText(attributes[ATTR_AG2_NETWORK_EVENT_TYPE]),
  };
}

function linkName({ attributes }: SpanLink, type: SpanType | undefined): string {
  const declared = type?.links.find((link) =>
    Object.entries(link.attributes).every(([key, value]) => attributes[key] === value),
  );
  return declared?.name ?? asText(attributes[ATTR_AG2_LINK_KIND]) ?? "link";
}

import {
  ATTR_AG2_LINK_KIND,
  ATTR_AG2_NETWORK_AUDIENCE,
  ATTR_AG2_NETWORK_CHANNEL_ID,
  ATTR_AG2_NETWORK_EVENT_TYPE,
  ATTR_AG2_NETWORK_SENDER_ID,
  ATTR_AG2_SPAN_CUT_SHORT,
  ATTR_ERROR_TYPE,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_SPANWRIGHT_CANCELLED,
} from "#conventions/constants";
import type { Conventions, SpanType } from "#model";
import { type Attributes, microsOf, type SpanLink, type SpanRecord } from "#records";
import type { ContentFilter } from "#shims/core";
import { asText, createReader, type Reading } from "#traces";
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

/** `record` is the reading's own, after `filter` has stripped it. */
export type Describer = (reading: Reading, record: SpanRecord) => SpanDetail;

export function createDescriber(conventions: Conventions, options: DetailOptions, filter?: ContentFilter): Describer {
  const readInFull =
    options.content && options.attributes ? createReader(conventions, { structured: true, exact: true }) : undefined;

  return ({ record: original, attributes: newest, type, role }, record) => {
    const attributes =
      newest === original.attributes
        ? record.attributes
        : (filter?.stripAttributes(newest, { in: "attribute" }) ?? newest);
    const start = microsOf(record.start);
    const failure = [...new Set([asText(attributes[ATTR_ERROR_TYPE]), record.status_message])].filter(Boolean);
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
      failure: record.status === "ERROR" ? failure.join(": ") : undefined,
      remark: remark(attributes),
      channelId: asText(attributes[ATTR_AG2_NETWORK_CHANNEL_ID]),
      agentName: asText(attributes[ATTR_GEN_AI_AGENT_NAME]),
      envelope: role === "envelope" ? envelope(attributes) : undefined,
      events: record.events.map(({ name, at, attributes }, index) => ({
        name,
        at: microsOf(at),
        fields: fieldsOf(original.events[index]?.attributes ?? {}, attributes),
      })),
      links: record.links.map((link) => ({ name: linkName(link, type), traceId: link.trace_id, spanId: link.span_id })),
      attributes: options.attributes
        ? fieldsOf(original.attributes, record.attributes).filter(([key]) => !MESSAGE_KEYS.includes(key))
        : undefined,
      resource: options.attributes && record.resource ? fieldsOf(original.resource ?? {}, record.resource) : undefined,
      messages: readInFull && readMessages(readInFull(record).attributes),
    };
  };
}

/** The length of all that may be long in a description. */
export function freeTextLength({ failure = "", messages = [], attributes = [], events }: SpanDetail): number {
  let length = failure.length;
  for (const { text } of messages) length += text.length;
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

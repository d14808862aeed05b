import {
  ATTR_AG2_AGENT_ID,
  ATTR_AG2_ERROR_MESSAGE,
  ATTR_AG2_ERROR_TYPE,
  ATTR_AG2_EXPECTATION_VIOLATORS,
  ATTR_AG2_NETWORK_RECIPIENT_ID,
  ATTR_AG2_NETWORK_SENDER_ID,
  ATTR_ERROR_TYPE,
  ATTR_EXCEPTION_MESSAGE,
  ATTR_EXCEPTION_TYPE,
  EVENT_DISPATCH_FAILED,
  EVENT_ENVELOPE_REJECTED,
  EVENT_EXCEPTION,
  EVENT_EXPECTATION,
  EVENT_TURN_FAILED,
} from "#conventions/constants";
import { type Attributes, microsOf, type SpanRecord } from "#records";
import { asText } from "#traces";
import { firstValue } from "../table/dimensions.js";
import { fieldsOf } from "./fields.js";
import type { SpanEvent } from "./types.js";

const TYPE_KEYS = [ATTR_ERROR_TYPE, ATTR_EXCEPTION_TYPE, ATTR_AG2_ERROR_TYPE];
const MESSAGE_KEYS = [ATTR_EXCEPTION_MESSAGE, ATTR_AG2_ERROR_MESSAGE];
const AGENT_KEYS = [
  ATTR_AG2_AGENT_ID,
  ATTR_AG2_NETWORK_RECIPIENT_ID,
  ATTR_AG2_NETWORK_SENDER_ID,
  ATTR_AG2_EXPECTATION_VIOLATORS,
];

/** A hub records an expectation, as `expectation.NAME`, only when it is violated. */
const FAILURE_EVENTS: string[] = [
  EVENT_EXCEPTION,
  EVENT_DISPATCH_FAILED,
  EVENT_ENVELOPE_REJECTED,
  EVENT_TURN_FAILED,
  EVENT_EXPECTATION,
];

/** A failed span's error, from its own fields or else from its last exception. */
export function failureOf({ status_message, events }: SpanRecord, attributes: Attributes): string {
  const exception = events.findLast(({ name }) => name === EVENT_EXCEPTION)?.attributes ?? {};
  return errorText(attributes[ATTR_ERROR_TYPE], status_message) || eventError(exception);
}

/** `all` holds the event's attributes before any were stripped. */
export function describeEvent({ name, at, attributes }: SpanRecord["events"][number], all: Attributes): SpanEvent {
  const failed = FAILURE_EVENTS.includes(name.split(".")[0] as string) || TYPE_KEYS.some((key) => key in all);
  const agents = [firstValue(attributes, AGENT_KEYS)].flat().flatMap((id) => asText(id) ?? []);
  return {
    name,
    at: microsOf(at),
    fields: fieldsOf(all, attributes),
    failure: failed ? eventError(attributes) : undefined,
    agents: agents.length > 0 ? agents : undefined,
  };
}

function eventError(attributes: Attributes): string {
  return errorText(firstValue(attributes, TYPE_KEYS), firstValue(attributes, MESSAGE_KEYS));
}

function errorText(type: unknown, message: unknown): string {
  return [...new Set([asText(type), asText(message)])].filter(Boolean).join(": ");
}

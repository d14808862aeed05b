import type { JsonSchema } from "./definitions.js";

const id = (digits: number) => ({ type: "string", pattern: `^(?!0+$)[0-9a-fA-F]{${digits}}$` });
const text = { type: "string" };
const count = { type: "integer", minimum: 0 };
const attributes = { type: "object" };
const time = { $ref: "#/$defs/time" };

function object(required: JsonSchema, optional: JsonSchema): JsonSchema {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}

/** The definitions of what every record has, whatever its span type. */
export const RECORD_ENVELOPE: Record<string, JsonSchema> = {
  record: {
    description: "One ended span.",
    ...object(
      {
        attributes,
        end: time,
        events: { type: "array", items: { $ref: "#/$defs/event" } },
        kind: { enum: ["INTERNAL", "CLIENT", "SERVER", "PRODUCER", "CONSUMER", "UNSPECIFIED"] },
        links: { type: "array", items: { $ref: "#/$defs/link" } },
        name: { type: "string", pattern: "\\S" },
        parent_span_id: { ...id(16), type: ["string", "null"] },
        span_id: id(16),
        start: time,
        status: { enum: ["UNSET", "OK", "ERROR"] },
        status_message: { type: ["string", "null"] },
        trace_id: id(32),
      },
      {
        resource: attributes,
        scope: object({ name: text }, { version: text, schema_url: text, attributes }),
        trace_state: text,
        flags: count,
        dropped_attributes_count: count,
        dropped_events_count: count,
        dropped_links_count: count,
      },
    ),
  },
  event: object({ at: time, attributes, name: text }, { dropped_attributes_count: count }),
  link: object(
    { attributes, span_id: id(16), trace_id: id(32) },
    { trace_state: text, flags: count, dropped_attributes_count: count },
  ),
  time: {
    description: "RFC 3339, with up to nine digits of fraction.",
    type: "string",
    pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)$",
  },
};

import type { Rule } from "./rule.js";

export const RECORD_RULES = {
  "broken-line": {
    level: "error",
    summary: "A line or document holds no span: it is cut short, is not JSON, or is other data.",
    allows: "Blank lines, a byte order mark, and Python's `NaN` and `Infinity`.",
    fix: "Remove the line. If it was torn, flush the exporter before the process exits.",
  },
  "invalid-record": {
    level: "error",
    summary: "A field of the span is missing, has the wrong JSON type, or names no kind or status.",
    allows: "Extra fields, enums by name or number, and integers as strings or numbers.",
    fix: "Write the file with an OpenTelemetry exporter or a mirror.",
  },
  "invalid-id": {
    level: "error",
    summary: "A trace id is not 32 hex digits, a span id is not 16, or either is all zeros.",
    allows: "Upper case. A link with attributes or a trace state may have all-zero ids.",
    fix: "Let the SDK make the ids, and check the traceparent that was passed in.",
  },
  "base64-id": {
    level: "warning",
    summary: "Ids are in base64, as protobuf's default JSON has them. That is not OTLP, and back ends reject it.",
    fix: "Use an OTLP/JSON encoder, which writes ids in hex.",
  },
  "snake-case-field": {
    level: "warning",
    summary: "OTLP/JSON fields are in snake_case, which a back end may ignore.",
    fix: "Use an OTLP/JSON encoder, which writes fields in camelCase.",
  },
  "invalid-trace-state": {
    level: "warning",
    summary: "The trace state is not a W3C list of `key=value` pairs.",
    fix: "Set it through the API's TraceState.",
  },
  "invalid-time": {
    level: "error",
    summary: "A start, end or event time is missing, zero or not a time.",
    fix: "End each span before it is exported, and give times in nanoseconds since the epoch.",
  },
  "implausible-time": {
    level: "warning",
    summary: "A span starts before the year 2000, or ends a decade or more from now.",
    fix: "Check the unit: OTLP times are nanoseconds since the epoch.",
  },
  "end-before-start": {
    level: "error",
    summary: "A span ends before it starts.",
    allows: "A span that lasts no time.",
    fix: "Take both times from one clock.",
  },
  "event-outside-span": {
    level: "warning",
    summary: "An event is dated before its span's start or after its end.",
    allows: "Up to 2 ms, since SDKs mix a millisecond clock with a finer one.",
    fix: "Add the event while the span is open, and let the SDK date it.",
  },
  "empty-name": {
    level: "error",
    summary: "A span, an event or an attribute has no name.",
    fix: "Give it a name.",
  },
  "duplicate-key": {
    level: "error",
    summary: "One OTLP list of attributes has a key twice, so back ends disagree on its value.",
    fix: "Write each key once.",
  },
  "dropped-data": {
    level: "warning",
    summary: "The SDK's limits dropped attributes, events or links.",
    fix: "Record less, or raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, OTEL_SPAN_EVENT_COUNT_LIMIT or OTEL_SPAN_LINK_COUNT_LIMIT.",
  },
  "forbidden-content": {
    level: "error",
    summary:
      "With `--forbid-content`: a span holds messages, tool arguments or results, or error text, in any dialect.",
    allows: "Error types, and stack traces of frames alone.",
    fix: "Turn content capture off in the library that wrote it, or remove it with `spanwright migrate --strip-content`.",
  },
  "undeclared-text": {
    level: "error",
    summary:
      "With `--forbid-content`: a key that nothing declares holds free text: over 64 characters, or with whitespace, or JSON, or bytes. Shorter tokens are one note.",
    allows: "Numbers, booleans, and keys that `--keep-text` names.",
    fix: "If it is safe, name the key with `--keep-text`. If not, stop writing it, or remove it with `spanwright migrate --strip-content`.",
  },
  "sensitive-text": {
    level: "note",
    summary:
      "With `--forbid-content`: a well-known key that may hold secrets or personal data has text, such as `url.full` or `db.query.text`, or an ordinary request or query has error text.",
    fix: "Ordinary services write them. `--strip-content` removes them, unless `--keep-text` names the key.",
  },
} satisfies Record<string, Rule>;

import { asMirror, asOtlp, at, chat, event, http, id, link, MESSAGES, tool } from "./fixtures.js";

const otlp = (record, from, to) => asOtlp([record]).replace(from, to);
const failed = (fields) => tool({ "error.type": "TypeError" }, { status: "ERROR", ...fields });
const forbidding = (input) => ({ input, options: { forbidContent: true } });

/** For each rule: inputs that break it and nothing else, and inputs like them that are legal. */
export const RECORD_CASES = {
  "broken-line": {
    fails: {
      "a torn line": `${asMirror([chat()])}{"attributes": {"a`,
      "JSON that is no span": `${asMirror([chat()])}{"level": "info"}\n`,
    },
    legal: {
      "a BOM, CRLF and blank lines": `\ufeff\r\n${asMirror([chat()]).trim()}\r\n\r\n`,
      "Python's NaN": chat({ "shop.score": Number.NaN }),
    },
  },
  "invalid-record": {
    fails: {
      "no span id": http({}, { span_id: undefined }),
      "an unknown status": http({}, { status: "FINE" }),
      "an unknown kind": otlp(http(), '"kind":1', '"kind":9'),
      "attributes as a list": http({}, { attributes: [] }),
      "an int that is no number": otlp(http({ n: 7 }), /"intValue":"?7"?/, '"intValue":"seven"'),
    },
    legal: {
      "an extra field": http({}, { sampled: true }),
      "a kind by name": otlp(http(), '"kind":1', '"kind":"SPAN_KIND_SERVER"'),
    },
  },
  "invalid-id": {
    fails: {
      "a short span id": chat({}, { span_id: "abc" }),
      "a trace id that is not hex": chat({}, { trace_id: "z".repeat(32) }),
      "a zero trace id": chat({}, { trace_id: "0".repeat(32) }),
      "a zero span id": chat({}, { n: 0 }),
      "a short parent id": chat({}, { parent_span_id: "abc" }),
      "a link to nothing": chat({}, { links: [link(undefined, 0)] }),
    },
    legal: {
      "upper case": chat({}, { span_id: "00F067AA0BA902B7" }),
      "a link kept for its attributes": chat(
        {},
        { links: [{ attributes: { a: 1 }, span_id: id(0), trace_id: "0".repeat(32) }] },
      ),
    },
  },
  "base64-id": {
    fails: { "protobuf's default JSON": otlp(chat(), id(1), "APBnqgupArc=") },
    legal: { hex: asOtlp([chat()]) },
  },
  "snake-case-field": {
    fails: { "protobuf's field names": otlp(chat(), "resourceSpans", "resource_spans") },
    legal: { "a mirror": chat() },
  },
  "invalid-trace-state": {
    fails: { "no pairs": http({}, { trace_state: "sampled;yes" }) },
    legal: { "two vendors": http({}, { trace_state: "ot=th:8;rv:ff, rojo@vendor=00f067" }) },
  },
  "invalid-time": {
    fails: {
      "a span that never ended": otlp(chat(), /"endTimeUnixNano":"\d+"/, '"endTimeUnixNano":"0"'),
      "30 February": chat({}, { start: "2027-02-30T00:00:00Z" }),
      "an undated event": chat({}, { events: [{ ...event("retry"), at: "soon" }] }),
    },
    legal: { "an offset": chat({}, { start: "2027-01-02T14:00:00+01:00", end: "2027-01-02T13:00:01Z" }) },
  },
  "implausible-time": {
    fails: { "milliseconds as nanoseconds": otlp(chat(), /(UnixNano":"\d{13})\d+/g, "$1") },
    legal: { "an old recording": chat({}, { start: "2020-01-01T00:00:00Z", end: "2020-01-01T00:00:01Z" }) },
  },
  "end-before-start": {
    fails: {
      "by a microsecond": chat({}, { end: at(-0.001) }),
      "on another library's span": http({}, { end: at(-5) }),
    },
    legal: { "an instant": chat({}, { end: at(0) }) },
  },
  "event-outside-span": {
    fails: {
      late: chat({}, { events: [event("retry", {}, 1500)] }),
      early: chat({}, { events: [event("retry", {}, -10)] }),
    },
    legal: { "within the clock's grain": chat({}, { events: [event("retry", {}, 1000.9)] }) },
  },
  "empty-name": {
    fails: {
      "a span": http({}, { name: " " }),
      "an event": http({}, { events: [event("")] }),
      "a key": http({ "": 1 }),
    },
    legal: { "an empty value": http({ "url.query": "" }) },
  },
  "duplicate-key": {
    fails: { "in one list": otlp(http({ a: 1, b: 2 }), '"key":"b"', '"key":"a"') },
    legal: { "on the span and its event": asOtlp([http({ a: 1 }, { events: [event("retry", { a: 2 })] })]) },
  },
  "dropped-data": {
    fails: {
      attributes: chat({}, { dropped_attributes_count: 3 }),
      events: chat({}, { dropped_events_count: 1 }),
      links: chat({}, { dropped_links_count: 1 }),
      "an event's attributes": chat({}, { events: [{ ...event("retry"), dropped_attributes_count: 1 }] }),
    },
    legal: { "a count of zero": chat({}, { dropped_events_count: 0 }) },
  },
  "undeclared-text": {
    fails: {
      "a sentence": forbidding(chat({ question: "Where is it?" })),
      "a long word": forbidding(chat({ question: "a".repeat(65) })),
      JSON: forbidding(chat({ question: '{"a":1}' })),
      "one in a list": forbidding(chat({ question: ["a", "b c"] })),
      "a token, as a note": forbidding(chat({ "acme.order": "A-1" })),
    },
    legal: {
      numbers: forbidding(chat({ "acme.scores": [1, 2.5], "acme.paid": true })),
      "without the flag": chat({ question: "Where is it?" }),
    },
  },
  "sensitive-text": {
    fails: { "a query": forbidding(chat({ "db.query.text": "SELECT 1" })) },
    legal: { "a route": forbidding(chat({ "http.route": "/orders/:id" })) },
  },
  "forbidden-content": {
    fails: {
      messages: forbidding(chat({ [MESSAGES]: "[]" })),
      "tool arguments": forbidding(tool({ "gen_ai.tool.call.arguments": "Paris" })),
      "a status message": forbidding(failed({ status_message: "No order for Ann" })),
      "a stack trace with its message": forbidding(
        failed({
          events: [
            event("exception", {
              "exception.type": "Error",
              "exception.stacktrace": "Error: Ann\n    at f (a.js:1:1)",
            }),
          ],
        }),
      ),
    },
    legal: {
      "frames alone": forbidding(
        failed({
          events: [event("exception", { "exception.type": "Error", "exception.stacktrace": "    at f (a.js:1:1)" })],
        }),
      ),
      "content without the flag": chat({ [MESSAGES]: "[]" }),
    },
  },
};

import { asLines, CONVERSATION, chat, id, log, MESSAGES, PROVIDER, point, stamp } from "./fixtures.js";

const DETAILS = "gen_ai.client.inference.operation.details";
const CALL = { "gen_ai.operation.name": "chat", [PROVIDER]: "openai" };
const TOKENS = { name: "gen_ai.client.token.usage", unit: "{token}" };
const INPUT_TYPE = { "gen_ai.token.type": "input" };
const FIRST_CHUNK = { name: "gen_ai.client.operation.time_to_first_chunk" };
const COUNTER = { name: "gen_ai.client.inference.usage.reasoning.output_tokens", unit: "{token}", type: "sum" };

const message = (name, body) => asLines(log(`gen_ai.${name}`, { "gen_ai.system": "openai" }, { body }));
const under = (options, ...records) => ({ input: asLines(...records), options });

export const SIGNAL_CASES = {
  "unknown-signal": {
    fails: {
      "a metric in the namespace": asLines(point({}, { name: "gen_ai.usage.cost" })),
      "a slip in the namespace itself": asLines(point({}, { name: "genai.client.operation.duration" })),
      "an event in the namespace": asLines(log("gen_ai.thought")),
    },
    legal: {
      "another library's metric, whatever its labels": asLines(
        point({ "user.id": "7", [PROVIDER]: 1 }, { name: "shop.sold" }),
      ),
      "another library's event, and a plain line": asLines(log("shop.sold"), log("", {}, { body: "Sold." })),
    },
  },
  "renamed-signal": {
    fails: {
      "an old name under a newer version": under({ semconv: "0.1.0" }, point({}, FIRST_CHUNK)),
      "a new name under a stamp": asLines(
        point(stamp("gen-ai@1.41"), { name: "gen_ai.client.inference.time_to_first_chunk" }),
      ),
    },
    legal: {
      "either name where no version is stated": asLines(
        point({}, FIRST_CHUNK),
        point({}, { name: "gen_ai.client.inference.time_to_first_chunk" }),
      ),
      "a metric that a later version added": under(
        { semconv: "1.41" },
        point({}, { name: "gen_ai.client.inference.duration" }),
      ),
    },
  },
  "deprecated-signal": {
    fails: { "a metric that was removed": under({ semconv: "0.1.0" }, point(INPUT_TYPE, TOKENS)) },
    legal: { "it in its own version": asLines(point(INPUT_TYPE, TOKENS)) },
  },
  "wrong-instrument": {
    fails: {
      "a gauge for a histogram": asLines(point({}, { type: "gauge" })),
      "a sum that may fall for a counter": asLines(point({}, COUNTER)),
    },
    legal: {
      "an exponential histogram": asLines(point({}, { type: "exponentialHistogram" })),
      "a counter": asLines(point({}, { ...COUNTER, monotonic: true })),
    },
  },
  "wrong-unit": {
    fails: { milliseconds: asLines(point({}, { unit: "ms" })), none: asLines(point({}, { unit: "" })) },
    legal: { seconds: asLines(point()) },
  },
  "unbounded-label": {
    fails: {
      "a conversation's id": asLines(point({ [CONVERSATION]: "c1" })),
      "a UUID under any key": asLines(point({ request: "1bbb4a76-5fad-4c4c-a7eb-645820114270" })),
      messages: asLines(point({ [MESSAGES]: "[]" })),
    },
    legal: { "ids that last": asLines(point({ "service.instance.id": "1", "gen_ai.agent.id": "a", tenant: "b" })) },
  },
  "invalid-body": {
    fails: {
      "a choice without its index": message("choice", { finish_reason: "stop" }),
      "text for a map": message("user.message", "Hello"),
      "a tool call without a name": message("assistant.message", {
        tool_calls: [{ id: "1", type: "function", function: {} }],
      }),
      "attributes in the body": asLines(log(DETAILS, CALL, { body: { "gen_ai.request.model": "m" } })),
    },
    legal: {
      "no body": message("tool.message", null),
      "a whole choice": message("choice", { index: 0, finish_reason: "stop", message: { content: "Hello" } }),
    },
  },
  "unlinked-event": {
    fails: { "a call's details": asLines(log(DETAILS, CALL, { trace_id: null, span_id: null })) },
    legal: {
      "an evaluation": asLines(
        log("gen_ai.evaluation.result", { "gen_ai.evaluation.name": "tone" }, { trace_id: null, span_id: null }),
      ),
    },
  },
  "missing-event-span": {
    fails: { "an event of another span": asLines(chat(), log(DETAILS, CALL, { span_id: id(2) })) },
    legal: {
      "an event before its span": asLines(log(DETAILS, CALL), chat()),
      "logs alone": asLines(log(DETAILS, CALL)),
      "a span that was not sampled": asLines(chat(), log(DETAILS, CALL, { span_id: id(2), flags: 0 })),
    },
  },
  "plain-log-text": {
    fails: {
      "sentences and errors, as one finding": under(
        { forbidContent: true },
        log("", { "exception.message": "No stock", note: "a b" }, { body: "Sold out." }),
      ),
    },
    legal: {
      "a line without text": under({ forbidContent: true }, log("", { count: 1 })),
      "a body that is kept": under({ forbidContent: true, keepText: ["body"] }, log("", {}, { body: "Sold out." })),
    },
  },
};

import { inspect } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { ShimExporter } from "#shims";
import { ContentFilter } from "#shims/core";
import { event, span } from "./support.js";

const policy = new ContentFilter(conventions);
const [find, strip] = [policy.find.bind(policy), policy.strip.bind(policy)];

const failed = (stack, message = "SECRET") =>
  span(
    {},
    {
      events: [
        event("exception", { "exception.type": "a.Boom", "exception.message": message, "exception.stacktrace": stack }),
      ],
    },
  );
const stackOf = (record) => record.events[0].attributes["exception.stacktrace"];

it.each([
  "gen_ai.input.messages",
  "gen_ai.prompt",
  "gen_ai.completion.3.tool_calls.0.arguments",
  "ag2.human_input.response",
  "ai.toolCall.args",
  "ai.prompt",
  "llm.output_messages.0.message.content",
  "input.value",
  "traceloop.entity.output",
  "gen_ai.task.input",
  "mcp.response.value",
  "input.images.0.image.url",
])("finds and removes %s", (key) => {
  const record = span({ [key]: "SECRET", "gen_ai.prompt.name": "greeting" });
  expect(find(record)).toEqual([{ in: "attribute", key: key.replace(/\.\d.*/, ".*"), reason: "content" }]);
  expect(strip(record)).toEqual(span({ "gen_ai.prompt.name": "greeting" }));
  expect(record.attributes[key]).toBe("SECRET");
});

it.each([
  ["llm.input_messages", '[{"content":"SECRET"}]'],
  ["tool.parameters", '{"city":"SECRET"}'],
])("removes %s when it holds %s", (key, value) => {
  expect(strip(span({ [key]: value }))).toEqual(span({}));
});

it.each([
  [{ "acme.count": 3, "acme.paid": true, "acme.scores": [0.5, 1], "acme.usage": { input: 1 }, "acme.none": "" }, {}],
  [{ "gen_ai.system": "openai", "ai.model.id": "m", "gen_ai.workflow.name": "Old name", "llm.system": "openai" }, {}],
  [
    { "gen_ai.usage.input_tokens": "12", "llm.is_streaming": "False", "gen_ai.tool.definitions": [{ name: "a b" }] },
    {},
  ],
  [{ "http.route": "/orders/:id", "db.system.name": "postgresql", "process.executable.name": "git" }, {}],
  [{ "error.type": "Too Many Requests", "gen_ai.input.messages": "" }, { trace_state: "ot=th:8" }],
  [{}, { resource: { "service.name": "My shop", "telemetry.sdk.language": "nodejs", "k8s.pod.name": "a" } }],
  [{}, { events: [event("unregistered", { name: "Ann" }), event("First Token Stream Event", {})] }],
  [{}, { events: [event("closed", { reason: "consulting_complete" })] }],
  [{ "error.type": "Timeout" }, { status_message: "Timeout" }],
  [{}, { status_message: "2 dispatch failure(s)" }],
])("finds none in %j %j", (attributes, fields) => {
  const record = span(attributes, fields);
  expect(find(record)).toEqual([]);
  expect(strip(record)).toBe(record);
});

it.each([
  [{ "llm.invocation_parameters": '{"instructions":"SECRET"}' }, {}],
  [{}, { events: [event("closed", { reason: "SECRET" })] }],
  [{}, { events: [event("gen_ai.user.message", { content: "SECRET" })] }],
  [{}, { links: [{ attributes: { "gen_ai.input.messages": "SECRET" } }] }],
  [{ "gen_ai.tool.call.result": "SECRET" }, { status_message: "SECRET" }],
])("finds and removes it in %j %j", (attributes, fields) => {
  const record = span(attributes, fields);
  expect(find(record)).not.toEqual([]);
  expect(JSON.stringify([find(record), strip(record)])).not.toContain("SECRET");
});

const CREWAI = "opentelemetry.instrumentation.crewai";
const bytes = new TextEncoder().encode("SECRET");
const scope = (attributes) => ({ name: "lib", attributes });

it.each([
  ["attribute", "answer", "undeclared", { answer: "SECRET" }],
  ["attribute", "acme.*.text", "undeclared", { "acme.0.text": "SECRET", "acme.1.text": "SECRET" }],
  ["attribute", "deep", "undeclared", { deep: [1, { a: [{ b: "SECRET" }] }] }],
  ["attribute", "votes", "undeclared", { votes: { "the SECRET one": 1 } }],
  ["attribute", "blob", "undeclared", { blob: bytes }],
  ["attribute", "__proto__", "undeclared", JSON.parse('{"__proto__":"SECRET"}')],
  ["attribute", "name", "undeclared", { name: "SECRET" }],
  ["attribute", "reason", "undeclared", { reason: "SECRET" }],
  ["attribute", "gen_ai.usage.input_tokens", "undeclared", { "gen_ai.usage.input_tokens": "SECRET" }],
  ["attribute", "gen_ai.agent.name", "undeclared", { "gen_ai.agent.name": { prompt: "SECRET" } }],
  ["attribute", "gen_ai.agent.id", "undeclared", { "gen_ai.agent.id": bytes }],
  ["attribute", "error.type", "content", { "error.type": "Error: SECRET" }],
  ["attribute", "server.address", "content", { "server.address": "https://a.test/?key=SECRET" }],
  ["attribute", "gen_ai.input.messages_ref", "content", { "gen_ai.input.messages_ref": "data:,SECRET" }],
  ["attribute", "url.full", "sensitive", { "url.full": "https://a.test/SECRET" }],
  ["attribute", "llm.invocation_parameters", "sensitive", { "llm.invocation_parameters": '{"user":"SECRET"}' }],
  ["attribute", "trace_state", "sensitive", {}, { trace_state: "dd=t.usr.id:SECRET,ot=th:8" }],
  ["attribute", "span_name", "undeclared", {}, { name: "Where is order SECRET?" }],
  ["attribute", "span_name", "undeclared", {}, { name: "write a short poem about SECRET" }],
  ["attribute", "span_name", "undeclared", {}, { name: '{"q":"SECRET"}' }],
  ["attribute", "span_name", "undeclared", {}, { name: "请帮我查一下我的订单SECRET" }],
  ["attribute", "span_name", "content", {}, { name: "SECRET.task", scope: { name: `${CREWAI}.instrumentation` } }],
  ["attribute", "gen_ai.output.type", "undeclared", { "gen_ai.output.type": "Is it SECRET?" }],
  ["attribute", "attribute_name", "undeclared", { "score.is SECRET the answer": 1 }],
  ["attribute", "attribute_name", "undeclared", { "service.who is SECRET?": "a" }],
  ["attribute", "gen_ai.tool.name", "undeclared", { "gen_ai.tool.name": "Look up SECRET. Then tell me" }],
  [
    "attribute",
    "gen_ai.agent.description",
    "content",
    { "gen_ai.agent.description": "Buy SECRET" },
    { scope: { name: "openlit.instrumentation.browser_use" } },
  ],
  ["event", "event_name", "undeclared", {}, { events: [event("Is SECRET here?", {})] }],
  ["event", "detail", "undeclared", {}, { events: [event("retry", { detail: "SECRET" })] }],
  ["event", "event_name", "undeclared", {}, { events: [event("got a prompt:\nSECRET", {})] }],
  [
    "event",
    "exception.stacktrace",
    "content",
    {},
    { events: [event("exception", { "exception.stacktrace": ["SECRET"] })] },
  ],
  ["link", "why", "undeclared", {}, { links: [{ attributes: { why: "SECRET" } }] }],
  ["link", "trace_state", "sensitive", {}, { links: [{ attributes: {}, trace_state: "a=SECRET" }] }],
  ["resource", "gen_ai.system_instructions", "content", {}, { resource: { "gen_ai.system_instructions": "SECRET" } }],
  ["resource", "process.command_args", "sensitive", {}, { resource: { "process.command_args": ["node", "SECRET"] } }],
  ["resource", "k8s.pod.annotation.a.name", "sensitive", {}, { resource: { "k8s.pod.annotation.a.name": "SECRET" } }],
  ["scope", "public_key", "undeclared", {}, { scope: scope({ public_key: "SECRET" }) }],
  ["status", "status_message", "content", {}, { status_message: "SECRET" }],
])("in: %s, removes %s as %s, unless it is asked to keep it", (where, key, reason, attributes, fields = {}) => {
  const record = span(attributes, fields);
  const before = inspect(record, { depth: null });
  const removed = [];
  const stripped = strip(record, (place) => removed.push(place));
  expect(removed).toEqual([expect.objectContaining({ in: where, key, reason })]);
  expect(find(record)).toEqual(removed);
  expect(inspect([removed, stripped], { depth: null })).not.toMatch(/SECRET|Uint8Array/);
  expect(find(stripped)).toEqual([]);
  expect(inspect(record, { depth: null })).toBe(before);
  expect(new ContentFilter(conventions, [key]).strip(record)).toBe(record);
});

it("does not trust a status message that only a removed attribute repeats", () => {
  expect(strip(span({ "acme.error": "SECRET" }, { status_message: "SECRET" }))).toEqual(span({}));
});

it("leaves an error type, and the sampling threshold", () => {
  const record = span({ "error.type": "no order for Ann Smith" }, { trace_state: "dd=s:1, ot=th:8" });
  expect(strip(record)).toEqual(span({ "error.type": "_OTHER" }, { trace_state: "ot=th:8" }));
});

it.each([
  ["resources/read file:///SECRET", { "mcp.resource.uri": "file:///SECRET" }, "resources/read"],
  ["Where is SECRET?", { "input.value": "Where is SECRET?" }, "[removed]"],
  ["execute_tool weather", { "gen_ai.tool.call.result": "weather" }, "execute_tool weather"],
  ["running tool", { "logfire.msg": "running tool" }, "running tool"],
  ["invoke_agent Ask me", { "gen_ai.agent.name": "Ask me", "input.value": "Ask me" }, "invoke_agent Ask me"],
])("cuts from the name %j only what quotes content", (name, attributes, expected) => {
  expect(strip(span(attributes, { name })).name).toBe(expected);
});

it.each([
  ["execute_tool Search the internet with Serper", { "gen_ai.tool.name": "Search the internet with Serper" }],
  ["invoke_agent Senior Data Researcher\n", { "gen_ai.agent.name": "Senior Data Researcher\n" }],
  ["invoke_agent 高级市场研究分析助手", { "gen_ai.agent.name": "高级市场研究分析助手" }],
  ["executing api route (app) /api/chat", { "next.route": "/api/chat" }],
  ["GET /search?q", { "Cache hit ratio": 0.5, "service.name": "Acme Support Inc." }],
  ["review.task", { "gen_ai.agent.description": "Reviews each answer before it is sent." }],
])("takes %j and its keys for names", (name, attributes) => {
  expect(find(span(attributes, { name }))).toEqual([]);
});

it("gives spans that share a resource and a scope one copy of each, and reports them for every span", () => {
  const shared = { resource: { "process.owner": "ann" }, scope: scope({ key: "k" }) };
  const removed = [];
  const [first, second] = [1, 2].map(() => strip(span({}, shared), ({ key }) => removed.push(key)));
  expect(first.resource).toBe(second.resource);
  expect(first.scope).toBe(second.scope);
  expect(removed).toEqual(["process.owner", "key", "process.owner", "key"]);
});

describe("keepText", () => {
  it("keeps no known content by a pattern", () => {
    const kept = { "acme.note": "a b", "url.full": "https://a.test", "acme.map": { a: "b" } };
    const content = { "gen_ai.input.messages": "SECRET", "llm.invocation_parameters": '{"system":"SECRET"}' };
    const filter = new ContentFilter(conventions, ["*"]);
    expect(filter.strip(span({ ...kept, ...content }, { status_message: "SECRET" }))).toEqual(span(kept));
  });

  it.each([[{ keepText: "acme.*" }], [{ keep_text: [] }]])("is refused as %j", (options) => {
    expect(() => new ShimExporter({}, { to: "1.41", stripContent: true, ...options })).toThrow('"keepText"');
  });
});

it("knows the built-in keys under a registry that does not build on them", () => {
  const alone = { registries: [], model: { attributes: [], spans: [], events: [], metrics: [], entities: [] } };
  const record = span({ "http.route": "/", "url.full": "a", "gen_ai.input.messages": "a" });
  expect(new ContentFilter(alone).find(record).map(({ reason }) => reason)).toEqual(["sensitive", "content"]);
});

it("leaves no text of any shape under an undeclared key, and nothing to strip twice", () => {
  const secret = fc.string().map((text) => `${text}SECRET`);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      secret,
      fc.integer(),
      fc.boolean(),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b"), tie("value")),
    ),
  }));
  const key = fc.constantFrom("a", "name", "acme.0.b", "url.path", "input.value", "gen_ai.request.seed");
  const attributes = fc.dictionary(key, value, { maxKeys: 4 });
  const record = fc.tuple(attributes, attributes, secret).map(([own, other, text]) =>
    span(own, {
      events: [event("step", other)],
      links: [{ attributes: other }],
      resource: other,
      scope: scope(own),
      status_message: text,
    }),
  );
  fc.assert(
    fc.property(record, (original) => {
      const stripped = strip(original);
      expect(JSON.stringify(stripped)).not.toContain("SECRET");
      expect(strip(stripped)).toBe(stripped);
    }),
    { seed: 7731, numRuns: 200 },
  );
});

describe("a stack trace", () => {
  const frames = "    at run (file:///app/a.js:1:2)\n    at async Promise.all (index 0)";
  const python = 'Traceback (most recent call last):\n  File "a.py", line 3, in run';

  it.each([
    [`a.Boom: SECRET\n${frames}`, "SECRET", frames],
    [`Error: no\n    at SECRET (b.js:1:1)\n${frames}`, "no\n    at SECRET (b.js:1:1)", `Error:\n${frames}`],
    [`${frames}\nCaused by: Error: SECRET\n    at the SECRET station`, "outer", frames],
    [`Error\n    at SECRET Main Street (10:30:00)\n${frames}`, "changed", `Error\n${frames}`],
    [`    at run (data:text/javascript,SECRET/a:1:2)\n${frames}`, "other", frames],
    [`${python}\n    raise Boom("SECRET")\na.Boom: SECRET\n`, "SECRET", python],
  ])("%#: keeps only its frames", (stack, message, expected) => {
    const stripped = strip(failed(stack, message));
    expect(stripped.events[0].attributes).toEqual({ "exception.type": "a.Boom", "exception.stacktrace": expected });
    expect(find(stripped)).toEqual([]);
  });

  const others = [
    "    at file:///app/a.js:1:2",
    "    at new Client (C:\\Program Files (x86)\\a.js:1:2) {",
    "    at async Object.run [as go] (node:internal/main:1:2)",
    "    at TCP.emit (node:events:1:2)",
    "    at eval (eval at run (/app/a.js:1:2), <anonymous>:1:1)",
    "    at Array.map (<anonymous>)",
    "    at [eval]:1:7",
    "\tat com.acme.Shop.run(Shop.java:12)",
    "\t... 3 more",
  ];

  it.each([...others, frames, `TypeError\n${frames}`, `${python}\n    call(next)\n    ^^^^\na.Boom`])(
    "%#: is no content without a message",
    (stack) => {
      const record = failed(stack, "");
      expect(find(record)).toEqual([]);
      expect(stackOf(strip(record))).toBe(stack);
    },
  );
});

import {
  agent,
  asOtlp,
  CACHE_READ,
  channel,
  chat,
  envelope,
  event,
  http,
  INPUT,
  link,
  MESSAGES,
  OUTPUT,
  PROVIDER,
  stamp,
  task,
  tool,
} from "./fixtures.js";

const OPERATION = "gen_ai.operation.name";
const CACHE_CREATION = "gen_ai.usage.cache_creation.input_tokens";
const CACHE_WRITE = "gen_ai.usage.cache_write.input_tokens";

const as = (semconv, input) => ({ input, options: { semconv } });
const old = (provider, more) => chat({ [PROVIDER]: undefined, "gen_ai.system": provider, ...more });
const said = (...parts) => JSON.stringify([{ role: "user", parts }]);
const hello = said({ type: "text", content: "Hello there" });
const exception = (millis) => event("exception", { "exception.type": "Error", "exception.message": "No" }, millis);
const at136 = { scope: { name: "app", schema_url: "https://opentelemetry.io/schemas/1.36.0" } };
const mcp = (kind) => http({ "mcp.method.name": "tools/list" }, { name: "tools/list", kind });
const vercel6 = http({ "ai.operationId": "ai.toolCall", "gen_ai.tool.name": "search" }, { name: "ai.toolCall" });

export const SPAN_CASES = {
  "unknown-version": {
    fails: { "a later release": chat(stamp("gen-ai@9.0.0")) },
    legal: { "a known release": chat(stamp("gen-ai@1.41")) },
  },
  "unknown-registry": {
    fails: { "someone else's registry": chat(stamp("gen-ai@1.41,acme@2.0.0")) },
    legal: { "a dialect": chat(stamp("openllmetry")) },
  },
  "stale-schema-url": {
    fails: { "a later name": asOtlp([chat({}, at136)]) },
    legal: { "both names": asOtlp([chat({ "gen_ai.system": "openai" }, at136)]) },
  },
  "unconverted-span": {
    fails: { "as a note": vercel6, "under a flag": as("1.41", vercel6) },
    legal: { "the same call, converted": tool() },
  },
  "unknown-span-type": {
    fails: {
      "an unknown AG2 type": http({ "ag2.span.type": "mailbox" }),
      "an unknown AG2 type on a chat": chat({ "ag2.span.type": "mailbox" }),
      "a chat by its name only": chat({ [OPERATION]: "completion" }),
    },
    legal: {
      "an HTTP span with a conversation id": http({ "gen_ai.conversation.id": "c" }),
      "another library's chat": http({}, { name: "chat" }),
    },
  },
  "conflicting-span-type": {
    fails: {
      "against the operation": chat({ "ag2.span.type": "tool" }),
      "against the name": envelope({ "ag2.span.type": "mailbox" }),
    },
    legal: { "a refinement": tool({ "ag2.span.type": "tool" }) },
  },
  "custom-operation": {
    fails: { rerank: chat({ [OPERATION]: "rerank" }, { name: "rerank gpt-4o" }) },
    legal: { "an operation from a later version": as("1.36", http({ [OPERATION]: "plan" }, { name: "plan" })) },
  },
  "span-name": {
    fails: {
      "a library's own": chat({}, { name: "openai.chat" }),
      "without the model": chat({}, { name: "chat" }),
      "another tool's": tool({}, { name: "execute_tool fetch" }),
    },
    legal: {
      "with no model to name": chat({ "gen_ai.request.model": undefined }, { name: "chat" }),
      "the newest version's, unstated": agent({ [OPERATION]: "invoke_workflow" }, { name: "invoke_workflow triage" }),
      "an MCP resource's": http(
        { "mcp.method.name": "resources/read", "mcp.resource.uri": "file:///a" },
        { name: "resources/read file:///a", kind: "CLIENT" },
      ),
    },
  },
  "span-kind": {
    fails: {
      "a server chat": chat({}, { kind: "SERVER" }),
      "a client tool": tool({}, { kind: "CLIENT" }),
      "a client tool from AG2": tool({ "ag2.span.type": "tool" }, { kind: "CLIENT" }),
      "internal MCP": mcp("INTERNAL"),
    },
    legal: {
      "a model in the process": chat({}, { kind: "INTERNAL" }),
      "a later type's own": as("1.36", http({ [OPERATION]: "invoke_workflow" }, { name: "invoke_workflow" })),
      unspecified: tool({}, { kind: "UNSPECIFIED" }),
      MCP: mcp("SERVER"),
    },
  },
  "status-mismatch": {
    fails: {
      "an escaped exception": chat(
        {},
        { events: [event("exception", { "exception.type": "Error", "exception.escaped": true })] },
      ),
      "a failed task": task({ "ag2.network.outcome": "failed" }, { status: "OK" }),
      "a failed dispatch": envelope({ "ag2.network.dispatch_failures": 1 }),
      "an error type on success": chat({ "error.type": "429" }, { status: "OK" }),
      "a message on success": chat({}, { status_message: "fine" }),
    },
    legal: { "a handled exception": chat({}, { events: [exception()] }) },
  },
  "missing-attribute": {
    fails: {
      "a provider": chat({ [PROVIDER]: undefined }),
      "a tool's name": tool({ "gen_ai.tool.name": undefined }, { name: "execute_tool" }),
      "an operation": chat({ [OPERATION]: undefined }),
      "an operation, under another name": chat({ [OPERATION]: undefined }, { name: "openai.chat" }),
      "an operation, beside a model and usage": http({ "gen_ai.request.model": "m", [INPUT]: 5 }),
      "an error type on failure": chat({}, { status: "ERROR" }),
      "a port beside an address": chat({ "server.address": "api.openai.com" }),
      "an AG2 type": envelope({ "ag2.span.type": undefined }),
      "on an event": channel({}, { events: [event("dispatch_failed")] }),
      "on an exception": chat({}, { events: [event("exception")] }),
    },
    legal: {
      "no usage": chat(),
      "usage alone on a request": http({ [INPUT]: 5 }),
      "no provider on an agent in the process": agent(),
      "the provider under its old name": old("openai"),
    },
  },
  "wrong-type": {
    fails: {
      "a stamp that cannot be made text": chat(stamp({ toString: 1 })),
      "tokens as text": chat({ [INPUT]: "12" }),
      "a later key": as("1.36", old("openai", { [CACHE_CREATION]: "1" })),
      "a fraction of a token": chat({ [INPUT]: 1.5 }),
      "tokens as a double": asOtlp([chat({ [INPUT]: 12 })]).replace(/"intValue":"?12"?/, '"doubleValue":12'),
      "one finish reason, bare": chat({ "gen_ai.response.finish_reasons": "stop" }),
      "a mixed array": chat({ "gen_ai.request.stop_sequences": ["a", 1] }),
      "a boolean as text": chat({ "gen_ai.request.stream": "true" }),
      null: chat({ "gen_ai.response.id": null }),
      "on an event": channel({}, { events: [event("closed", { reason: 7 })] }),
      "on the resource": chat({}, { resource: { "ag2.hub.id": 1 } }),
    },
    legal: {
      "an int for a double": chat({ "gen_ai.request.temperature": 0 }),
      "an empty array": chat({ "gen_ai.response.finish_reasons": [] }),
      "an event's bare key on a span": chat({ reason: 7, constructor: 1, ["__proto__"]: 1 }),
      "another library's port": http({ "server.port": "80" }),
    },
  },
  "out-of-range": {
    fails: { "negative tokens": chat({ [OUTPUT]: -1 }) },
    legal: {
      "no tokens": chat({ [OUTPUT]: 0 }),
      "a negative penalty": chat({ "gen_ai.request.presence_penalty": -1 }),
    },
  },
  "exceeds-total": {
    fails: {
      "cached above input": chat({ [INPUT]: 20, [CACHE_READ]: 100 }),
      "reads and writes together": chat({ [INPUT]: 100, [CACHE_READ]: 60, [CACHE_CREATION]: 60 }),
      "reasoning above output": chat({ [OUTPUT]: 5, "gen_ai.usage.reasoning.output_tokens": 6 }),
      "in AG2's spelling": chat({ "ag2.span.type": "llm", [INPUT]: 20, "gen_ai.usage.cache_read_input_tokens": 100 }),
    },
    legal: {
      "all of it cached": chat({ [INPUT]: 100, [CACHE_READ]: 100 }),
      "Anthropic, as AG2 counts it": chat({
        "ag2.span.type": "llm",
        [PROVIDER]: "anthropic",
        [INPUT]: 20,
        "gen_ai.usage.cache_read_input_tokens": 100,
      }),
    },
  },
  "implausible-value": {
    fails: {
      "an empty provider": chat({ [PROVIDER]: "" }),
      "an object as text": chat({ "gen_ai.response.id": "[object Object]" }),
      NaN: chat({ "gen_ai.request.temperature": Number.NaN }),
      "a share above 1": chat({ "gen_ai.request.top_p": 90 }),
      "a port": chat({ "server.port": 70000 }),
      "a URL": chat({ "server.address": "https://api.openai.com/v1", "server.port": 443 }),
      "a message": chat({ "error.type": "Error: rate limit" }, { status: "ERROR" }),
      milliseconds: chat({ "gen_ai.response.time_to_first_chunk": 250 }),
    },
    legal: {
      IPv6: chat({ "server.address": "::1", "server.port": 443 }),
      "a Rust error": chat({ "error.type": "std::io::Error" }, { status: "ERROR" }),
      seconds: chat({ "gen_ai.response.time_to_first_chunk": 0.25 }),
    },
  },
  "near-miss-key": {
    fails: Object.fromEntries(
      [
        "gen_ai.usage.input_token",
        "gen_ai.usage.inputTokens",
        "genai.response.id",
        "gen_ai.response.modle",
        "gen_ai.conversation_id",
        "server.adress",
      ].map((key) => [key, chat({ [key]: "x" })]),
    ),
    legal: Object.fromEntries(
      ["gcp.session.id", "app.agent.id", "http.request.method", "session.id"].map((key) => [key, chat({ [key]: "x" })]),
    ),
  },
  "near-miss-value": {
    fails: {
      case: chat({ [PROVIDER]: "OpenAI" }),
      spelling: chat({ [PROVIDER]: "antropic" }),
      separators: tool({ [OPERATION]: "execute-tool" }),
      "a word left out": chat({ [PROVIDER]: "azure.openai" }),
    },
    legal: Object.fromEntries(
      ["together_ai", "zai", "ollama", "az.ai.openai"].map((name) => [name, as("1.41", chat({ [PROVIDER]: name }))]),
    ),
  },
  "unknown-attribute": {
    fails: {
      "a total": chat({ "gen_ai.usage.total_tokens": 5 }),
      "an agent's role": agent({ "gen_ai.agent.role": "x" }),
    },
    legal: {
      "a later version's key": as("1.36", old("openai", { "gen_ai.request.stream": true })),
      "a key of another type": tool({ "gen_ai.request.model": "m" }),
    },
  },
  "renamed-attribute": {
    fails: {
      older: as("1.41", old("openai")),
      newer: as("1.36", chat()),
      "a dialect's, for a later key": as("1.36", old("openai", { "gen_ai.usage.thinking_tokens": 1 })),
      "beside newer keys": chat({ "gen_ai.usage.prompt_tokens": 5 }),
      "against the stamp": chat({ ...stamp("gen-ai@0.1.0"), [CACHE_CREATION]: 1 }),
      "a dialect's": chat({ "gen_ai.usage.thinking_tokens": 1 }),
      "on one span type": as(
        "0.1.0",
        http({ [OPERATION]: "retrieval", "gen_ai.request.top_k": 3 }, { name: "retrieval" }),
      ),
    },
    legal: {
      "on a later version's span type": as(
        "1.41",
        http({ [OPERATION]: "retrieval", "gen_ai.request.top_k": 3 }, { name: "retrieval" }),
      ),
      "in its oldest name": as(
        "1.36",
        http(
          { [OPERATION]: "invoke_workflow", "gen_ai.workflow.name": "w" },
          { name: "invoke_workflow w", kind: "CLIENT" },
        ),
      ),
      "both names": chat({
        "gen_ai.system": "openai",
        [CACHE_CREATION]: 1,
        [CACHE_WRITE]: 1,
        ...stamp("gen-ai@0.1.0"),
      }),
    },
  },
  "renamed-value": {
    fails: {
      older: as("0.1.0", chat({ [PROVIDER]: "mistral_ai" })),
      newer: as("1.41", chat({ [PROVIDER]: "mistral" })),
    },
    legal: { "with no version stated": chat({ [PROVIDER]: "mistral" }) },
  },
  "conflicting-values": {
    fails: {
      providers: chat({ "gen_ai.system": "anthropic" }),
      counts: chat({ [INPUT]: 120, "gen_ai.usage.prompt_tokens": 5 }),
    },
    legal: {
      "two spellings": chat({ [PROVIDER]: "x_ai", "gen_ai.system": "xai" }),
      "two spellings, going down": as("1.36", old("az.ai.openai", { [PROVIDER]: "azure.ai.openai" })),
      "without the cache": chat({ [INPUT]: 120, [CACHE_READ]: 100, "gen_ai.usage.prompt_tokens": 20 }),
    },
  },
  "deprecated-attribute": {
    fails: { "the old prompt": as("1.41", chat({ "gen_ai.prompt": "Hello" })) },
    legal: {
      "a core release that only moved GenAI": chat(
        {},
        { scope: { name: "app", schema_url: "https://opentelemetry.io/schemas/1.44.0" } },
      ),
    },
  },
  "invalid-json": {
    fails: { prose: chat({ [MESSAGES]: "Hello" }), "Python's repr": chat({ [MESSAGES]: "[{'role': 'user'}]" }) },
    legal: {
      "a tool's plain result": tool({ "gen_ai.tool.call.result": "Sunny", "gen_ai.tool.call.arguments": '{"city":' }),
    },
  },
  "truncated-json": {
    fails: {
      "in a string": chat({ [MESSAGES]: hello.slice(0, -10) }),
      "between values": chat({ [MESSAGES]: hello.slice(0, 16) }),
      marked: chat({ [MESSAGES]: `${hello.slice(0, 16)}...` }),
    },
    legal: { "inside the structure": chat({ [MESSAGES]: said({ type: "text", content: "Hel...[truncated]" }) }) },
  },
  "invalid-structure": {
    fails: {
      "OpenAI's shape": chat({ [MESSAGES]: '[{"role":"user","content":"Hello"}]' }),
      "one message, bare": chat({ [MESSAGES]: '{"role":"user","parts":[]}' }),
      "a part without a type": chat({ [MESSAGES]: said({ content: "Hello" }) }),
      structured: chat({ [MESSAGES]: [{ parts: [] }] }),
    },
    legal: {
      "a part of one's own": chat({ [MESSAGES]: said({ type: "chart", rows: 3 }) }),
      structured: chat({ [MESSAGES]: JSON.parse(hello) }),
      "OpenAI's shape from AG2": chat({ "ag2.span.type": "llm", [MESSAGES]: '[{"role":"user","content":"Hello"}]' }),
    },
  },
  "unknown-event": {
    fails: {
      "on a channel": channel({}, { events: [event("exploded")] }),
      "in a declared event's namespace": channel({}, { events: [event("checkpoint.erase")] }),
      "in our namespace": chat({}, { events: [event("gen_ai.thinking")] }),
      "against its attributes": channel({}, { events: [event("expectation.a", { "ag2.expectation.name": "b" })] }),
    },
    legal: {
      "one's own on a chat": chat({}, { events: [event("cache hit"), event("closed", { reason: 1 })] }),
      "in one's own namespace": channel({}, { events: [event("shop.audit")] }),
      "a template": channel({}, { events: [event("expectation.a", { "ag2.expectation.name": "a" })] }),
    },
  },
  "near-miss-event": {
    fails: {
      exception: chat({}, { events: [event("Exception")] }),
      "a channel's": channel({}, { events: [event("dispatch_faild")] }),
    },
    legal: { "the name itself": channel({}, { events: [event("opened")] }) },
  },
  "duplicate-exception": {
    fails: { "at once": chat({}, { events: [exception(500), exception(501)] }) },
    legal: { "after a retry": chat({}, { events: [exception(100), exception(900)] }) },
  },
  "unknown-link": {
    fails: {
      "another kind": [envelope({}, { links: [link("follows", 2)] }), channel({}, { n: 2 })],
      "no kind": [envelope({}, { links: [link(undefined, 2)] }), channel({}, { n: 2 })],
    },
    legal: { "on a type without links": [chat({}, { links: [link(undefined, 2)] }), channel({}, { n: 2 })] },
  },
};

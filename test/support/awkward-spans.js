// Seeded spans of every version and dialect, in which messages have known, damaged and unknown shapes.
import fc from "fast-check";

/** Each becomes a text of its own, such as `<17>`, so that none can be taken for another. */
const T = "<text>";
const ARGUMENTS = `{"city": "${T}"}`;

const openAICall = { id: T, type: "function", function: { name: T, arguments: ARGUMENTS } };
const BLOCKS = [
  { type: "text", text: T, cache_control: { ttl: T } },
  { type: "text", content: T },
  { type: "output_text", text: T, annotations: [{ url: T }] },
  { type: "image_url", image_url: { url: `data:image/png;base64,${T}`, detail: T } },
  { type: "image_url", image_url: { url: `data:image/png;name=${T};base64,${T}` } },
  { type: "image", source: { type: "base64", media_type: T, data: T } },
  { type: "file", file: { file_id: T, filename: T } },
  { type: "uri", modality: "image", mime_type: T, uri: T },
  { type: "thinking", thinking: T, signature: T },
  { type: "redacted_thinking", data: T },
  { type: "reasoning", id: T, summary: [{ text: T }, { text: T }] },
  { type: "tool_use", id: T, name: T, input: { city: T, order: 2n ** 60n } },
  { type: "tool_result", tool_use_id: T, content: T, is_error: true },
  { type: "tool-call", toolCallId: T, toolName: T, input: ARGUMENTS },
  { type: "tool-result", toolCallId: T, toolName: T, output: { type: T, value: T } },
  { type: "function_call", id: T, call_id: T, name: T, arguments: `{"city": "${T}", "city": "${T}"}` },
  { type: "tool_call", id: T, name: T, arguments: { city: T, order: 2n ** 60n } },
  { type: "tool_call_response", id: T, name: T, result: T },
  { type: "web_search_tool_result", tool_use_id: T, content: [T] },
  { type: T, said: T },
  { text: T, thought: true, thoughtSignature: T },
  { functionResponse: { name: T, response: { said: T } } },
  { text: T },
  { toolUse: { toolUseId: T, name: T, input: { city: T } } },
  { toolResult: { toolUseId: T, status: T, content: [{ text: T }] } },
  { reasoningContent: { reasoningText: { text: T, signature: T } } },
  { document: { format: T, name: T, source: { bytes: T } } },
];

const FIELDS = ["role", "content", "parts", "type", "text", "id", "name", "message", "extra", "toString", "unheard"];

const { odd } = fc.letrec((tie) => ({
  odd: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(T, T, T, `[${T}`, "", null, 7, true),
    fc.array(tie("odd"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom(...FIELDS), tie("odd"), { maxKeys: 2, noNullPrototype: true }),
  ),
}));

const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 7 }, rare);
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const list = (item) => fc.array(item, { minLength: 1, maxLength: 3 });

/** The value, with now and then a field more, or something else in a field's place. */
function damaged(value) {
  if (Array.isArray(value)) return mostly(fc.tuple(...value.map(damaged)), odd);
  if (value instanceof fc.Arbitrary) return mostly(value, odd);
  if (typeof value !== "object") return mostly(fc.constant(value), odd);
  const fields = fc.record(Object.fromEntries(Object.entries(value).map(([name, item]) => [name, damaged(item)])));
  const more = mostly(fc.constant({}), fc.dictionary(fc.constantFrom(...FIELDS), odd, { maxKeys: 1 }));
  return fc.tuple(fields, more).map(([known, unknown]) => ({ ...unknown, ...known }));
}

const toJson = (value) =>
  JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `${item}n` : item)).replace(/"(\d+)n"/g, "$1");
const cutShort = (value) => toJson(value).slice(0, -2);
const json = (value) => mostly(value.map(toJson), fc.oneof(value, value.map(cutShort), odd));

const text = mostly(fc.constant(T), odd);
const role = fc.constantFrom("user", "assistant", "tool", "system", "model", "thinking", T);
const reason = fc.constantFrom("stop", "end_turn", "tool_calls", T);
const blocks = list(fc.oneof(...BLOCKS.map(damaged)));
const withParts = damaged({ role, parts: blocks, finish_reason: reason });
const message = fc.oneof(
  withParts,
  damaged({ role, content: blocks }),
  damaged({ role, name: T, content: T, tool_calls: [openAICall] }),
  damaged({ role: "tool", tool_call_id: T, content: T }),
  damaged({ index: 0, finish_reason: reason, message: { role, content: T } }),
  ...BLOCKS.slice(10, 16).map(damaged),
);
const messages = json(fc.oneof(list(message), list(withParts)));
const tool = fc.oneof(
  damaged({ type: "function", name: T, function: { name: T, parameters: { about: T } } }),
  damaged({ name: T, input_schema: { about: T }, parameters: { about: T } }),
  damaged({ functionDeclarations: [{ name: T }], retrieval: { store: T } }),
);
const provider = fc.constantFrom("openai", "xai", "x_ai", "Anthropic", "mistral_ai", T);
const content = fc.oneof(text, json(blocks));

const under = (prefixes, fields) =>
  Object.fromEntries(
    prefixes.flatMap((prefix) => Object.entries(fields).map(([field, value]) => [`${prefix}.${field}`, value])),
  );

const STANDARD = {
  "gen_ai.operation.name": fc.constantFrom("chat", "chat", "execute_tool", "invoke_agent", "invoke_workflow"),
  "gen_ai.system": provider,
  "gen_ai.provider.name": provider,
  "gen_ai.request.model": text,
  "gen_ai.tool.name": text,
  "gen_ai.workflow.name": text,
  "gen_ai.agent.name": text,
  "gen_ai.request.top_k": text,
  "gen_ai.usage.prompt_tokens": text,
  "gen_ai.usage.input_tokens": text,
  "gen_ai.usage.cache_read_input_tokens": fc.constantFrom(900, T),
  "gen_ai.openai.request.response_format": fc.constantFrom("text", "json_schema", T),
  "gen_ai.output.type": fc.constantFrom("text", "json", T),
  "gen_ai.response.finish_reasons": fc.oneof(reason, list(reason), json(list(reason))),
  "gen_ai.input.messages": messages,
  "gen_ai.output.messages": messages,
  "gen_ai.system_instructions": fc.oneof(content, json(list(text))),
  "server.address": fc.constantFrom("https://me@api.example:8/v1", T),
  "gen_ai.tool.definitions": json(list(mostly(tool, text))),
  "gen_ai.tool.call.arguments": fc.oneof(json(odd), fc.constant(`{"city": "${T}", "city": "${T}"}`)),
  "gen_ai.prompt": fc.oneof(text, messages),
  "spanwright.original_name": text,
};

const DIALECT_KEYS = {
  "vercel-ai": {
    "ai.operationId": fc.constantFrom("ai.generateText", "ai.streamText.doStream", "ai.toolCall", "ai.embed.doEmbed"),
    "ai.prompt": json(damaged({ system: fc.oneof(text, list(message)), prompt: T, messages: list(message) })),
    "ai.prompt.messages": messages,
    "ai.prompt.tools": list(json(tool)),
    "ai.response.toolCalls": json(list(damaged({ type: T, toolCallId: T, toolName: T, input: ARGUMENTS }))),
    "ai.response.finishReason": reason,
    "ai.model.provider": provider,
    ...under(["ai"], { "response.text": text, "response.object": text, "toolCall.args": text, "usage.tokens": text }),
  },
  openinference: {
    "openinference.span.kind": fc.constantFrom("LLM", "LLM", "TOOL", "AGENT", "RETRIEVER"),
    ...under(["llm"], { system: provider, provider, model_name: text, finish_reason: reason, prompts: odd }),
    ...under(["llm"], { invocation_parameters: json(odd), "tools.0.tool.json_schema": json(tool) }),
    ...under(["llm"], { "prompts.0.prompt.text": text, "choices.0.completion.text": text }),
    ...under(["input", "output"], { value: text }),
    ...under(["retrieval.documents.0.document"], { id: text, content: text, metadata: json(odd) }),
    ...under(["llm.input_messages.0.message", "llm.output_messages.0.message", "llm.output_messages.1.message"], {
      role: fc.constantFrom("assistant", "assistant", "tool", T),
      ...{ name: text, content: text, tool_call_id: text, function_call_name: text, unheard: text },
      ...under(["contents.0.message_content"], { type: text, text, "image.image.url": text }),
      ...under(["contents.1.tool_call", "tool_calls.0.tool_call"], {
        id: fc.constantFrom("c1", T),
        "function.name": text,
        "function.arguments": json(odd),
      }),
    }),
  },
  langfuse: {
    "langfuse.observation.type": fc.constantFrom("generation", "generation", "tool", "agent"),
    ...under(["langfuse.observation"], {
      input: fc.oneof(messages, json(damaged({ messages: list(message), tools: T }))),
    }),
    ...under(["langfuse.observation"], { output: fc.oneof(text, json(message)), usage_details: json(odd) }),
  },
  litellm: under(["gen_ai.completion.0.function_call", "gen_ai.completion.1.function_call"], {
    name: text,
    arguments: json(odd),
  }),
  openllmetry: {
    "llm.request.type": fc.constantFrom("chat", "completion", T),
    "llm.is_streaming": fc.constantFrom("False", true, T),
    "traceloop.span.kind": fc.constantFrom("tool", "agent"),
    ...under(["traceloop.entity"], { name: text, input: text, output: text }),
    ...under(["llm.request.functions.0"], { name: text, parameters: json(odd), arguments: text }),
    ...under(["gen_ai.prompt.0", "gen_ai.completion.0", "gen_ai.completion.1"], {
      ...{ role, content, reasoning: text, refusal: text, finish_reason: reason, tool_call_id: text },
      ...under(["tool_calls.0"], { id: text, name: text, arguments: json(odd) }),
    }),
  },
};

const SCOPES = {
  "google-adk": "gcp.vertex.agent",
  langfuse: "langfuse-sdk",
  mastra: "@mastra/otel-exporter",
  "microsoft-agent-framework": "agent_framework",
  strands: "strands.telemetry.tracer",
};

const event = fc.record({
  name: fc.constantFrom(
    ...["gen_ai.user.message", "gen_ai.assistant.message", "gen_ai.tool.message", "gen_ai.choice", "gen_ai.choice"],
    ...["gen_ai.content.prompt", "gen_ai.content.completion", "gen_ai.client.inference.operation.details", T],
  ),
  attributes: fc.oneof(
    some({ content, role, id: text, tool_calls: json(list(damaged(openAICall))), "gen_ai.system": provider }),
    some({ message: fc.oneof(content, json(message)), "message.content": text, finish_reason: reason, id: text }),
    some({ "gen_ai.event.content": json(message), content, "tool.result": json(blocks), unheard: text }),
    some({ "gen_ai.input.messages": messages, "gen_ai.output.messages": messages }),
    some({ "gen_ai.prompt": fc.oneof(text, messages), "gen_ai.completion": fc.oneof(text, messages) }),
  ),
});

/** About half of the keys, so that old and new ones meet in some spans and not in others. */
function halfOf(keys) {
  const maybe = Object.entries(keys).map(([key, value]) => [key, fc.option(value, { freq: 2, nil: undefined })]);
  return fc
    .record(Object.fromEntries(maybe))
    .map((values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)));
}

function numbered(value, next) {
  if (typeof value === "string") return value.replaceAll(T, () => `<${next()}>`);
  if (Array.isArray(value)) return value.map((item) => numbered(item, next));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, numbered(item, next)]));
}

/** `count` span records in one version or dialect. Half of a dialect's have no stamp, so that they are repaired too. */
export function awkwardSpans(source, count, seed) {
  const span = fc.record({
    name: fc.constantFrom(T, `${T}.run`, "chat"),
    kind: fc.constantFrom("CLIENT", "INTERNAL"),
    standard: halfOf(STANDARD),
    own: halfOf(DIALECT_KEYS[source] ?? {}),
    events: fc.array(event, { maxLength: 3 }),
  });
  let texts = 0;
  const at = "2027-01-02T10:00:00Z";
  return numbered(fc.sample(span, { seed, numRuns: count, unbiased: true }), () => ++texts).map(
    ({ standard, own, events, ...fields }, index) => ({
      ...{ trace_id: "1".repeat(32), span_id: String(index + 1).padStart(16, "0"), parent_span_id: null },
      ...{ start: at, end: at, status: "UNSET", status_message: null, links: [], ...fields },
      ...(source.includes("@") || index % 2 === 0
        ? { attributes: { ...standard, ...own, "spanwright.conventions": source } }
        : { attributes: { ...standard, ...own }, scope: { name: SCOPES[source] ?? source } }),
      events: events.map((fields) => ({ at, ...fields })),
    }),
  );
}

/** Every version of GenAI and every dialect. */
export function sourcesOf({ registries }) {
  const dialects = registries.flatMap((registry) => registry.dialects.map(({ name }) => name));
  return [...registries[0].versions.map(({ version }) => `gen-ai@${version}`), ...dialects];
}

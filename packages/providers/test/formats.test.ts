import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Reply, readEmbeddings, readInto, requestSettings, serverAt, toMessages } from "#providers";
import { messages } from "../../../test/support/mock-model/anthropic.js";
import { converse } from "../../../test/support/mock-model/bedrock.js";
import { generateContent, interactions } from "../../../test/support/mock-model/gemini.js";
import { ollamaChat } from "../../../test/support/mock-model/ollama.js";
import { chatCompletions, responses } from "../../../test/support/mock-model/openai.js";

function read(...values) {
  const reply = new Reply(true);
  for (const value of values) readInto(reply, value);
  return reply;
}

const bytes = (value) => Buffer.from(JSON.stringify(value));
const completion = (usage, choice = {}) => ({ choices: [{ finish_reason: "stop", ...choice }], usage });
const response = (...output) => ({ object: "response", status: "completed", output });

describe.each(
  Object.entries({ chatCompletions, responses, messages, generateContent, interactions, converse, ollamaChat }),
)("%s", (_, api) => {
  const count = fc.nat(1000);
  const stated = (name) => (api.counts.includes(name) ? count : fc.constant(0));
  const usage = fc
    .tuple(count, count, stated("cacheRead"), stated("cacheWrite"), stated("reasoning"))
    .map(([input, output, cacheRead, cacheWrite, reasoning]) => ({
      input: input + cacheRead + cacheWrite,
      output: output + reasoning,
      cacheRead,
      cacheWrite,
      reasoning,
    }));
  const text = fc.string({ minLength: 1, unit: "grapheme-ascii" });
  const call = fc.record({ id: fc.uuid(), name: fc.constantFrom("a", "b"), args: fc.record({ city: text }) });
  const answer = fc.oneof(
    fc.record({ text, calls: fc.constant([]), usage }),
    fc.record({ calls: fc.array(call, { minLength: 1, maxLength: 3 }), usage }),
  );

  it("gives what was billed, and the same answer from a stream as from a whole response", () => {
    const property = fc.property(answer, (said) => {
      const [whole, streamed] = [read(api.whole(said)), read(...api.events(said))];
      for (const reply of [whole, streamed]) {
        const { input, output, cacheRead = 0, cacheWrite = 0, reasoning = 0 } = reply.tokens(reply.format);
        expect({ input, output, cacheRead, cacheWrite, reasoning }).toEqual({ ...said.usage });
      }
      expect([toMessages(streamed.messages), streamed.finishReasons]).toEqual([
        toMessages(whole.messages),
        whole.finishReasons,
      ]);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("has no output until the model says something", () => {
    const events = [...api.events({ text: "Hi", calls: [] })];
    const first = events.findIndex((event) => JSON.stringify(event).includes("Hi"));
    expect([read(...events.slice(0, first)).hasOutput, read(...events.slice(0, first + 1)).hasOutput]).toEqual([
      false,
      true,
    ]);
  });
});

it.each([
  [
    "reasoning that the total shows to be on top",
    [40, 250],
    completion({
      prompt_tokens: 40,
      completion_tokens: 200,
      total_tokens: 290,
      completion_tokens_details: { reasoning_tokens: 50 },
    }),
  ],
  ["Groq's usage", [10, 5], { choices: [], x_groq: { usage: { prompt_tokens: 10, completion_tokens: 5 } } }],
  [
    "a compaction and an advisor",
    [92_500, 3150],
    {
      type: "message",
      usage: {
        input_tokens: 2000,
        output_tokens: 100,
        iterations: [
          { type: "compaction", input_tokens: 90_000, output_tokens: 3000 },
          { type: "advisor_message", input_tokens: 500, output_tokens: 50 },
          { type: "message", input_tokens: 2000, output_tokens: 100 },
        ],
      },
    },
  ],
  [
    "Llama on Bedrock",
    [7, 2],
    { $metadata: {}, body: bytes({ generation: "Hi", prompt_token_count: 7, generation_token_count: 2 }) },
  ],
  [
    "any model's last chunk on Bedrock",
    [7, 2],
    { chunk: { bytes: bytes({ "amazon-bedrock-invocationMetrics": { inputTokenCount: 7, outputTokenCount: 2 } }) } },
  ],
  ["Mistral's client", [7, 2], { choices: [], usage: { promptTokens: 7, completionTokens: 2 } }],
])("counts %s", (_, [input, output], value) => {
  expect(read(value).tokens(undefined)).toMatchObject({ input, output });
});

it.each([
  ["502", { error: { code: 502, message: "upstream" } }],
  ["502", completion(undefined, { finish_reason: "error", error: { code: 502 } })],
  ["UNAVAILABLE", { error: { code: 503, status: "UNAVAILABLE" } }],
  ["_OTHER", { error: "a text, which may repeat the prompt" }],
  ["_OTHER", { error: { code: "a sentence is no code" } }],
])("reads the error %s from a body", (type, value) => {
  expect(read(value).error.type).toBe(type);
});

it.each([
  [{ type: "shell_call", environment: { type: "container_reference" } }, "completed", ["shell"]],
  [{ type: "tool_search_call", execution: "server" }, "completed", ["tool_search"]],
  [{ type: "shell_call", environment: null }, "tool_calls", []],
  [{ type: "computer_call" }, "tool_calls", []],
])("tells who runs %j", (item, reason, hosted) => {
  const reply = read(response(item));
  expect([reply.finishReasons, reply.hostedTools.map(({ name }) => name)]).toEqual([[reason], hosted]);
  expect(toMessages(reply.messages)[0].parts[0].type).toBe(hosted.length > 0 ? "server_tool_call" : "tool_call");
});

it("reads LangChain's image blocks", () => {
  const content = [
    { type: "image", url: "https://example.test/a.png" },
    { type: "image", data: "QUJD", mimeType: "image/png" },
  ];
  expect(toMessages([{ role: "user", content }])[0].parts).toEqual([
    { type: "uri", modality: "image", uri: "https://example.test/a.png" },
    { type: "blob", modality: "image", mime_type: "image/png", content: "QUJD" },
  ]);
});

it.each([
  ["gcp.gemini", { embeddings: [{ values: [1, 2] }], usageMetadata: { promptTokenCount: 7 } }],
  ["gcp.gemini", { embeddings: [3, 4].map((tokenCount) => ({ values: [1, 2], statistics: { tokenCount } })) }],
  ["ollama", { embeddings: [[1, 2]], prompt_eval_count: 7 }],
  ["mistral", { object: "list", data: [{ embedding: [1, 2] }], usage: { promptTokens: 7 } }],
  ["aws.bedrock", { $metadata: {}, body: bytes({ embedding: [1, 2], inputTextTokenCount: 7 }) }],
])("reads the embeddings of %s", (format, value) => {
  const reply = new Reply(false);
  readEmbeddings(reply, value);
  expect(reply).toMatchObject({ format, dimensions: 2, counts: { input: 7 } });
});

it("reads Anthropic's effort and output format", () => {
  const request = { output_config: { effort: "high", format: { type: "json_schema" } } };
  expect(requestSettings(request)).toMatchObject({ requestReasoningLevel: "high", outputType: "json" });
});

it.each([
  ["https://x.services.ai.azure.com/openai/v1", "azure.ai.inference"],
  ["http://localhost:11434/v1", "ollama"],
  ["https://openrouter.ai/api/v1", "openrouter"],
  ["https://aiplatform.eu.rep.googleapis.com/v1", "gcp.vertex_ai"],
  ["https://api.openai.com.example.test/v1", undefined],
])("knows who serves at %s", (url, provider) => {
  expect(serverAt(url).provider).toBe(provider);
});

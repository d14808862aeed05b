import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { finishReason, providerName, toMessages, toOpenAIMessages, toParts, toToolDefinitions } from "#providers";

const text = (content) => ({ type: "text", content });
const call = { type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } };
const result = { type: "tool_call_response", id: "c1", response: "sunny" };
const args = '{"city":"Oslo"}';

describe("toMessages", () => {
  it.each([
    [
      "OpenAI's Responses",
      [
        { type: "message", role: "user", content: [{ type: "input_text", text: "Oslo?" }] },
        { type: "function_call", id: "fc1", call_id: "c1", name: "weather", arguments: args },
        { type: "function_call_output", call_id: "c1", output: "sunny" },
      ],
    ],
    [
      "Anthropic",
      [
        { role: "user", content: "Oslo?" },
        { role: "assistant", content: [{ type: "tool_use", id: "c1", name: "weather", input: { city: "Oslo" } }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "sunny" }] },
      ],
    ],
    [
      "Gemini",
      [
        "Oslo?",
        { role: "model", parts: [{ functionCall: { id: "c1", name: "weather", args: { city: "Oslo" } } }] },
        { role: "user", parts: [{ functionResponse: { id: "c1", response: "sunny" } }] },
      ],
    ],
    [
      "Bedrock",
      [
        { role: "user", content: [{ text: "Oslo?" }] },
        { role: "assistant", content: [{ toolUse: { toolUseId: "c1", name: "weather", input: { city: "Oslo" } } }] },
        { role: "user", content: [{ toolResult: { toolUseId: "c1", content: "sunny" } }] },
      ],
    ],
  ])("reads %s", (_, history) => {
    const messages = toMessages(history);
    expect(messages.map(({ parts }) => parts)).toEqual([[text("Oslo?")], [call], [result]]);
    expect(messages.slice(0, 2).map(({ role }) => role)).toEqual(["user", "assistant"]);
    expect(toMessages(messages)).toEqual(messages);
  });

  it.each(['{"city": "Os', '{"id": 9007199254740993}', `${"[".repeat(50)}${"]".repeat(50)}`])(
    "keeps the arguments %s as text",
    (written) => {
      const [{ parts }] = toMessages([
        { role: "assistant", tool_calls: [{ function: { name: "f", arguments: written } }] },
      ]);
      expect(parts).toEqual([{ type: "tool_call", name: "f", arguments: written }]);
    },
  );

  it("undoes toOpenAIMessages", () => {
    const calls = fc.array(
      fc.record({
        type: fc.constant("tool_call"),
        id: fc.string(),
        name: fc.string(),
        arguments: fc.dictionary(fc.string(), fc.nat()),
      }),
    );
    const said = fc.tuple(fc.constantFrom("system", "user", "assistant"), fc.string(), calls);
    const message = fc.oneof(
      said.map(([role, content, parts]) => ({ role, parts: [text(content), ...parts] })),
      fc.string().map((response) => ({ role: "tool", parts: [{ ...result, response }] })),
    );
    const property = fc.property(fc.array(message), (messages) => {
      expect(toMessages(toOpenAIMessages(messages))).toEqual(messages);
    });
    fc.assert(property, { seed: 5 });
  });
});

it.each([
  [
    { type: "image_url", image_url: { url: "https://a.example/b" } },
    { type: "uri", modality: "image", uri: "https://a.example/b" },
  ],
  [
    { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
    { type: "blob", modality: "image", mime_type: "image/png", content: "AAAA" },
  ],
  [
    { inlineData: { mimeType: "audio/wav", data: "AAAA" } },
    { type: "blob", modality: "audio", mime_type: "audio/wav", content: "AAAA" },
  ],
  [
    { type: "file", file: { file_id: "f1" } },
    { type: "file", modality: "document", file_id: "f1" },
  ],
  [
    { type: "thinking", thinking: "Hm." },
    { type: "reasoning", content: "Hm." },
  ],
  [
    { type: "web_search_call", id: "w", status: "done" },
    { type: "server_tool_call", id: "w", name: "web_search", server_tool_call: { type: "web_search", status: "done" } },
  ],
  [{ reasoningContent: { reasoningText: { text: "Hm." } } }, { type: "reasoning", content: "Hm." }],
  [
    { image: { format: "png", source: { bytes: "AAAA" } } },
    { type: "blob", modality: "image", mime_type: "image/png", content: "AAAA" },
  ],
  [
    { video: { format: "mp4", source: { s3Location: { uri: "s3://a/b" } } } },
    { type: "uri", modality: "video", uri: "s3://a/b" },
  ],
  [{ type: "tool_call_response", id: "c1", result: "sunny" }, result],
  [
    { type: "constructor", x: 1 },
    { type: "constructor", x: 1 },
  ],
])("reads the block %j", (block, part) => {
  expect(toParts(block)).toEqual([part]);
});

it("keeps reasoning out of an answer in OpenAI's shape", () => {
  const parts = [{ type: "reasoning", content: "Hm." }, text("Yes")];
  expect(toOpenAIMessages([{ role: "assistant", parts }])).toEqual([
    { role: "assistant", content: "Yes", reasoning_content: "Hm." },
  ]);
});

it("reads every provider's tool definitions", () => {
  const parameters = { type: "object" };
  const written = [
    { type: "function", function: { name: "f", parameters } },
    { name: "f", input_schema: parameters },
    { functionDeclarations: [{ name: "f", parameters }] },
  ];
  expect(toToolDefinitions(written)).toEqual(Array(3).fill({ type: "function", name: "f", parameters }));
  expect(toToolDefinitions([{ ...written[2], googleSearch: {} }])).toMatchObject([
    { name: "f" },
    { name: "googleSearch" },
  ]);
  expect(toToolDefinitions([{ googleSearch: {} }])).toMatchObject([{ type: "googleSearch", name: "googleSearch" }]);
});

it("maps the words that it knows, and keeps the others", () => {
  expect(["end_turn", "MAX_TOKENS", "tool-calls", "pause_turn"].map(finishReason)).toEqual([
    "stop",
    "length",
    "tool_call",
    "pause_turn",
  ]);
  expect(["OpenAI", "google.vertex.chat", "azure.ai.inference", "Acme.chat"].map(providerName)).toEqual([
    "openai",
    "gcp.vertex_ai",
    "azure.ai.inference",
    "Acme.chat",
  ]);
});

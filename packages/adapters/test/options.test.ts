import { afterEach, expect, it, vi } from "vitest";
import { traceA2aClient, traceA2aServer } from "#adapters/a2a";
import { traceAI } from "#adapters/ai";
import { traceAnthropic } from "#adapters/anthropic";
import { traceBedrock } from "#adapters/bedrock";
import { traceGoogleGenAI } from "#adapters/google-genai";
import { traceLangChain } from "#adapters/langchain";
import { traceMcp } from "#adapters/mcp";
import { traceOpenAI } from "#adapters/openai";
import { traceOpenAIAgents } from "#adapters/openai-agents";
import { TelemetryMiddleware } from "#middleware";
import { createTelemetry } from "#runtime";

const ignore = () => {};
const models = {
  generateContent: ignore,
  generateContentStream: ignore,
  generateContentInternal: ignore,
  generateContentStreamInternal: ignore,
};
const agentsSdk = { addTraceProcessor: ignore, setTracingContextStorage: ignore };

/** Each entry, with an option that it takes and a misspelling of that. No two share one, as each is reported once. */
const ENTRIES = [
  ["createTelemetry", createTelemetry, { captureContent: true }, "capture_content"],
  ["TelemetryMiddleware", (options) => new TelemetryMiddleware(options), { agentName: "a" }, "agent_name"],
  ["traceOpenAI", (options) => traceOpenAI({ chat: {} }, options), { modelName: "m" }, "modelname"],
  ["traceAnthropic", (options) => traceAnthropic({}, options), { providerName: "p" }, "provider-name"],
  [
    "traceBedrock",
    (options) => traceBedrock({ middlewareStack: { add: ignore } }, options),
    { agentName: "a" },
    "agentname",
  ],
  ["traceGoogleGenAI", (options) => traceGoogleGenAI({ models }, options), { modelName: "m" }, "model_name"],
  ["traceAI", traceAI, { abandonAfterMs: 1 }, "abandonAfterMS"],
  ["traceLangChain", traceLangChain, { abandonAfterMs: 1 }, "abandon_after_ms"],
  ["traceOpenAIAgents", (options) => traceOpenAIAgents(agentsSdk, options), { keepProcessors: true }, "keepprocessors"],
  ["traceMcp", (options) => traceMcp({ send: ignore, start: ignore }, options), { semconv: "1.36" }, "semConv"],
  ["traceA2aClient", (options) => traceA2aClient({}, options), { maxContentBytes: 9 }, "max_content_bytes"],
  ["traceA2aServer", (options) => traceA2aServer({}, options), { spanAttributes: {} }, "span_attributes"],
];

afterEach(() => vi.restoreAllMocks());

it.each(ENTRIES)("%s warns once of a misspelt option, and never of its own", (_, setUp, valid, misspelt) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(ignore);
  setUp(valid);
  expect(warn).not.toHaveBeenCalled();

  setUp({ ...valid, [misspelt]: true });
  setUp({ ...valid, [misspelt]: true });
  expect(warn.mock.calls).toEqual([
    [`spanwright: There is no option "${misspelt}", so it is ignored. Did you mean "${Object.keys(valid)}"?`],
  ]);
});

it("lists the options where none is spelt alike", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(ignore);
  traceAI({ constructor: true });
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(/"constructor".* The options are .*agentName.*abandonAfterMs/)],
  ]);
});

it("says once that a client lacks a private member, and leaves it alone", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(ignore);
  const client = { models: { generateContent: ignore } };
  expect([traceGoogleGenAI(client), traceGoogleGenAI(client).models.generateContent]).toEqual([client, ignore]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("not traced")]]);
});

class DefaultRequestHandler {}

it.each([
  [
    "promises of an unknown kind",
    () => {
      const promise = Object.assign(Promise.resolve(), { withResponse: ignore });
      const { completions } = traceOpenAI({ chat: { completions: { create: () => promise } } }).chat;
      expect(completions.create({})).toBe(promise);
      expect(promise.withResponse).toBe(ignore);
    },
  ],
  ["no global storage", () => traceLangChain().handleChainStart({ id: ["pregel"] }, {}, crypto.randomUUID())],
  ["its agent card", () => traceA2aClient({ sendMessage: async () => ({}) }).sendMessage({})],
  ["its executor", () => traceA2aServer(new DefaultRequestHandler())],
])("says once what it cannot record: %s", async (words, use) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(ignore);
  await use();
  await use();
  expect(warn.mock.calls).toEqual([[expect.stringContaining(words)]]);
});

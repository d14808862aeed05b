import { expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { startSdk } from "../../../test/support/sdk.js";

function setUp(options) {
  const sdk = startSdk();
  return { sdk, middleware: new TelemetryMiddleware({ ...sdk.providers, ...options }) };
}

function fail() {
  throw new TypeError("secret");
}

it.each([
  ["1.36", []],
  ["1.41", ["gen_ai.client.operation.exception", "gen_ai.client.operation.exception"]],
  ["0.1.0", ["gen_ai.client.inference.exception", "gen_ai.execute_tool.exception"]],
])("emits the exception events of %s, without content", (semconv, names) => {
  const { sdk, middleware } = setUp({ semconv, captureContent: "SPAN_ONLY" });
  expect(() => middleware.onLlmCall({ model: "m" }, fail)).toThrow();
  expect(() => middleware.onToolExecution({ name: "t" }, fail)).toThrow();

  expect(sdk.logs().map(({ eventName }) => eventName)).toEqual(names);
  for (const [index, { severityNumber, spanContext, attributes }] of sdk.logs().entries()) {
    expect([severityNumber, spanContext, attributes["exception.type"]]).toEqual([
      13,
      sdk.spans()[index].spanContext(),
      "TypeError",
    ]);
    expect(JSON.stringify(attributes)).not.toContain("secret");
  }
});

it("puts an error's text only in the log event under EVENT_ONLY, through the hook", () => {
  const { sdk, middleware } = setUp({ captureContent: "EVENT_ONLY", contentHook: (text) => text.toUpperCase() });
  expect(() => middleware.onToolExecution({ name: "t" }, fail)).toThrow();

  expect(sdk.logs()[0].attributes["exception.message"]).toBe("SECRET");
  expect(JSON.stringify([sdk.spans()[0].status, sdk.spans()[0].events])).not.toMatch(/secret/i);
});

it("writes an event for each message in 1.36", () => {
  const { sdk, middleware } = setUp({ semconv: "1.36", captureContent: "EVENT_ONLY" });
  const tool_calls = [{ id: "c1", type: "function", function: { name: "find", arguments: '{"id":1}' } }];
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Where?" },
    { role: "assistant", tool_calls },
    { role: "tool", tool_call_id: "c1", content: "Here" },
  ];
  const choices = [
    { index: 0, finish_reason: "tool_calls", message: { role: "assistant", content: "Again", tool_calls } },
  ];
  middleware.onLlmCall({ model: "m", provider: "openai", messages }, () => ({ object: "chat.completion", choices }));

  expect(sdk.logs().map(({ eventName, body }) => [eventName, body])).toEqual([
    ["gen_ai.system.message", { content: "Be brief." }],
    ["gen_ai.user.message", { content: "Where?" }],
    ["gen_ai.assistant.message", { tool_calls }],
    ["gen_ai.tool.message", { id: "c1", content: "Here" }],
    ["gen_ai.choice", { index: 0, finish_reason: "tool_calls", message: { content: "Again", tool_calls } }],
  ]);
  expect(sdk.logs()[0]).toMatchObject({
    attributes: { "gen_ai.system": "openai" },
    spanContext: sdk.spans()[0].spanContext(),
  });
});

it.each([
  ["1.41", "unknown", "invoke_agent unknown"],
  ["0.1.0", undefined, "invoke_agent"],
])("in %s, calls an agent without a name %s", (semconv, agentName, name) => {
  const { sdk, middleware } = setUp({ semconv });
  middleware.onTurn({}, () => middleware.onToolExecution({ name: "t" }, () => {}));

  expect(sdk.spans().map(({ attributes }) => attributes["gen_ai.agent.name"])).toEqual([agentName, agentName]);
  expect(sdk.spans()[1].name).toBe(name);
});

import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { folderHook } from "#runtime/folder";
import { assertConforms } from "#validate";
import { chatCompletions } from "../../../test/support/mock-model/openai.js";
import { MARK } from "../../../test/support/mock-model/script.js";
import { scratch } from "../../../test/support/paths.js";
import { startSdk } from "../../../test/support/sdk.js";
import { CHAT, parsed, TEXT } from "./support.js";

function setUp(options = {}, sdkOptions = {}) {
  const sdk = startSdk(sdkOptions);
  const middleware = new TelemetryMiddleware({ ...sdk.providers, captureContent: true, ...options });
  const chat = (messages, rest = {}) => {
    middleware.onLlmCall({ model: "mock-model", messages, ...rest }, () => chatCompletions.whole(TEXT));
    return sdk.spans().findLast(({ name }) => name === CHAT);
  };
  const tool = (args, result) => {
    middleware.onToolExecution({ name: "lookup", arguments: args }, () => result);
    return sdk.spans().at(-1).attributes;
  };
  return { sdk, middleware, chat, tool };
}

it.each([
  ["NO_CONTENT", false, false],
  ["SPAN_ONLY", true, false],
  ["EVENT_ONLY", false, true],
  ["SPAN_AND_EVENT", true, true],
])("writes messages as %s asks", (captureContent, onSpan, inEvent) => {
  const { sdk, chat } = setUp({ captureContent });
  expect(JSON.stringify(chat(MARK).attributes).includes(MARK)).toBe(onSpan);
  const events = sdk.logs().map(({ attributes }) => attributes["gen_ai.input.messages"]);
  expect(events).toEqual(inEvent ? [[{ role: "user", parts: [{ type: "text", content: MARK }] }]] : []);
});

it("records the history as it was sent", () => {
  const { sdk, middleware } = setUp();
  const messages = [{ role: "user", content: "first" }];
  middleware.onLlmCall({ messages, system: [{ type: "text", text: "Be brief" }] }, () => messages.push("later"));
  expect(parsed(sdk.span("chat"), "gen_ai.input.messages")).toHaveLength(1);
  expect(parsed(sdk.span("chat"), "gen_ai.system_instructions")).toEqual([{ type: "text", content: "Be brief" }]);
});

it.each([
  [{ maxContentBytes: 1000 }, {}],
  [{}, { spanLimits: { attributeValueLengthLimit: 300 } }],
])("cuts messages so that they still conform: %j %j", (options, sdkOptions) => {
  const { sdk, chat } = setUp(options, sdkOptions);
  const { attributes } = chat(Array(200).fill({ role: "user", content: "é😀".repeat(500) }));
  expect(Buffer.byteLength(attributes["gen_ai.input.messages"])).toBeLessThanOrEqual(1000);
  expect(attributes["spanwright.truncated"]).toBe(true);
  assertConforms(sdk.spans(), { failOn: "warning" });
});

it("cuts a tool's result as AG2 does", () => {
  const long = "x".repeat(10_000);
  const cut = setUp().tool({}, long);
  expect(cut["gen_ai.tool.call.result"]).toMatch(/^x{8178}\.\.\.\[truncated]$/);
  expect(cut["ag2.tool.call.result.truncated"]).toBe(true);
  expect(setUp({ maxToolResultChars: null }).tool({}, long)["gen_ai.tool.call.result"]).toBe(long);
});

it("writes the type and size of binary data, wherever it is", () => {
  const { sdk, chat, tool } = setUp();
  const data = Buffer.alloc(300, 7).toString("base64");
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data } };
  const content = [
    image,
    { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } },
    { type: "input_audio", input_audio: { data, format: "wav" } },
    { inlineData: { mimeType: "image/png", data } },
    { type: "tool_result", tool_use_id: "1", content: [image] },
    { type: "image", image: Buffer.alloc(300) },
  ];
  const texts = [
    chat([{ role: "user", content }]).attributes["gen_ai.input.messages"],
    tool({}, { content: [{ type: "image", mimeType: "image/png", data }] })["gen_ai.tool.call.result"],
  ];
  expect(texts.join().match(/: 300 bytes]/g)).toHaveLength(content.length + 1);
  assertConforms(sdk.spans(), { failOn: "warning" });
});

it.each(["1.41", "ag2-python"])("is not harmed by cycles, BigInt or throwing getters as %s", (semconv) => {
  const { chat, tool } = setUp({ semconv });
  const awkward = { big: 1n, kept: "kept" };
  awkward.self = awkward;
  const throwing = Object.defineProperty({ role: "user" }, "content", { enumerable: true, get: () => JSON.parse("{") });
  const toolUse = { role: "assistant", content: [{ type: "tool_use", id: "1", name: "a", input: awkward }] };
  const { attributes } = chat([throwing, toolUse]);
  expect(attributes["gen_ai.input.messages"]).toContain("kept");
  expect(attributes["gen_ai.usage.output_tokens"]).toBe(20);
  expect(JSON.parse(tool(awkward, throwing)["gen_ai.tool.call.arguments"])).toMatchObject({ big: "1", kept: "kept" });
});

it("lets a hook redact everything that is captured", () => {
  const contentHook = (value) => JSON.parse(JSON.stringify(value).replaceAll(MARK, "***"));
  const { sdk, middleware, chat, tool } = setUp({ contentHook });
  middleware.onTurn({ messages: MARK }, () => {
    chat(MARK, { system: MARK });
    tool({ city: MARK }, MARK);
    middleware.onRetrieval({ query: MARK }, () => [{ id: MARK, score: 1 }]);
    return middleware.onHumanInput({ prompt: MARK }, () => MARK);
  });
  const written = JSON.stringify(sdk.spans().map(({ attributes }) => attributes));
  expect(written).not.toContain(MARK);
  expect(written.match(/\*\*\*/g)).toHaveLength(11);
});

it("lets a hook move messages to a folder", () => {
  const { attributes } = setUp({ contentHook: folderHook(scratch()) }).chat(MARK);
  expect(JSON.stringify(attributes)).not.toContain(MARK);
  expect(readFileSync(new URL(attributes["gen_ai.input.messages_ref"]), "utf8")).toContain(MARK);
});

it("does not let custom attributes crowd out model or usage", () => {
  const spanAttributes = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`acme.k${index}`, index]));
  const { attributes } = setUp({ spanAttributes }).chat(MARK);
  expect(attributes).toMatchObject({
    "acme.k0": 0,
    "gen_ai.request.model": "mock-model",
    "gen_ai.usage.input_tokens": 120,
  });
});

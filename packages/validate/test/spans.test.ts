import { expect, it } from "vitest";
import { chat, executeTool, invokeAgent, networkChannel, networkEnvelope } from "#conventions";
import { createTelemetry } from "#runtime";
import { startSdk } from "../../../test/support/sdk.js";
import { assertConforms, ConformanceError, validateSpans } from "../dist/index.js";
import "../dist/vitest.js";

async function exchange(options) {
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, ...options });
  const channel = networkChannel.start(t, { channelId: "c1", manifestType: "consulting" });
  const fields = { channelId: "c1", eventType: "ag2.msg.text", senderId: "a1" };
  const envelope = networkEnvelope.start(t, fields, { links: { inChannel: channel } });
  const turn = async () => {
    const inputMessages = [{ role: "user", parts: [{ type: "text", content: "Hello" }] }];
    chat.run(t, { providerName: "mistral", requestModel: "small", inputMessages }, (span) =>
      span.set({ usageInputTokens: 9, usageCacheWriteInputTokens: 4 }),
    );
    await executeTool.run(t, { toolName: "search" }, () => Promise.reject(new RangeError("No"))).catch(() => {});
  };
  await invokeAgent.run(t, { agentName: "triage", conversationId: "c1" }, turn, { parent: envelope });
  envelope.end();
  channel.addEvent("closed", { reason: "done" });
  channel.end();
  return sdk.spans();
}

function handwritten() {
  const sdk = startSdk();
  const attributes = { "gen_ai.operation.name": "execute_tool" };
  sdk.providers.tracerProvider.getTracer("app").startSpan("execute_tool", { attributes }).end();
  return sdk.spans();
}

it.each(["1.36", "1.41", "0.1.0"])("finds nothing in what the builders write as %s", async (semconv) => {
  const report = validateSpans(await exchange({ semconv, captureContent: true }), { complete: true, semconv });
  expect(report).toMatchObject({ spans: 5, traces: 2, findings: [] });
});

it("passes good spans, with options", async () => {
  const spans = await exchange();
  expect(spans).toConform({ forbidContent: true, expect: ["chat"] });
  expect(spans).not.toConform({ expect: ["plan"] });
  expect(() => assertConforms(spans)).not.toThrow();
});

it("names the span and the cause when it fails", () => {
  const spans = handwritten();
  const explanation = /"gen_ai.tool.name" is missing.*\n\s+at "execute_tool", span [0-9a-f]{16}/;
  expect(() => assertConforms(spans)).toThrow(ConformanceError);
  expect(() => assertConforms(spans)).toThrow(explanation);
  expect(() => expect(spans).toConform()).toThrow(explanation);
});

it("refuses a level to fail on that it does not know", () => {
  expect(() => assertConforms(handwritten(), { failOn: "warn" })).toThrow('"failOn" must be error or warning');
});

it("does not pass for want of spans", () => {
  expect(() => assertConforms([])).toThrow("no spans");
  expect(() => expect([]).toConform()).toThrow("no spans");
  expect(() => assertConforms([{ name: "chat" }])).toThrow("neither a finished span nor a span record");
});

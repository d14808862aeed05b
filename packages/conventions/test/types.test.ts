import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { chat, executeTool, invokeAgent, networkChannel, networkEnvelope } from "#conventions";
import { createTelemetry, withAttributes } from "#runtime";
import { validateSpans } from "#validate";
import { run } from "../../../test/support/cli.js";
import { startSdk } from "../../../test/support/sdk.js";

it("refuses each misuse at compile time", async () => {
  const project = fileURLToPath(new URL("types", import.meta.url));

  expect(await run("npx", ["tsc", "-p", project])).toMatchObject({ status: 0, stdout: "" });
});

it.each(["1.36", "1.41", "0.1.0", "ag2-python"])("writes a run in %s that is free of findings", async (semconv) => {
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, semconv });
  await withAttributes({ "acme.tenant.id": "t1" }, () =>
    invokeAgent.run(t, { agentName: "triage" }, async () => {
      await chat.run(t, { providerName: "openai", requestModel: "gpt-4o-mini" }, async (span) => {
        span.set({ usageInputTokens: 120, usageOutputTokens: 20, responseFinishReasons: ["stop"] });
      });
      executeTool.run(t, { toolName: "find" }, (span) => span.fail(new Error("none")));
    }),
  );
  const channel = networkChannel.start(t, { channelId: "c1", manifestType: "consulting" });
  const envelope = { channelId: "c1", senderId: "alice", eventType: "ag2.msg.text", envelopeId: "e1" };
  networkEnvelope.start(t, envelope, { links: { inChannel: channel } }).end();
  channel.addEvent("dispatch_failed", { recipientId: "bob", errorType: "Error" });
  channel.end();

  expect(validateSpans(sdk.spans(), { complete: true })).toMatchObject({ spans: 5, findings: [] });
});

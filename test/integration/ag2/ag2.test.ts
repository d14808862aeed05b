import { join } from "node:path";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore, MirrorProcessor } from "spanwright/mirror";
import { beforeAll, expect, it } from "vitest";
import { mirrorRecords } from "../../../packages/mirror/test/support.js";
import { spanwright, succeed } from "../../support/cli.js";
import { scratch } from "../../support/paths.js";
import { AG2_PACKAGES, python } from "../../support/python.js";
import { startSdk } from "../../support/sdk.js";

let interpreter = "";
beforeAll(async () => {
  interpreter = await python("ag2", AG2_PACKAGES);
});

async function runScript(name, args, options = {}) {
  return JSON.parse(await succeed(interpreter, [join(import.meta.dirname, name), ...args], options));
}

/** A turn that looks something up with a tool, and then answers. */
function answer(middleware, turn) {
  const messages = [{ role: "user", content: "What is the capital of France?" }];
  const call = (message, usage) =>
    middleware.onLlmCall({ model: "gpt-4o-mini", messages }, async () => ({
      object: "chat.completion",
      model: "gpt-4o-mini",
      choices: [{ message: { role: "assistant", ...message }, finish_reason: message.content ? "stop" : "tool_calls" }],
      usage,
    }));
  const lookup = { name: "atlas", arguments: '{"country": "France"}' };
  return middleware.onTurn(turn, async () => {
    await call(
      { tool_calls: [{ id: "call_1", type: "function", function: lookup }] },
      { prompt_tokens: 40, completion_tokens: 12 },
    );
    await middleware.onToolExecution({ ...lookup, callId: "call_1" }, async () => "Paris");
    await call(
      { content: "Paris." },
      { prompt_tokens: 70, completion_tokens: 3, prompt_tokens_details: { cached_tokens: 32 } },
    );
  });
}

it("a turn joins the trace of an envelope from AG2's hub, and shares its mirror", async () => {
  const folder = scratch();
  const envelope = await runScript("consult.py", [folder]);
  const sdk = startSdk({ spanProcessors: [new MirrorProcessor(new FileStore(folder))] });
  await answer(new TelemetryMiddleware({ agentName: "bob", ...sdk.providers }), { envelope });

  const named = (wanted) => mirrorRecords(folder).find(({ name }) => name === wanted);
  const { trace_id, span_id } = named("network.envelope ag2.msg.text");
  expect(named("invoke_agent bob")).toMatchObject({ trace_id, parent_span_id: span_id });
  const { stdout } = await spanwright(["validate", folder, "--complete", "--format=json"]);
  expect(JSON.parse(stdout)).toMatchObject({ spans: 6, traces: 2, errors: 0 });
});

it("AG2's eval reader gets the answer, the tool call and the tokens from spans written as ag2-python", async () => {
  const sdk = startSdk();
  const options = { agentName: "bob", semconv: "ag2-python", captureContent: true, ...sdk.providers };
  await answer(new TelemetryMiddleware(options), {});
  expect(await runScript("evaluate.py", [], { input: JsonTraceSerializer.serializeRequest(sdk.spans()) })).toEqual({
    answer: "Paris.",
    tokens: { input: 110, output: 15, cache_creation: 0, cache_read: 32 },
    tools: [["atlas", { country: "France" }]],
  });
});

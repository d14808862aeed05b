import { join } from "node:path";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore, MirrorProcessor } from "spanwright/mirror";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { startMockModel } from "../../../examples/mock-model.js";
import { scriptedAnswer } from "../../../examples/service/model.js";
import { mirrorRecords } from "../../../packages/mirror/test/support.js";
import { spanwright, succeed } from "../../support/cli.js";
import { root, scratch } from "../../support/paths.js";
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

it("the example service's gate catches the same regression in recordings of Python AG2", async () => {
  const model = await startMockModel(scriptedAnswer);
  onTestFinished(() => void model.close());
  const [good, bad] = ["good", "bad"].map((name) => join(scratch(), name));
  const program = [interpreter, join(import.meta.dirname, "support.py"), model.url];
  await spanwright(["record", "-o", good, "--", ...program, "Find the order before you refund it."]);
  await spanwright(["record", "-o", bad, "--", ...program, "Refund at once. Never give up. Tidy up."]);
  const report = async (...args) =>
    JSON.parse((await spanwright([...args, "--format=json"], { cwd: join(root, "examples/service") })).stdout);
  // AG2 writes a failed tool's error text even with capture off.
  const errorsIn = async (file) =>
    (await report("validate", file, "--no-forbid-content")).findings.filter(({ level }) => level !== "note");

  expect(await errorsIn(good)).toEqual([]);
  expect(new Set((await errorsIn(bad)).map(({ code }) => code))).toEqual(
    new Set(["over-budget", "too-many", "wrong-order"]),
  );
  expect(await report("compare", good, good)).toMatchObject({ passed: true });
  expect((await report("compare", good, bad)).exceeded.map(({ measure }) => measure)).toEqual([
    "input_tokens",
    "cost",
    "failures",
  ]);
});

import { AlwaysOffSampler } from "@opentelemetry/sdk-trace-base";
import { expect, it } from "vitest";
import * as generated from "#conventions";
import { createTelemetry } from "#runtime";
import { startSdk } from "../../../test/support/sdk.js";

const call = { operationName: "chat", providerName: "x_ai", responseId: "unbounded", errorType: "Error" };

async function measure(semconv) {
  const sdk = startSdk({ sampler: new AlwaysOffSampler() });
  const t = createTelemetry({ ...sdk.providers, semconv });
  generated.chat.run(t, call, () => {
    generated.genAiClientInferenceDuration.record(t, 0.5, call);
    generated.genAiClientInferenceOperationInputTokens.record(t, 120, call);
    generated.genAiClientInferenceOperationOutputTokens.record(t, 20, call);
    generated.genAiClientInferenceUsageInputTokens.record(t, 120, { ...call, tokenModality: "text" });
  });
  return sdk.metrics();
}

it("records the newest metrics with their units and buckets, whatever the sampling", async () => {
  const metrics = await measure("0.1.0");

  const { descriptor, dataPoints } = metrics["gen_ai.client.inference.duration"];
  expect(descriptor.unit).toBe("s");
  expect(dataPoints[0].value.buckets.boundaries.slice(0, 3)).toEqual([0.01, 0.02, 0.04]);
  expect(dataPoints[0].attributes).toEqual({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "x_ai",
    "error.type": "Error",
  });
  expect(metrics["gen_ai.client.inference.operation.output_tokens"].dataPoints[0].value.sum).toBe(20);
  expect(metrics["gen_ai.client.inference.usage.input_tokens"].dataPoints[0].value).toBe(120);
});

it.each([
  ["1.41", { "gen_ai.provider.name": "x_ai" }],
  ["1.36", { "gen_ai.system": "xai" }],
])("records the metrics of %s, from which the newest were split", async (semconv, provider) => {
  const metrics = await measure(semconv);

  const tokens = metrics["gen_ai.client.token.usage"];
  const common = { "gen_ai.operation.name": "chat", ...provider };
  expect(tokens.scope.schemaUrl).toBe(`https://opentelemetry.io/schemas/${semconv}.0`);
  expect(tokens.dataPoints.map(({ attributes, value }) => [attributes, value.sum])).toEqual([
    [{ ...common, "gen_ai.token.type": "input" }, 120],
    [{ ...common, "gen_ai.token.type": "output" }, 20],
  ]);
  expect(metrics["gen_ai.client.operation.duration"].dataPoints[0].value.sum).toBe(0.5);
  expect(metrics).not.toHaveProperty(["gen_ai.client.inference.duration"]);
});

it.each([
  ["0.1.0", "gen_ai.client.inference.exception"],
  ["1.41", "gen_ai.client.operation.exception"],
])("emits a log event of %s as %s, tied to the active span and without content", (semconv, eventName) => {
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, semconv });
  generated.chat.run(t, call, () =>
    generated.genAiClientInferenceException.emit(t, {
      exceptionType: "Error",
      exceptionMessage: "secret",
      exceptionStacktrace: "Error: secret\n    at f (a.js:1:1)",
    }),
  );

  const [log] = sdk.logs();
  expect([log.eventName, log.attributes]).toEqual([
    eventName,
    { "exception.type": "Error", "exception.stacktrace": "    at a.js:1:1" },
  ]);
  expect(log.spanContext).toEqual(sdk.span("chat").spanContext());
});

it("takes a message that looks like frames out of an event's stack, and shows the hook a whole stack", () => {
  const sdk = startSdk();
  const exceptionMessage = "secret\n    at secret (b.js:1:1)";
  const fields = { exceptionMessage, exceptionStacktrace: `Error: ${exceptionMessage}\n    at f (a.js:1:1)` };
  const contentHook = (text) => text.replaceAll("secret", "***");
  for (const captureContent of [false, "EVENT_ONLY"]) {
    const t = createTelemetry({ ...sdk.providers, captureContent, contentHook });
    generated.genAiClientInferenceException.emit(t, fields);
  }

  expect(sdk.logs().map(({ attributes }) => attributes["exception.stacktrace"])).toEqual([
    "    at a.js:1:1",
    contentHook(fields.exceptionStacktrace),
  ]);
});

it("adds an event to another library's span", () => {
  const sdk = startSdk();
  const span = sdk.providers.tracerProvider.getTracer("other").startSpan("work");
  generated.checkpointRead.addTo(createTelemetry(), span, { checkpointTaskId: "t1", checkpointHit: false });

  expect(span.events).toMatchObject([{ name: "checkpoint.read", attributes: { "ag2.checkpoint.hit": false } }]);
});

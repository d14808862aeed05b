import { context, metrics, trace } from "@opentelemetry/api";
import { logs } from "@opentelemetry/api-logs";
import { AlwaysOffSampler } from "@opentelemetry/sdk-trace-base";
import { afterEach, expect, it, vi } from "vitest";
import { chat, genAiClientInferenceDuration, genAiEvaluationResult } from "#conventions";
import { createTelemetry } from "#runtime";
import { startSdk } from "../../../test/support/sdk.js";

const model = { providerName: "openai" };

afterEach(() => {
  for (const api of [trace, metrics, logs]) api.disable();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it("reads no field without a provider, and passes on the caller's trace", () => {
  startSdk();
  const t = createTelemetry({ captureContent: true });
  const read = vi.fn();
  const fields = Object.defineProperty({}, "providerName", { get: read, enumerable: true });
  const caller = { traceId: "1".repeat(32), spanId: "2".repeat(16), traceFlags: 1 };
  const seen = context.with(trace.setSpanContext(context.active(), caller), () =>
    chat.run(t, fields, (span) => span.set(fields) ?? trace.getActiveSpan().spanContext()),
  );

  expect(seen).toEqual(caller);
  expect(read).not.toHaveBeenCalled();
  expect([chat.enabled(t), genAiClientInferenceDuration.enabled(t)]).toEqual([false, false]);
});

it("serialises no content for a span that is not sampled, but still knows that it failed", () => {
  const t = createTelemetry({ ...startSdk({ sampler: new AlwaysOffSampler() }).providers, captureContent: true });
  const toJSON = vi.fn();
  const span = chat.start(t, { ...model, inputMessages: [{ toJSON }] });
  span.set({ outputMessages: [{ toJSON }] });
  span.fail(new TypeError());
  span.end();

  expect(toJSON).not.toHaveBeenCalled();
  expect(span.errorType).toBe("TypeError");
});

it("finds global providers that are registered after first use", async () => {
  const t = createTelemetry();
  const use = () => {
    chat.run(t, model, () => {});
    genAiClientInferenceDuration.record(t, 1, { ...model, operationName: "chat" });
    genAiEvaluationResult.emit(t, { evaluationName: "tone" });
  };
  use();
  const sdk = startSdk();
  trace.setGlobalTracerProvider(sdk.providers.tracerProvider);
  metrics.setGlobalMeterProvider(sdk.providers.meterProvider);
  logs.setGlobalLoggerProvider(sdk.providers.loggerProvider);
  use();

  expect(sdk.span("chat").instrumentationScope.schemaUrl).toMatch(/1\.41\.0$/);
  expect(Object.keys(await sdk.metrics())).toEqual(["gen_ai.client.operation.duration"]);
  expect(sdk.logs()).toMatchObject([
    { eventName: "gen_ai.evaluation.result", attributes: { "gen_ai.evaluation.name": "tone" } },
  ]);
});

it("warns once about recording without a context manager", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  chat.run(createTelemetry(), model, () => {});
  expect(warn).not.toHaveBeenCalled();

  const { providers } = startSdk({ contextManager: false });
  for (const _ of [1, 2]) chat.run(createTelemetry(providers), model, () => {});
  expect(warn.mock.calls).toEqual([[expect.stringContaining("context manager")]]);
});

it.each([
  [undefined, undefined, "gen-ai@1.41"],
  [undefined, "http, GEN_AI_LATEST_EXPERIMENTAL", "gen-ai@0.1.0"],
  [undefined, "gen_ai_latest_experimental_not", "gen-ai@1.41"],
  ["1.36", "gen_ai_latest_experimental", "gen-ai@1.36"],
  [" gen-ai@0.1.0 ", undefined, "gen-ai@0.1.0"],
  ["ag2-python", "gen_ai_latest_experimental", "ag2-python"],
])("takes semconv %s with the opt-in %s as %s", (semconv, optIn, stamp) => {
  vi.stubEnv("OTEL_SEMCONV_STABILITY_OPT_IN", optIn);
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, semconv });
  chat.run(t, model, () => {});

  expect([t.semconv, sdk.span("chat").attributes["spanwright.conventions"]]).toEqual([stamp, stamp]);
});

it.each(["1.38", "9", "openinference", "acme@1.0.0"])("refuses to write %s, and lists what it can", (semconv) => {
  expect(() => createTelemetry({ semconv })).toThrow(/1\.41.*ag2-python/);
});

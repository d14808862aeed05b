// Run by sdk3.test.ts under Node 22, with the packed package installed beside API 1.10 and SDK 3.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { context, DiagLogLevel, diag, logs, metrics, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { chat, executeTool, invokeAgent } from "spanwright/conventions";
import { HubTelemetry } from "spanwright/hub";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore, MirrorProcessor } from "spanwright/mirror";
import { createTelemetry } from "spanwright/runtime";
import { ShimExporter } from "spanwright/shims";
import { validateFiles, validateSpans } from "spanwright/validate";

class OnDemandReader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

const INPUT = "gen_ai.input.messages";
const inputMessages = [{ role: "user", parts: [{ type: "text", content: "Where is my order? ".repeat(20) }] }];
const call = { providerName: "openai", requestModel: "small", inputMessages };

const early = createTelemetry();
chat.run(early, call, () => {});

const exporter = new InMemorySpanExporter();
const logExporter = new InMemoryLogRecordExporter();
const reader = new OnDemandReader();
const providerFor = (exporter, options = {}, ...more) =>
  new TracerProvider({ ...options, spanProcessors: [new SimpleSpanProcessor({ exporter }), ...more] });
const complaints = [];
const complain = (...parts) => complaints.push(parts);
diag.setLogger({ warn: complain, error: complain }, DiagLogLevel.WARN);
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(providerFor(exporter));
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
logs.setGlobalLoggerProvider(
  new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logExporter })] }),
);

beforeEach((scenario) => {
  exporter.reset();
  logExporter.reset();
  scenario.after(() => assert.deepEqual(complaints.splice(0), []));
});

const findings = () => validateSpans(exporter.getFinishedSpans(), { complete: true }).findings;

test("builders nest, inherit and fail, on a provider that came late", async () => {
  await invokeAgent.run(early, { agentName: "triage", conversationId: "c1" }, async () => {
    await null;
    executeTool.run(early, { toolName: "find" }, (span) => span.fail(new RangeError("none")));
  });

  const [tool, agent] = exporter.getFinishedSpans();
  assert.equal(tool.parentSpanContext.spanId, agent.spanContext().spanId);
  assert.equal(tool.attributes["gen_ai.conversation.id"], "c1");
  assert.equal(tool.events[0].attributes["exception.type"], "RangeError");
  assert.deepEqual(findings(), []);
});

test("messages are structured in 0.1.0, and text before it", () => {
  for (const semconv of ["0.1.0", "1.41"]) chat.run(createTelemetry({ semconv, captureContent: true }), call, () => {});

  const written = exporter.getFinishedSpans().map(({ attributes }) => attributes[INPUT]);
  assert.deepEqual(written, [inputMessages, JSON.stringify(inputMessages)]);
  for (const span of exporter.getFinishedSpans()) assert.deepEqual(validateSpans([span]).findings, []);
});

test("content is cut under the SDK's length limit", () => {
  const tracerProvider = providerFor(exporter, { spanLimits: { attributeValueLengthLimit: 120 } });
  chat.run(createTelemetry({ tracerProvider, captureContent: true }), call, () => {});

  assert.match(JSON.parse(exporter.getFinishedSpans()[0].attributes[INPUT])[0].parts[0].content, /truncated]$/);
});

test("content events reach the API's own logger provider", () => {
  chat.run(createTelemetry({ captureContent: "EVENT_ONLY" }), call, () => {});

  const [log] = logExporter.getFinishedLogRecords();
  assert.deepEqual(log.attributes[INPUT], inputMessages);
  assert.equal(log.spanContext.spanId, exporter.getFinishedSpans()[0].spanContext().spanId);
});

test("the shim exporter turns structure into the text of an older version", () => {
  const tracerProvider = providerFor(new ShimExporter(exporter, { to: "1.36" }));
  chat.run(createTelemetry({ tracerProvider, semconv: "0.1.0", captureContent: true }), call, () => {});

  const [{ attributes }] = exporter.getFinishedSpans();
  assert.deepEqual([attributes["gen_ai.system"], JSON.parse(attributes[INPUT])], ["openai", inputMessages]);
});

test("the shim exporter turns an older version's text into structure", () => {
  const tracerProvider = providerFor(new ShimExporter(exporter, { to: "0.1.0" }));
  chat.run(createTelemetry({ tracerProvider, semconv: "1.41", captureContent: true }), call, () => {});

  assert.deepEqual(exporter.getFinishedSpans()[0].attributes[INPUT], inputMessages);
});

test("a hub and the middleware write one trace, its mirror and metrics", async (scenario) => {
  const folder = mkdtempSync(join(tmpdir(), "spanwright-"));
  scenario.after(() => rmSync(folder, { recursive: true }));
  const store = new FileStore(folder);
  const tracerProvider = providerFor(exporter, {}, new MirrorProcessor(store));
  const options = { tracerProvider, semconv: "0.1.0", captureContent: true };
  const hub = new HubTelemetry({ ...options, store });
  const middleware = new TelemetryMiddleware({ ...options, agentName: "bob", providerName: "openai" });
  const request = { model: "small", messages: [{ role: "user", content: "Hello" }] };
  const sent = { channel_id: "c1", sender_id: "a1", envelope_id: "e1", event_type: "ag2.msg.text" };
  await hub.traceEnvelope(sent, (envelope) =>
    middleware.onTurn({ envelope }, () =>
      middleware.onLlmCall(request, async (call) => call.report({ usage: { inputTokens: 3, outputTokens: 2 } })),
    ),
  );
  await hub.shutdown();

  const report = await validateFiles([join(folder, "telemetry")], { complete: true });
  assert.deepEqual([report.spans, report.traces, report.findings], [3, 1, []]);
  const { resourceMetrics } = await reader.collect();
  const names = resourceMetrics.scopeMetrics.flatMap(({ metrics }) => metrics.map(({ descriptor }) => descriptor.name));
  assert.ok(names.includes("gen_ai.client.inference.duration"));
});

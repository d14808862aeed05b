import { createTraceState, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, it, onTestFinished, vi } from "vitest";
import { fromSdkSpan } from "#records/core";
import { ShimExporter } from "#shims";
import { startSdk } from "../../../test/support/sdk.js";

const OLD = { "gen_ai.operation.name": "chat", "gen_ai.system": "openai", "gen_ai.request.model": "m" };

/** Runs `write` with a tracer, and gives the spans as they come through the shim and as another exporter sees them. */
async function exported(options, write) {
  const memory = new InMemorySpanExporter();
  const sdk = startSdk({ spanProcessors: [new SimpleSpanProcessor(new ShimExporter(memory, options))] });
  write(sdk.providers.tracerProvider.getTracer("library", "1.0"));
  await sdk.providers.tracerProvider.forceFlush();
  return { shimmed: memory.getFinishedSpans(), originals: sdk.spans() };
}

it("converts and stamps a copy, in which all else is the same", async () => {
  const { shimmed, originals } = await exported({ to: "1.41" }, (tracer) => {
    const links = [{ context: tracer.startSpan("other").spanContext(), attributes: { a: 1 } }];
    tracer.startSpan("chat m", { kind: SpanKind.CLIENT, attributes: OLD, links }).addEvent("retry").end();
  });
  const { "gen_ai.system": provider, ...rest } = OLD;
  expect(originals[0].attributes).toEqual(OLD);
  expect(originals[0].instrumentationScope.schemaUrl).toBeUndefined();
  expect(fromSdkSpan(shimmed[0])).toEqual({
    ...fromSdkSpan(originals[0]),
    attributes: { ...rest, "gen_ai.provider.name": provider, "spanwright.conventions": "gen-ai@1.41" },
    scope: { name: "library", version: "1.0", schema_url: "https://opentelemetry.io/schemas/1.41.0" },
  });
  expect(shimmed[0]).toMatchObject({ duration: originals[0].duration, ended: true });
});

it("gives the OTLP serializer a dialect's span with its new name and kind", async () => {
  const attributes = { "ai.operationId": "ai.generateText.doGenerate", "ai.model.id": "m" };
  const { shimmed } = await exported({ to: "0.1.0" }, (tracer) => tracer.startSpan("ai", { attributes }).end());
  const request = JSON.parse(new TextDecoder().decode(JsonTraceSerializer.serializeRequest(shimmed)));
  expect(request.resourceSpans[0].scopeSpans[0].spans).toMatchObject([{ name: "chat m", kind: 3 }]);
});

it("converts a framework's span, with its events, and repairs its slips", async () => {
  const attributes = { ...OLD, "gen_ai.system": "strands-agents", "server.address": "https://api.example/v1" };
  const { shimmed } = await exported({ to: "1.41" }, (tracer) =>
    tracer.startSpan("chat", { attributes }).addEvent("gen_ai.user.message", { content: '[{"text": "Hi"}]' }).end(),
  );
  expect(shimmed[0]).toMatchObject({ name: "chat m", kind: SpanKind.CLIENT, events: [] });
  expect(shimmed[0].attributes).toMatchObject({
    "server.address": "api.example",
    "server.port": 443,
    "gen_ai.input.messages": '[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]',
  });
});

it("writes both names with keepOld", async () => {
  const { shimmed } = await exported({ to: "1.41", keepOld: true }, (tracer) =>
    tracer.startSpan("chat m", { attributes: OLD }).end(),
  );
  expect(shimmed[0].attributes).toMatchObject({ ...OLD, "gen_ai.provider.name": "openai" });
});

it("passes another library's span on as it is", async () => {
  const { shimmed, originals } = await exported({ to: "1.41" }, (tracer) => tracer.startSpan("GET").end());
  expect(shimmed[0]).toBe(originals[0]);
});

it("strips content and error text from its own copy", async () => {
  const { shimmed, originals } = await exported({ to: "1.41", stripContent: true }, (tracer) => {
    const span = tracer.startSpan("chat m", { attributes: { ...OLD, "gen_ai.prompt": "SECRET" } });
    span.recordException(new RangeError("SECRET"));
    span.setStatus({ code: SpanStatusCode.ERROR, message: "SECRET" }).end();
  });
  expect(JSON.stringify(fromSdkSpan(shimmed[0]))).not.toContain("SECRET");
  expect(shimmed[0].events).toMatchObject([
    { time: originals[0].events[0].time, attributes: { "exception.type": "RangeError" } },
  ]);
  expect(originals[0].status.message).toBe("SECRET");
});

it("passes on the result, flushes and shutdown", async () => {
  const calls = [];
  const exporter = new ShimExporter(
    {
      export: (_, done) => done({ code: 1 }),
      forceFlush: async () => calls.push("flush"),
      shutdown: async () => calls.push("shutdown"),
    },
    { to: "1.36" },
  );
  exporter.export([], (result) => calls.push(result));
  await exporter.forceFlush();
  await exporter.shutdown();
  expect(calls).toEqual([{ code: 1 }, "flush", "shutdown"]);
});

it.each([
  ["1.99", /Unknown convention version/],
  ["openinference", /read but not written/],
  [undefined, /which version/],
])("refuses the target %s at once", (to, message) => {
  expect(() => new ShimExporter(new InMemorySpanExporter(), { to })).toThrow(message);
});

it("strips every part of a span, and warns once of each undeclared key", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const memory = new InMemorySpanExporter();
  const exporter = new ShimExporter(memory, { to: "1.41", stripContent: true, keepText: ["acme.*"] });
  const resource = resourceFromAttributes({ "service.name": "shop", "process.command_args": ["SECRET"] });
  const provider = new BasicTracerProvider({ resource, spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const traceState = createTraceState("dd=SECRET,ot=th:8");
  const context = { traceId: "1".repeat(32), spanId: "1".repeat(16), traceFlags: 1, traceState };
  const attributes = { ...OLD, last_answer: "SECRET", "gen_ai.prompt": "SECRET", "acme.tenant": "t1" };
  const links = [{ context, attributes: { why: "SECRET" } }];
  for (const _ of [1, 2]) {
    const span = provider
      .getTracer("lib")
      .startSpan("chat m", { attributes, links }, trace.setSpanContext(ROOT_CONTEXT, context));
    span.instrumentationScope.attributes = { key: "SECRET" };
    span.addEvent("step", { last_answer: "SECRET" }).end();
  }
  await provider.forceFlush();

  const spans = memory.getFinishedSpans();
  const request = new TextDecoder().decode(JsonTraceSerializer.serializeRequest(spans));
  const rest = [spans[0].resource.getRawAttributes(), spans[0].parentSpanContext.traceState.serialize()];
  expect(request + JSON.stringify(rest)).not.toContain("SECRET");
  const [group, ...others] = JSON.parse(request).resourceSpans;
  expect(others).toEqual([]);
  expect(group.resource.attributes).toEqual([{ key: "service.name", value: { stringValue: "shop" } }]);
  expect(group.scopeSpans[0].spans).toMatchObject([{ traceState: "ot=th:8" }, {}]);
  expect(spans[0].attributes["acme.tenant"]).toBe("t1");
  expect(warn.mock.calls.map(([message]) => /"(.*)"/.exec(message)[1])).toEqual(["last_answer", "why", "key"]);
});

it("refuses a misspelt option, which would let content through", () => {
  const options = { to: "1.41", strip_content: true };
  expect(() => new ShimExporter(new InMemorySpanExporter(), options)).toThrow('Did you mean "stripContent"?');
});

import { metrics, propagation, SpanStatusCode, trace } from "@opentelemetry/api";
import { logs } from "@opentelemetry/api-logs";
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from "@opentelemetry/core";
import { afterEach, beforeEach, expect, vi } from "vitest";
import { validateSpans } from "#validate";
import { MARK } from "./mock-model/script.js";
import { startSdk } from "./sdk.js";

const USAGE_KEYS = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  cacheRead: ["cache_read.input_tokens"],
  cacheWrite: ["cache_creation.input_tokens", "cache_write.input_tokens"],
  reasoning: ["reasoning.output_tokens"],
};

function describeSpan({ name, status, attributes }) {
  if (attributes["spanwright.cancelled"]) return `${name} (cancelled)`;
  return status.code === SpanStatusCode.ERROR ? `${name} !${attributes["error.type"]}` : name;
}

/** One line a span, indented under its parent, in the order of `spans`. */
function outline(spans, parentId = undefined, indent = "") {
  const ids = new Set(spans.map((span) => span.spanContext().spanId));
  const parentOf = ({ parentSpanContext: parent }) => (ids.has(parent?.spanId) ? parent.spanId : undefined);
  return spans
    .filter((span) => parentOf(span) === parentId)
    .flatMap((span) => [indent + describeSpan(span), ...outline(spans, span.spanContext().spanId, `${indent}  `)]);
}

/** The real SDK as an application registers it, anew for each test of a file, and what such tests ask of it. */
export function useTelemetry() {
  let sdk: ReturnType<typeof startSdk>;
  let started = [];
  beforeEach(() => {
    started = [];
    const ignore = async () => {};
    const order = { onStart: (span) => started.push(span), onEnd: ignore, forceFlush: ignore, shutdown: ignore };
    sdk = startSdk({ spanProcessors: [order] });
    trace.setGlobalTracerProvider(sdk.providers.tracerProvider);
    metrics.setGlobalMeterProvider(sdk.providers.meterProvider);
    logs.setGlobalLoggerProvider(sdk.providers.loggerProvider);
    const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
    propagation.setGlobalPropagator(new CompositePropagator({ propagators }));
  });
  afterEach(() => {
    for (const api of [trace, metrics, logs, propagation]) api.disable();
  });

  /** Ended spans, in the order in which they started. */
  const spans = () => started.filter((span) => span.ended);
  const total = (keys) =>
    spans()
      .flatMap(({ attributes }) => keys.map((key) => attributes[`gen_ai.usage.${key}`] ?? 0))
      .reduce((sum, count) => sum + count, 0);

  return {
    spans,
    span: (name) => sdk.span(name),
    named: (name) => spans().filter((span) => span.name === name),
    logs: () => sdk.logs(),
    metrics: () => sdk.metrics(),
    tree: () => outline(spans()),
    interventions: () =>
      spans()
        .map(({ attributes }) => attributes["spanwright.interventions"])
        .filter(Boolean),
    /** Added up over all spans, so a token that is on two of them shows. */
    tokens: () => Object.fromEntries(Object.entries(USAGE_KEYS).map(([name, keys]) => [name, total(keys)])),
    /** Waits for every span to end. Then each must have ended once and conform, and no content may have left. */
    async settled({ content = false, complete = true } = {}) {
      await vi.waitFor(() => expect(sdk.open().map(({ name }) => name)).toEqual([]), { timeout: 5000, interval: 10 });
      expect(sdk.spans()).toHaveLength(started.length);
      const { findings } = validateSpans(spans(), { complete, forbidContent: !content });
      expect(findings.filter(({ level }) => level !== "note")).toEqual([]);
      if (content) return;
      const exported = [
        spans().map(({ name, attributes, events, links, status }) => [name, attributes, events, links, status]),
        sdk.logs().map(({ body, attributes }) => [body, attributes]),
        await sdk.metrics(),
      ];
      expect(JSON.stringify(exported)).not.toContain(MARK);
    },
  };
}

import { createTraceState, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fromSdkSpan, toMirrorLine } from "#records/core";
import { lineOf } from "../src/line.js";

const text = fc.string({ unit: "binary", maxLength: 8 });
const attributes = fc.dictionary(text, fc.oneof(text, fc.double(), fc.boolean(), fc.array(text)), { maxKeys: 4 });
const spanContext = fc.record({
  traceId: fc.oneof(fc.constant("ab".repeat(16)), text),
  spanId: fc.oneof(fc.constant("cd".repeat(8)), text),
  traceFlags: fc.constant(1),
  isRemote: fc.boolean(),
  traceState: fc.constantFrom(undefined, undefined, createTraceState("vendor=1")),
});
const tracer = new BasicTracerProvider({ spanLimits: { attributeCountLimit: 3 } }).getTracer("test", "1.0");

it("writes any span exactly as the general writer does", () => {
  const spans = fc.record({
    name: text,
    parent: spanContext,
    options: fc.record({
      attributes,
      kind: fc.nat(4),
      links: fc.array(fc.record({ context: spanContext, attributes })),
    }),
    events: fc.array(fc.tuple(text, attributes), { maxLength: 2 }),
    status: fc.record({ code: fc.nat(2), message: text }),
  });
  const property = fc.property(spans, ({ name, parent, options, events, status }) => {
    const span = tracer.startSpan(name, options, trace.setSpanContext(ROOT_CONTEXT, parent));
    for (const event of events) span.addEvent(...event);
    span.setStatus(status).end();
    expect(lineOf(span)).toBe(`${toMirrorLine(fromSdkSpan(span))}\n`);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

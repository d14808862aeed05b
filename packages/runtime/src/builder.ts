import type { Scalar, SpanDefinition, Versioned } from "./definitions.js";
import { rethrow } from "./follow.js";
import { planner, type Values } from "./plan.js";
import { BuiltSpan, type StartOptions } from "./span.js";
import type { Telemetry } from "./telemetry.js";
import { tracerOf } from "./tracer.js";
import type { Source, SpanBuilder, SpanShape } from "./types.js";

/** Called by generated code. `fixed` are the attributes that the builder writes without being asked. */
export function defineSpan<Shape extends SpanShape>(
  definition: Versioned<SpanDefinition>,
  fixed?: Record<string, Scalar>,
): SpanBuilder<Shape> {
  const planFor = planner<SpanDefinition>({ ...definition, fixed });
  const start = (telemetry: Telemetry, fields: Values, options: StartOptions = {}) =>
    new BuiltSpan(planFor(telemetry), fields, options);

  return {
    start,
    run(telemetry: Telemetry, fields: Values, work: (span: BuiltSpan) => unknown, options?: StartOptions) {
      const span = start(telemetry, fields, options);
      return endWith(span, call(span, work));
    },
    stream<Item>(
      telemetry: Telemetry,
      fields: Values,
      source: Source<Item> | ((span: BuiltSpan) => Source<Item>),
      options?: StartOptions,
    ) {
      const span = start(telemetry, fields, options);
      return span.follow(typeof source === "function" ? call(span, source) : source);
    },
    enabled: (telemetry: Telemetry) => !!tracerOf(planFor(telemetry)),
  } as unknown as SpanBuilder<Shape>;
}

function call<Result>(span: BuiltSpan, work: (span: BuiltSpan) => Result): Result {
  try {
    return span.within(work);
  } catch (error) {
    return rethrow(span, error);
  }
}

/** Ends the span now, or when `result` settles. */
function endWith(span: BuiltSpan, result: unknown): unknown {
  if (typeof (result as Partial<Promise<unknown>> | undefined)?.then !== "function") {
    span.end();
    return result;
  }
  const settled = Promise.resolve(result).then(
    (value) => {
      span.end();
      return value;
    },
    (error) => rethrow(span, error),
  );
  // A subclass, such as a model client's promise, has members that the caller needs, as may a promise that was added to.
  // Any other is replaced by its successor, so that a rejection which nobody handles is still reported.
  if (!(result instanceof Promise) || (result.constructor === Promise && !Object.keys(result).length)) return settled;
  settled.catch(() => {});
  return result;
}

import { ProxyTracer, type Tracer, trace } from "@opentelemetry/api";
import type { Profile, SpanDefinition, Values, Versioned } from "./definitions.js";
import { call, runToEnd } from "./follow.js";
import { type Layout, layoutOf, SCOPE_NAME } from "./layout.js";
import { attempt } from "./report.js";
import { BuiltSpan, type StartOptions } from "./span.js";
import type { Telemetry } from "./telemetry.js";
import type { Argument, SpanOptions, SpanShape, StreamSource, TypedSpan } from "./typed-span.js";

type Options<Shape extends SpanShape> = Argument<SpanOptions & Shape["options"]>;

export interface SpanBuilder<Shape extends SpanShape> {
  /** Runs `work` with a new span active, ends the span when that returns, throws or settles, and gives its result. */
  run<Result>(
    telemetry: Telemetry,
    fields: Shape["fields"],
    work: (span: TypedSpan<Shape>) => Result,
    ...options: Options<Shape>
  ): Result;
  /** Starts a span, which is not made active and which the caller must end. */
  start(telemetry: Telemetry, fields: Shape["fields"], ...options: Options<Shape>): TypedSpan<Shape>;
  /** Starts a span that follows an async iterable to its end, error, abort or early exit. */
  stream<Item>(
    telemetry: Telemetry,
    fields: Shape["fields"],
    source: StreamSource<Item> | ((span: TypedSpan<Shape>) => StreamSource<Item>),
    ...options: Options<Shape>
  ): AsyncIterableIterator<Item>;
  /** False while there is no tracer provider. */
  enabled(telemetry: Telemetry): boolean;
}

/** `fixed` are the attributes that the builder writes without being asked. */
export function defineSpan<Shape extends SpanShape>(
  table: Versioned<SpanDefinition>,
  fixed = table.fixed,
): SpanBuilder<Shape> {
  const definition = { ...table, fixed };
  function start(telemetry: Telemetry, fields: Values, options: StartOptions = {}): BuiltSpan {
    const layout = layoutOf<SpanDefinition>(definition, telemetry);
    return new BuiltSpan(layout, tracerOf(layout), fields, options);
  }

  return {
    definition,
    start,
    run(telemetry: Telemetry, fields: Values, work: (span: BuiltSpan) => unknown, options?: StartOptions) {
      const span = start(telemetry, fields, options);
      return runToEnd(span, () => work(span));
    },
    stream<Item>(
      telemetry: Telemetry,
      fields: Values,
      source: StreamSource<Item> | ((span: BuiltSpan) => StreamSource<Item>),
      options?: StartOptions,
    ) {
      const span = start(telemetry, fields, options);
      return span.follow(typeof source === "function" ? call(span, () => source(span)) : source);
    },
    enabled: (telemetry: Telemetry) => !!tracerOf(layoutOf<SpanDefinition>(definition, telemetry)),
  } as unknown as SpanBuilder<Shape>;
}

/** A dependency's builder that also stamps the versions, and gates the content keys, of the registry that imports it. */
export function withProfile<Shape extends SpanShape>(
  builder: SpanBuilder<Shape>,
  profile: Profile,
): SpanBuilder<Shape> {
  const { definition } = builder as unknown as { definition: SpanDefinition };
  // A table refers to its registry by its place in the profile.
  const registries = { ...definition.profile.registries, ...profile.registries };
  return defineSpan({ ...definition, profile: { ...profile, registries } });
}

/** Nothing until a provider is registered, and that provider's tracer from then on. */
function tracerOf(layout: Layout & { tracer?: Tracer }): Tracer | undefined {
  if (!layout.tracer) {
    const provider = layout.telemetry.options.tracerProvider ?? trace.getTracerProvider();
    const tracer = attempt(() => provider.getTracer(SCOPE_NAME, undefined, { schemaUrl: layout.schemaUrl }));
    if (!(tracer instanceof ProxyTracer)) layout.tracer = tracer;
  }
  return layout.tracer;
}

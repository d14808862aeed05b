import type { Attributes, Context, Span, SpanContext, SpanKind, TimeInput } from "@opentelemetry/api";

/** All that the compiler knows of one builder. Generated code declares one for each. */
export interface SpanShape {
  type: string;
  fields: object;
  /** Each event's fields, by its name. */
  events: object;
  /** What `SpanOptions` gains: links, and a name where the type has no template. */
  options: object;
}

/** For code that holds any builder's span and names its fields at run time. */
export interface AnyShape extends SpanShape {
  fields: Record<string, unknown>;
}

/** A span of one of these types. */
export interface SpanOfType<Type extends string = string> {
  /** Known to the compiler only. */
  readonly spanType?: Type;
  readonly otel: Span;
  /** The context in which it is active. */
  readonly context: Context;
}

type OneOrMany<T> = T | readonly (T | undefined)[];

/** What a link may point at. A bare `SpanContext` stands for a span of another process. */
export type LinkTo<Type extends string> = OneOrMany<SpanOfType<Type> | SpanContext>;
export type LinkToAny = OneOrMany<SpanOfType | Span | SpanContext>;

/** The fields of a signal that has none. */
export interface NoFields {
  readonly "has no fields"?: never;
}

export interface SpanOptions {
  /** A builder's span, or any other context. The active one by default. */
  parent?: SpanOfType | Context;
  /** Starts a new trace. */
  root?: boolean;
  /** `false` takes nothing from the spans above, such as their conversation id. */
  inherit?: boolean;
  name?: string;
  /** Another of the kinds that the span type allows. */
  kind?: SpanKind;
  startTime?: TimeInput;
  /** Attributes of your own, for this span only. */
  attributes?: Attributes;
  /** If this aborts before the span ends, the span is marked as cancelled. */
  signal?: AbortSignal;
}

export interface FailOptions {
  /** The value of `error.type`, where the error's class does not tell it. */
  type?: string;
  /** Status text that is not content, and so is written even with capture off. */
  message?: string;
  /** `false` records no exception event. */
  exception?: boolean;
}

/** An argument that may be left out when all its properties may. */
export type Argument<T, Rest extends unknown[] = []> =
  Partial<T> extends T ? [value?: T, ...Partial<Rest>] : [value: T, ...Partial<Rest>];

/** No method throws, and each does nothing once the span has ended. */
export interface TypedSpan<Shape extends SpanShape = SpanShape> extends SpanOfType<Shape["type"]> {
  /** Whether anything written now is kept. */
  readonly recording: boolean;
  /** Whether content written now is kept. If not, do not spend time on preparing it. */
  readonly capturing: boolean;
  /** The span's `error.type` once it has failed, whether or not it is sampled. */
  readonly errorType: string | undefined;
  /** Writes more fields, and renames the span if its name is made of them. */
  set(fields: Partial<Shape["fields"]>): void;
  addEvent<Name extends keyof Shape["events"]>(
    name: Name,
    ...fieldsAndTime: Argument<Shape["events"][Name], [time: TimeInput]>
  ): void;
  /** Marks a failure without a throw. The first one counts, and the span stays open. */
  fail(error: unknown, options?: FailOptions): void;
  /** Marks the work as given up before its end, which is not a failure. */
  cancel(): void;
  end(time?: TimeInput): void;
  /** Runs `work` with this span active, and leaves it open. */
  within<Result>(work: () => Result): Result;
  /** Reads `source` with this span active, and ends the span on its end, error, abort or early exit. */
  follow<Item>(source: StreamSource<Item>): AsyncIterableIterator<Item>;
}

export type StreamSource<Item> = AsyncIterable<Item> | PromiseLike<AsyncIterable<Item>>;

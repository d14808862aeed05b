import { type Context, context } from "@opentelemetry/api";
import { attempt, type FailOptions, type SpanShape, type TypedSpan } from "#runtime";
import type { Turn } from "./operations/turn.js";
import type { Settings } from "./options.js";
import { NOWHERE, OperationContext, type Place } from "./place.js";
import { watchPromise } from "./promises/index.js";
import { isAsyncIterator, watchIterable } from "./streams/iterable.js";

/** A span of any type, on which only that type's fields take effect. */
type SpanWith<Fields extends object> = TypedSpan<SpanShape & { fields: Fields }>;

type Trouble = { error: unknown; options?: FailOptions | undefined } | "cancelled";

let started = 0;

/**
 * One turn, model call, tool call or the like, from its start to its end. No method throws.
 *
 * Two layers may report the same piece of work, as an adapter inside the middleware does. The inner operation is then
 * merged: it has no span, tells its host what it learns, and keeps the host's span open until it has ended itself.
 */
export abstract class Operation<Fields extends object = object> {
  readonly span: SpanWith<Fields>;
  /** In this context, spans and operations nest under this one. */
  readonly context: Context;
  place: Place;
  /** The operation that owns the span. */
  readonly root: this;
  /** The turn that it and the work inside it are part of. */
  turn: Turn | undefined;
  /** Counts up in the order of starting. */
  readonly serial = started++;
  /** False once its end has been reported. */
  open = true;
  protected readonly settings: Settings;
  protected readonly host: this | undefined;
  protected trouble: Trouble | undefined;
  readonly #began: number;
  #openGuests = 0;

  constructor(settings: Settings, place: Place, spanOrHost: SpanWith<Fields> | Operation<Fields>) {
    const host = spanOrHost instanceof Operation ? (spanOrHost as this) : undefined;
    this.settings = settings;
    this.place = place;
    this.host = host;
    this.root = host?.root ?? this;
    this.span = host?.span ?? (spanOrHost as SpanWith<Fields>);
    this.context = new OperationContext(host ? place.parent : this.span.context, this);
    this.turn = place.around?.turn;
    this.#began = clockAt(place.startTime);
    if (host) host.#openGuests++;
  }

  get merged(): boolean {
    return this.host !== undefined;
  }

  run<Result>(work: (operation: this) => Result): Result {
    if (!this.settings.checkedSetUp && this.span.recording) {
      this.settings.checkedSetUp = true;
      // This is where the runtime notices that there is no context manager.
      this.span.within(() => {});
    }
    return context.with(this.context, work, undefined, this);
  }

  /** Runs `work` in this operation's context, and ends with its outcome. */
  perform<Result>(work: (operation: this) => Result): Result {
    try {
      return this.follow(this.run(work));
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /** Ends once `value` has settled and, if it is a stream, has been read. Gives what to hand to the caller. */
  follow<Value>(value: Value): Value {
    if (!isPromiseLike(value)) return this.settle(value) as Value;
    // A tool runner may be awaited or iterated.
    attempt(() => Symbol.asyncIterator in value && this.watch(value));
    const watched = attempt(() => watchPromise(value, this));
    if (!watched) this.end();
    return (watched ?? value) as Value;
  }

  /** `follow`, for a result that is not a promise. */
  settle(result: unknown): unknown {
    const stream = typeof result === "object" && result !== null ? attempt(() => this.watch(result)) : undefined;
    if (!stream) this.end(result);
    return stream ?? result;
  }

  /** Tells of one chunk of the result. */
  chunk(_chunk?: unknown): void {}

  /** `endTime`, here and below, is in milliseconds since the epoch. */
  end(result?: unknown, endTime?: number): void {
    if (this.open && result !== undefined) attempt(() => this.read(result));
    this.#close(endTime);
  }

  fail(error: unknown, endTime?: number): void {
    if (this.open) this.trouble ??= { error };
    this.#close(endTime);
  }

  /** Ends work that was given up, which is not a failure. */
  cancel(endTime?: number): void {
    if (this.open) this.trouble ??= "cancelled";
    this.#close(endTime);
  }

  /** For a failure that is returned and not thrown. The error's text is content; `type` is not. */
  markFailed(error?: unknown, type?: string): void {
    if (this.open) this.trouble ??= { error, options: error instanceof Error ? { type } : { type, exception: false } };
  }

  #close(endTime: number | undefined): void {
    if (!this.open) return;
    this.open = false;
    this.#finishIfDone(endTime);
  }

  #finishIfDone(endTime: number | undefined): void {
    if (this.open || this.#openGuests > 0) return;
    const { host, span, trouble } = this;
    if (host) {
      attempt(() => host.absorb(this));
      host.#openGuests--;
      host.#finishIfDone(endTime);
    } else {
      if (trouble === "cancelled") span.cancel();
      else if (trouble) span.fail(trouble.error, trouble.options);
      attempt(() => this.record(this.secondsUntil(endTime), endTime));
      span.end(endTime);
    }
    this.place = NOWHERE;
  }

  protected secondsUntil(time?: number): number {
    return Math.max(clockAt(time) - this.#began, 0) / 1000;
  }

  /** Hears of each value that code inside this operation puts in the context, such as a span that it makes active. */
  onContextValue(_value: unknown): void {}

  /** Takes over the outcome of an operation that was merged into this one. */
  protected absorb(guest: this): void {
    this.trouble ??= guest.trouble;
  }

  /** If `result` is a stream that this operation lasts for, arranges to end with it and gives what to return. */
  protected watch(result: object): object | undefined {
    return isAsyncIterator(result) ? watchIterable(result, this) : undefined;
  }

  protected abstract read(result: unknown): void;

  /** Completes the span, just before it ends, and records the metrics. Not called on a merged operation. */
  protected abstract record(seconds: number, endTime: number | undefined): void;
}

function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return attempt(() => typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then) === "function";
}

/** The monotonic clock's reading now, or at a time since the epoch. */
function clockAt(time: number | undefined): number {
  return time === undefined ? performance.now() : performance.now() - (Date.now() - time);
}

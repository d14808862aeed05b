import { type Context, context } from "@opentelemetry/api";
import { attempt, type FailOptions, runIn, type SpanShape, shared, type TypedSpan } from "#runtime";
import { clearDeadline, setDeadline } from "#runtime/deadline";
import { endWith, isAsyncIterator, isPromiseLike, watchIterable } from "#runtime/watch";
import type { Turn } from "./operations/turn.js";
import type { Settings } from "./options.js";
import { NOWHERE, OPERATION, type Placement } from "./place.js";

/** A span of any type, on which only that type's fields take effect. */
type SpanWith<Fields extends object> = TypedSpan<SpanShape & { fields: Fields }>;

export interface Failure {
  error: unknown;
  options?: FailOptions | undefined;
}

const started = /* @__PURE__ */ shared("middleware.started", () => ({ count: 0 }));

/**
 * One turn, model call, tool call or the like, from its start to its end. No method throws.
 *
 * Two layers may report the same piece of work, as an adapter inside the middleware does. The inner operation is then
 * a guest: it has no span, tells its host what it learns, and keeps the host's span open until it has ended itself.
 * The two may come from different bundled copies of this class, so neither touches a `#` member of the other.
 */
export abstract class Operation<Fields extends object = object> {
  abstract readonly kind: string;
  readonly span: SpanWith<Fields>;
  /** In this context, spans and operations nest under this one. */
  context: Context;
  place: Placement;
  /** The operation that owns the span. */
  readonly root: this;
  /** The turn that it and the work inside it are part of. */
  turn: Turn | undefined;
  /** Counts up in the order of starting. */
  readonly serial = started.count++;
  /** False once its end has been reported. */
  open = true;
  /** Whether the work itself is done, so that a reader who then stays away gives nothing up. */
  complete = false;
  protected readonly settings: Settings;
  protected readonly host: this | undefined;
  protected failure: Failure | undefined;
  protected cancelled = false;
  /** How the last attempt inside it went, which counts unless this operation fails for a reason of its own. */
  protected attempted: { failure?: Failure | undefined; cancelled?: boolean } = {};
  /** The unfinished operations that were started directly inside it. */
  private inner: Set<Operation> | undefined;
  private listeners: (() => void)[] | undefined;
  private guests = 0;
  private activeAt = 0;
  /** Undefined for work that cannot be left by a reader, and so has no deadline. */
  #isIdle: boolean | undefined;
  #hasRun = false;
  readonly #began: number;

  constructor(settings: Settings, place: Placement, spanOrHost: SpanWith<Fields> | Operation<Fields>) {
    const host = spanOrHost === place.around ? (spanOrHost as this) : undefined;
    this.settings = settings;
    this.place = place;
    this.host = host;
    this.root = host?.root ?? this;
    this.span = host?.span ?? (spanOrHost as SpanWith<Fields>);
    this.context = (host ? place.parent : this.span.context).setValue(OPERATION, this);
    this.turn = place.around?.turn;
    this.#began = clockAt(place.startTime);
    if (place.around) place.around.inner = (place.around.inner ?? new Set()).add(this);
    if (!host) return;
    host.guests++;
    host.attempted = {};
  }

  run<Result>(work: (operation: this) => Result): Result {
    // A stream comes here for each chunk, and once is enough to notice a missing context manager.
    if (this.#hasRun) return context.with(this.context, work, undefined, this);
    this.#hasRun = true;
    return runIn(this.context, this.span.recording, work, this);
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
    // A tool runner may be awaited or iterated.
    if (isPromiseLike(value)) attempt(() => Symbol.asyncIterator in value && this.watch(value));
    return endWith(value, this);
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
    if (!this.open) return;
    if (result !== undefined) attempt(() => this.read(result));
    this.open = false;
    if (this.#isIdle !== undefined) clearDeadline(this);
    this.finishIfDone(endTime);
  }

  fail(error: unknown, endTime?: number): void {
    if (this.open) this.failure ??= { error };
    this.end(undefined, endTime);
  }

  /** Ends work that was given up, which is not a failure. */
  cancel(endTime?: number): void {
    if (this.open) this.cancelled = true;
    this.end(undefined, endTime);
  }

  /** For a failure that is returned and not thrown. The error's text is content; `type` is not. */
  markFailed(error?: unknown, type?: string): void {
    if (this.open) this.failure ??= { error, options: error instanceof Error ? { type } : { type, exception: false } };
  }

  /** Tells that it has just made progress, and whether it now waits for a reader who may have left. */
  idle(isIdle = true): void {
    if (this.#isIdle === undefined && this.open) {
      setDeadline(this, this.settings.abandonAfterMs, this.settings.telemetry.options.tracerProvider);
    }
    this.#isIdle = isIdle;
    if (isIdle) this.activeAt = Date.now();
  }

  lastActivity(): number {
    if (this.open && !this.#isIdle) return Date.now();
    return [...(this.inner ?? [])].reduce((latest, inner) => Math.max(latest, inner.lastActivity()), this.activeAt);
  }

  awaitsOnlyReader(): boolean {
    // A model call may have its finish reason and still lack its usage.
    return this.kind === "turn" && this.complete && this.#isIdle === true && !this.inner?.size;
  }

  /** Ends it, and whatever is open inside it, at the time of its last activity. */
  abandon(): void {
    const endTime = this.lastActivity() + 1;
    for (const operation of this.inner ?? []) operation.abandon();
    if (this.complete) this.end(undefined, endTime);
    else this.cancel(endTime);
  }

  whenFinished(listener: () => void): void {
    this.listeners ??= [];
    this.listeners.push(listener);
  }

  private finishIfDone(endTime: number | undefined): void {
    if (this.open || this.guests > 0) return;
    const { host, span, place } = this;
    this.failure ??= this.attempted.failure;
    this.cancelled = !this.failure && (this.cancelled || this.attempted.cancelled === true);
    if (place.around?.inner?.delete(this)) place.around.activeAt = endTime ?? Date.now();
    if (host) {
      attempt(() => host.absorb(this));
      host.guests--;
      host.finishIfDone(endTime);
    } else {
      if (this.failure) span.fail(this.failure.error, this.failure.options);
      else if (this.cancelled) span.cancel();
      attempt(() => this.record(this.secondsUntil(endTime), endTime));
      span.end(endTime);
    }
    this.place = NOWHERE;
    for (const listener of this.listeners?.splice(0) ?? []) attempt(listener);
  }

  protected secondsUntil(time?: number): number {
    return Math.max(clockAt(time) - this.#began, 0) / 1000;
  }

  /** Takes over the outcome of a guest. */
  protected absorb({ failure, cancelled }: this): void {
    this.complete = !cancelled;
    this.attempted = { failure: failure ?? this.attempted.failure, cancelled };
  }

  /** If `result` is a stream that this operation lasts for, arranges to end with it and gives what to return. */
  protected watch(result: object): object | undefined {
    return isAsyncIterator(result) ? watchIterable(result, this) : undefined;
  }

  protected abstract read(result: unknown): void;

  /** Completes the span, just before it ends, and records the metrics. Not called on a guest. */
  protected abstract record(seconds: number, endTime: number | undefined): void;
}

/** The monotonic clock's reading now, or at a time since the epoch. */
function clockAt(time: number | undefined): number {
  return time === undefined ? performance.now() : performance.now() - (Date.now() - time);
}

import type { Attributes, AttributeValue, Context, Span, SpanContext, TimeInput } from "@opentelemetry/api";
import { api } from "./api.js";
import { DEFAULT_ATTRIBUTE_LIMIT, type Limited, UNDECLARED_ATTRIBUTES } from "./constants.js";
import { copyContent } from "./copy.js";
import { errorType, type FailOptions, isAbort, recordFailure } from "./failure.js";
import { finish } from "./finish.js";
import { follow } from "./follow.js";
import { ATTR_ERROR_TYPE, ATTR_SPANWRIGHT_CANCELLED, ATTR_SPANWRIGHT_CONVENTIONS } from "./generated/built-in.js";
import { CUSTOM, INHERITED, SPAN } from "./keys.js";
import { type Slot, slotFor, type Values, writeTo } from "./plan.js";
import { attempt } from "./report.js";
import { type SpanPlan, tracerOf } from "./tracer.js";
import type { Source, SpanOptions } from "./types.js";

export type StartOptions = SpanOptions & { links?: Values };

let warnedOfFlatTraces = false;

/**
 * The `TypedSpan` behind every builder. It is also the context in which it is active: the API's own contexts copy
 * all their values for each one that is set, which would cost as much as the rest of the builder.
 */
export class BuiltSpan implements Context {
  declare readonly plan: SpanPlan;
  declare otel: Span & Limited & { attributes?: Attributes };
  recording = false;
  declare errorType: string | undefined;
  /** As written so far. Once the span has started they are the SDK's own, and only for reading. */
  attributes: Attributes = {};
  /** Content and structured values, which are written when the span ends. */
  declare held: Map<Slot, unknown> | undefined;
  /** Custom attributes that might have taken a declared one's place. They get what room is left at the end. */
  declare overflow: Attributes | undefined;
  readonly #inherited: Attributes = {};
  /** The nearest context above that is not a span of ours, so that a chain of spans is not kept alive. */
  readonly #base: Context;
  /** Until the span ends. */
  #options: StartOptions | undefined;

  constructor(plan: SpanPlan, fields: Values, options: StartOptions) {
    const active = api.context.active();
    let parent = options.parent?.getValue ? options.parent : active;
    // `withAttributes` goes with the call, wherever its spans are put.
    if (parent !== active && active.getValue(CUSTOM)) parent = parent.setValue(CUSTOM, active.getValue(CUSTOM));
    this.plan = plan;
    this.#options = options;
    this.#base = #base in parent ? parent.#base : parent;
    attempt(() => tracerOf(plan) && this.#start(fields, options, parent));
    // Like the API's own span when nothing records, this one passes on its parent's ids, if there are any.
    this.otel ??= api.trace.wrapSpanContext(
      (options.root ? undefined : api.trace.getSpanContext(parent)) as SpanContext,
    );
  }

  #start(fields: Values, options: StartOptions, parent: Context): void {
    const { plan, attributes } = this;
    // Each source of values overrides the ones before it.
    this.#takeByKey(plan.telemetry.options.spanAttributes);
    this.#takeByKey(parent.getValue(CUSTOM) as Attributes | undefined);
    this.#takeByKey(options.attributes);
    const inherits = !options.root && options.inherit !== false;
    const inherited = (inherits && parent.getValue(INHERITED)) as Attributes;
    for (const key in inherited) {
      const slot = slotFor(plan, key);
      if (slot.inherit === "own") continue;
      this.#inherited[key] = inherited[key];
      this.#take(inherited[key], slot);
    }
    this.#takeByKey(plan.fixed);
    this.#takeFields(fields);

    const details = {
      kind: options.kind ?? plan.kind,
      attributes,
      links: plan.links?.(options.links),
      root: options.root,
      startTime: options.startTime,
    };
    this.otel = plan.tracer?.startSpan(options.name ?? plan.nameOf(attributes), details, parent) as Span;
    this.recording = this.otel.isRecording();
    this.attributes = this.otel.attributes ?? attributes;
    this.put(ATTR_SPANWRIGHT_CONVENTIONS, plan.stamp);
    // Only now is it known whether the held values are worth copying.
    this.held?.forEach(this.#take, this);
  }

  /** An undeclared key is written only while that leaves room for every declared one. Content always waits for the end. */
  #takeByKey(values: Attributes | undefined): void {
    if (!values) return;
    const { plan } = this;
    const limit = plan.tracer?._spanLimits?.attributeCountLimit ?? DEFAULT_ATTRIBUTE_LIMIT;
    for (const key in values) {
      const slot = slotFor(plan, key);
      if (slot.field || slot.content || this.#hasRoomBelow(limit)) {
        this.#take(values[key], slot);
      } else {
        this.overflow ??= {};
        this.overflow[key] = values[key];
      }
    }
  }

  #hasRoomBelow(limit: number): boolean {
    return Object.keys(this.attributes).length + this.plan.fields.length + UNDECLARED_ATTRIBUTES < limit;
  }

  #takeFields(fields: Values): void {
    for (const field in fields) this.#take(fields[field], this.plan.byField[field]);
  }

  /** Every value comes through here, by whatever route it was given, so this is where content is stopped. */
  #take(value: unknown, slot: Slot | undefined): void {
    if (!slot || value == null || (slot.content && !this.plan.telemetry.capturesContent)) return;
    if (slot.content || slot.json) {
      this.held ??= new Map();
      this.held.set(slot, this.recording ? copyContent(value) : value);
    } else {
      writeTo(this, slot, value);
      if (slot.inherit) this.#inherited[slot.newest as string] = value as AttributeValue;
      if (slot.named) this.otel?.updateName(this.#options?.name ?? this.plan.nameOf(this.attributes));
    }
  }

  /** Writes an attribute exactly as it is given. */
  put(key: string, value: unknown): void {
    if (this.recording) this.otel.setAttribute(key, value as AttributeValue);
    else if (!this.otel) this.attributes[key] = value as AttributeValue;
  }

  getValue(key: symbol): unknown {
    return key === SPAN ? this.otel : key === INHERITED ? this.#inherited : this.#base.getValue(key);
  }

  setValue(key: symbol, value?: unknown): Context {
    return this.#base.setValue(SPAN, this.otel).setValue(INHERITED, this.#inherited).setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.setValue(key);
  }

  get context(): Context {
    return this;
  }

  get capturing(): boolean {
    return this.recording && this.plan.telemetry.capturesContent;
  }

  within<Result>(work: (span: this) => Result): Result {
    return api.context.with(this, () => {
      if (this.recording && !warnedOfFlatTraces && !api.context.active().getValue(SPAN)) {
        warnedOfFlatTraces = true;
        console.warn("spanwright: No context manager: traces will be flat.");
      }
      return work(this);
    });
  }

  follow<Item>(source: Source<Item>): AsyncIterableIterator<Item> {
    // After an abort the consumer may never ask for another item.
    const signal = this.#options?.signal;
    signal?.addEventListener("abort", this);
    if (signal?.aborted) this.end();
    return follow(this, source);
  }

  /** The span is its own abort listener. */
  handleEvent(): void {
    this.end();
  }

  set(fields: Values): void {
    if (this.recording) attempt(() => this.#takeFields(fields));
  }

  addEvent(name: PropertyKey, fields?: Values, time?: TimeInput): void {
    if (this.recording) attempt(() => this.plan.events?.(this, name as string, fields, time));
  }

  cancel(): void {
    this.put(ATTR_SPANWRIGHT_CANCELLED, true);
  }

  fail(error: unknown, options?: FailOptions): void {
    if (!this.#options || this.errorType) return;
    const type = options?.type ?? (this.attributes[ATTR_ERROR_TYPE] as string | undefined) ?? errorType(error);
    this.errorType = type;
    if (!this.recording) return;
    attempt(() => {
      const aborted = this.#options?.signal?.aborted || isAbort(error);
      if (aborted) this.cancel();
      this.put(ATTR_ERROR_TYPE, type);
      recordFailure(this, error, { exception: !aborted, ...options });
    });
  }

  end(time?: TimeInput): void {
    if (!this.#options) return;
    const { signal } = this.#options;
    signal?.removeEventListener("abort", this);
    if (signal?.aborted) this.fail(signal.reason);
    if (this.recording) attempt(() => finish(this));
    this.recording = false;
    // Whatever still holds this context must not hold the span's content, or its parent, too.
    this.#options = this.held = undefined;
    attempt(() => this.otel.end(time));
  }
}

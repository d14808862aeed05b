import {
  type Attributes,
  type AttributeValue,
  type Context,
  context,
  createContextKey,
  INVALID_SPAN_CONTEXT,
  type Span,
  type TimeInput,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { copyContent } from "./copy.js";
import type { SpanDefinition, Values } from "./definitions.js";
import { addEventTo } from "./event.js";
import { errorType, isAbort, recordFailure } from "./failure.js";
import { follow } from "./follow.js";
import { ATTR_ERROR_TYPE, ATTR_SPANWRIGHT_CANCELLED, ATTR_SPANWRIGHT_CONVENTIONS } from "./generated/built-in.js";
import { writeHeld } from "./held.js";
import { type Layout, layoutOf, nameOf, type Slot, slotFor, writeTo } from "./layout.js";
import { linksTo } from "./links.js";
import { Overlay } from "./overlay.js";
import { attempt, warnOnce } from "./report.js";
import type { FailOptions, SpanOptions, StreamSource } from "./typed-span.js";

export type StartOptions = SpanOptions & { links?: Values };

/** The attributes that `withAttributes` gave. */
const CUSTOM = /* @__PURE__ */ createContextKey("spanwright.custom");

/** The attributes that the spans above hand down, by their newest keys. */
const INHERITED = /* @__PURE__ */ createContextKey("spanwright.inherited");

/** Room for what no span type declares: the stamp, the marks of cancellation and cutting, and inherited values. */
const UNDECLARED_ATTRIBUTES = 8;

/** Puts these attributes on every span that a builder starts during `work`, however deep and however late. */
export function withAttributes<Result>(attributes: Attributes, work: () => Result): Result {
  const active = context.active();
  const all = { ...(active.getValue(CUSTOM) as Attributes | undefined), ...attributes };
  return context.with(active.setValue(CUSTOM, all), work);
}

function parentOf({ parent }: SpanOptions): Context {
  const active = context.active();
  const given = parent && "otel" in parent ? parent.context : parent;
  if (!given?.getValue) return active;
  // `withAttributes` goes with the call, wherever its spans are put.
  const custom = active.getValue(CUSTOM);
  return custom ? given.setValue(CUSTOM, custom) : given;
}

/** The `TypedSpan` behind every builder. */
export class BuiltSpan {
  readonly layout: Layout<SpanDefinition>;
  declare otel: Span;
  recording = false;
  errorType: string | undefined;
  /** As written so far. */
  readonly attributes: Attributes = {};
  /** Content and structured values, which are written when the span ends. */
  held: Map<Slot, unknown> | undefined;
  /** Custom attributes that might have taken a declared one's place. They get what room is left at the end. */
  #overflow: Attributes | undefined;
  readonly #inherited: Attributes = {};
  /** The parent's context, until the span's own is asked for. */
  #parent: Context | undefined;
  #context: Context | undefined;
  /** Until the span ends. */
  #options: StartOptions | undefined;
  #onAbort: (() => void) | undefined;

  constructor(layout: Layout<SpanDefinition>, tracer: Tracer | undefined, fields: Values, options: StartOptions) {
    const parent = parentOf(options);
    this.layout = layout;
    this.#options = options;
    this.#parent = parent;
    if (tracer) attempt(() => this.#start(tracer, fields, options, parent));
    // Like the API's own span when nothing records, this one passes on its parent's ids, if there are any.
    this.otel ??= trace.wrapSpanContext((!options.root && trace.getSpanContext(parent)) || INVALID_SPAN_CONTEXT);
  }

  #start(tracer: Tracer, fields: Values, options: StartOptions, parent: Context): void {
    const { layout, attributes } = this;
    // Each source of values overrides the ones before it.
    this.#takeByKey(layout.telemetry.options.spanAttributes);
    this.#takeByKey(parent.getValue(CUSTOM) as Attributes | undefined);
    this.#takeByKey(options.attributes);
    const inherits = !options.root && options.inherit !== false;
    const inherited = (inherits && parent.getValue(INHERITED)) as Attributes;
    for (const key in inherited) {
      const slot = slotFor(layout, key);
      if (slot.inherit === "own") continue;
      this.#inherited[key] = inherited[key];
      this.#take(inherited[key], slot);
    }
    this.#takeByKey(layout.fixed);
    this.#takeFields(fields);

    const { name = nameOf(layout, attributes), kind = layout.kind, root, startTime } = options;
    const links = options.links && linksTo(layout, options.links);
    this.otel = tracer.startSpan(name, { kind, attributes, links, root, startTime }, parent);
    this.recording = this.otel.isRecording();
    this.put(ATTR_SPANWRIGHT_CONVENTIONS, layout.stamp);
    // Only now is it known whether the held values are worth copying.
    this.held?.forEach(this.#take, this);
  }

  /** An undeclared key is written only while that leaves room for every declared one. */
  #takeByKey(values: Attributes | undefined): void {
    if (!values) return;
    const { fields, telemetry } = this.layout;
    const room = telemetry.spanLimits.attributeCountLimit - fields.length - UNDECLARED_ATTRIBUTES;
    for (const key in values) {
      const slot = slotFor(this.layout, key);
      if (slot.field || slot.content || Object.keys(this.attributes).length < room) {
        this.#take(values[key], slot);
      } else {
        this.#overflow ??= {};
        this.#overflow[key] = values[key];
      }
    }
  }

  #takeFields(fields: Values): void {
    for (const field in fields) {
      const value = fields[field];
      // Most fields of a model call are unset, and finding their slots is not free.
      if (value != null) this.#take(value, this.layout.byField[field]);
    }
  }

  /** Every value comes through here, by whatever route it was given, so this is where content is stopped. */
  #take(value: unknown, slot: Slot | undefined): void {
    if (!slot || value == null || (slot.content && !this.layout.telemetry.capturesContent)) return;
    if (slot.content || slot.json) {
      this.held ??= new Map();
      this.held.set(slot, this.recording ? copyContent(value) : value);
    } else {
      writeTo(this, slot, value);
      if (slot.inherit) this.#inherited[slot.newest as string] = value as AttributeValue;
      if (slot.named) this.otel?.updateName(this.#options?.name ?? nameOf(this.layout, this.attributes));
    }
  }

  put(key: string, value: unknown): void {
    this.attributes[key] = value as AttributeValue;
    if (this.recording) this.otel.setAttribute(key, value as AttributeValue);
  }

  get context(): Context {
    this.#context ??= trace.setSpan(new Overlay(this.#parent as Context, INHERITED, this.#inherited), this.otel);
    this.#parent = undefined;
    return this.#context;
  }

  get capturing(): boolean {
    return this.recording && this.layout.telemetry.capturesContent;
  }

  within<Result>(work: (span: this) => Result): Result {
    return runIn(this.context, this.recording, work, this);
  }

  follow<Item>(source: StreamSource<Item>): AsyncIterableIterator<Item> {
    // After an abort the consumer may never ask for another item.
    const signal = this.#options?.signal;
    this.#onAbort = () => this.end();
    signal?.addEventListener("abort", this.#onAbort);
    if (signal?.aborted) this.end();
    return follow(this, source);
  }

  set(fields: Values): void {
    if (this.recording) attempt(() => this.#takeFields(fields));
  }

  addEvent(name: PropertyKey, fields?: Values, time?: TimeInput): void {
    const { events, telemetry } = this.layout;
    const event = this.recording && events?.[name as string];
    if (event) attempt(() => addEventTo(this.otel, layoutOf(event, telemetry), fields, time, this));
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
      recordFailure(this.layout, this, error, { exception: !aborted, ...options });
    });
  }

  end(time?: TimeInput): void {
    if (!this.#options) return;
    const { signal } = this.#options;
    if (this.#onAbort) signal?.removeEventListener("abort", this.#onAbort);
    if (signal?.aborted) this.fail(signal.reason);
    if (this.recording) attempt(() => this.#finish());
    this.recording = false;
    // Whatever still holds this span must not hold its content too.
    this.#options = this.held = undefined;
    attempt(() => this.otel.end(time));
  }

  #finish(): void {
    for (const convert of this.layout.converters ?? []) convert(this);
    if (this.held || this.#overflow) writeHeld(this.layout, this, this.#overflow);
  }
}

/** Runs `work` in a span's context, and says so if that has no effect. */
export function runIn<Value, Result>(
  inside: Context,
  isRecording: boolean,
  work: (value: Value) => Result,
  value: Value,
): Result {
  return context.with(inside, () => {
    if (isRecording && !trace.getActiveSpan()) warnOnce("No context manager: traces will be flat.");
    return work(value);
  });
}

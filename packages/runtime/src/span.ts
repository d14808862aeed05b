import type { Attributes, AttributeValue, Context, Span, SpanContext, TimeInput } from "@opentelemetry/api";
import { api } from "./api.js";
import { admit, fromText } from "./content.js";
import { copyContent } from "./copy.js";
import { errorType, type FailOptions, isAbort, recordFailure } from "./failure.js";
import { follow } from "./follow.js";
import {
  ATTR_ERROR_TYPE,
  ATTR_SPANWRIGHT_CANCELLED,
  ATTR_SPANWRIGHT_CONVENTIONS,
  LATEST_GEN_AI,
} from "./generated/built-in.js";
import { emitLog, logsApi } from "./logs.js";
import { nameOf, type Slot, slotFor, spell, type Values } from "./plan.js";
import { attempt, warnOnce } from "./report.js";
import { SCOPE, type Scope, scopeOf } from "./scope.js";
import { type SpanPlan, tracerOf } from "./tracer.js";
import type { Source, SpanOptions } from "./types.js";

export type StartOptions = SpanOptions & { links?: Values };

const DEFAULT_ATTRIBUTE_LIMIT = 128;
/** The stamp, `error.type`, the marks of cancellation and cutting, and room for what is inherited. */
const UNDECLARED_ATTRIBUTES = 8;
const DEBUG_SEVERITY = 5;

function contextOf(parent: NonNullable<SpanOptions["parent"]>, active: Context): Context {
  if ("otel" in parent) return parent.context;
  if ("getValue" in parent) return parent;
  return api.trace.setSpanContext(active, (parent as Partial<Span>).spanContext?.() ?? (parent as SpanContext));
}

/** The `TypedSpan` behind every builder, and the scope of the spans below it. */
export class BuiltSpan implements Scope {
  declare otel: Span & { attributes?: Attributes };
  declare recording: boolean;
  declare errorType: string | undefined;
  declare custom: Attributes | undefined;
  declare readonly plan: SpanPlan;
  readonly inherited: Attributes = {};
  readonly #attributes: Attributes = {};
  readonly #options: StartOptions;
  readonly #parent: Context;
  #context: Context | undefined;
  #ended: boolean | undefined;
  /** Content and structured values, which are written when the span ends. */
  #held: Map<Slot | undefined, unknown> | undefined;
  /** Custom attributes that might have taken a declared one's place. They get what room is left at the end. */
  #overflow: Attributes | undefined;

  constructor(plan: SpanPlan, fields: Values, options: StartOptions) {
    const active = api.context.active();
    this.plan = plan;
    this.recording = false;
    this.#options = options;
    this.#parent = (options.parent && attempt(() => contextOf(options.parent as Context, active))) || active;
    attempt(() => tracerOf(plan) && this.#start(fields, active));
    // Like the API's own span when nothing records, this one passes on its parent's ids.
    this.otel ??= api.trace.wrapSpanContext(
      (!options.root && api.trace.getSpanContext(this.#parent)) || api.INVALID_SPAN_CONTEXT,
    );
  }

  #start(fields: Values, active: Context): void {
    const { plan } = this;
    const options = this.#options;
    const above = scopeOf(this.#parent);
    const inherited = options.root || options.inherit === false ? undefined : above?.inherited;
    this.custom = (scopeOf(active) ?? above)?.custom;
    this.put(ATTR_SPANWRIGHT_CONVENTIONS, plan.stamp);

    // Each of these overrides the ones before it.
    this.#takeCustom({ ...plan.telemetry.options.spanAttributes, ...this.custom, ...options.attributes });
    for (const key in inherited) {
      const slot = slotFor(plan, key);
      if (slot.inherit === "own") continue;
      this.inherited[key] = inherited[key];
      this.#take(inherited[key], slot);
    }
    for (const key in plan.fixed) this.#take(plan.fixed[key], slotFor(plan, key));
    for (const field in fields) this.#take(fields[field], plan.byField.get(field));

    this.otel = plan.tracer?.startSpan(
      options.name ?? nameOf(plan, this.#attributes),
      {
        kind: options.kind ?? plan.kind,
        attributes: this.#attributes,
        links: options.links && plan.links?.(options.links),
        root: options.root,
        startTime: options.startTime,
      },
      this.#parent,
    ) as Span;
    this.recording = this.otel.isRecording();
    if (!this.recording) return;
    this.#held?.forEach(this.#take, this);
    if (!plan.checked && this.within(() => api.context.active() !== this.context)) {
      warnOnce("No context manager is set, so traces will be flat. Start the SDK with NodeSDK.");
    }
    plan.checked = true;
  }

  #takeCustom(custom: Attributes): void {
    const { plan } = this;
    let room = (plan.tracer?._spanLimits?.attributeCountLimit ?? DEFAULT_ATTRIBUTE_LIMIT) - plan.byKey.size;
    for (const key in custom) {
      if (plan.byKey.has(key) || room-- > UNDECLARED_ATTRIBUTES) {
        this.#take(custom[key], slotFor(plan, key));
      } else {
        this.#overflow ??= {};
        this.#overflow[key] = custom[key];
      }
    }
  }

  #take(value: unknown, slot: Slot | undefined): void {
    if (!slot || value == null || (slot.content && !this.plan.telemetry.capturesContent)) return;
    if (slot.content || slot.json) {
      // Before the start, it is not known whether the copy will be needed.
      this.#held ??= new Map();
      this.#held.set(slot, this.recording ? copyContent(value) : value);
    } else if (slot.template) {
      for (const name in value) this.put(`${slot.key}.${name}`, (value as Values)[name]);
    } else {
      this.put(slot.key, slot.values || slot.cast ? spell(slot, value) : value);
      if (slot.inherit) this.inherited[slot.newestKey as string] = value as AttributeValue;
    }
  }

  /** Writes an attribute exactly as it is given. */
  put(key: string, value: unknown): void {
    this.#attributes[key] = value as AttributeValue;
    if (this.recording) this.otel.setAttribute(key, value as AttributeValue);
  }

  get capturing(): boolean {
    return this.recording && this.plan.telemetry.capturesContent;
  }

  get context(): Context {
    this.#context ??= api.trace.setSpan(
      this.plan.tracer ? this.#parent.setValue(SCOPE, this) : this.#parent,
      this.otel,
    );
    return this.#context;
  }

  within<Result>(work: () => Result): Result {
    return api.context.with(this.context, work);
  }

  follow<Item>(source: Source<Item>): AsyncIterableIterator<Item> {
    return follow(this, source, this.#options.signal);
  }

  get(field: string): unknown {
    const slot = this.plan.byField.get(field);
    return this.#held?.get(slot) ?? this.#attributes[slot?.key as string];
  }

  set(fields: Values): void {
    if (!this.recording) return;
    attempt(() => {
      const name = nameOf(this.plan, this.#attributes);
      for (const field in fields) this.#take(fields[field], this.plan.byField.get(field));
      const newName = nameOf(this.plan, this.#attributes);
      if (newName !== name) this.otel.updateName(this.#options.name ?? newName);
    });
  }

  addEvent(name: PropertyKey, fields?: Values, time?: TimeInput): void {
    if (this.recording) attempt(() => this.plan.events?.(this, name as string, fields, time));
  }

  cancel(): void {
    this.put(ATTR_SPANWRIGHT_CANCELLED, true);
  }

  fail(error: unknown, options?: FailOptions): void {
    if (this.#ended || this.errorType) return;
    const type = options?.type ?? (this.#attributes[ATTR_ERROR_TYPE] as string | undefined) ?? errorType(error);
    this.errorType = type;
    if (!this.recording) return;
    attempt(() => {
      const aborted = this.#options.signal?.aborted || isAbort(error);
      if (aborted) this.cancel();
      this.put(ATTR_ERROR_TYPE, type);
      recordFailure(this, error, { ...options, type, exception: options?.exception ?? !aborted });
    });
  }

  end(time?: TimeInput): void {
    if (this.#ended) return;
    const { signal } = this.#options;
    if (signal?.aborted) this.fail(signal.reason);
    if (this.recording) attempt(() => this.#finish());
    this.#ended = true;
    this.recording = false;
    // Whatever still holds this span's context must not hold its content too.
    this.#held = undefined;
    attempt(() => this.otel.end(time));
  }

  #finish(): void {
    const { plan, otel } = this;
    const { contentOnSpans, contentInEvents, semconv } = plan.telemetry;
    for (const convert of plan.converters ?? []) convert(this);
    this.#held?.forEach((copy, held) => {
      const slot = held as Slot;
      const [text, value] = admit(plan, slot, copy, this);
      if (text === undefined) return;
      const structure = () => (slot.json ? fromText(value) : value) as AttributeValue;
      if (contentInEvents) this.#attributes[slot.key] = structure();
      if (slot.content && !contentOnSpans) return;
      // An SDK that cannot hold a structure drops it without telling the caller.
      if (!slot.json || (semconv === LATEST_GEN_AI && logsApi())) otel.setAttribute(slot.key, structure());
      if (slot.json && !otel.attributes?.[slot.key]) otel.setAttribute(slot.key, text);
    });
    if (this.#overflow) otel.setAttributes(this.#overflow);
    if (contentInEvents && plan.details) {
      emitLog(plan, {
        eventName: plan.details,
        severityNumber: DEBUG_SEVERITY,
        attributes: this.#attributes,
        context: this.context,
      });
    }
  }
}

import {
  type Attributes,
  type AttributeValue,
  type Context,
  context,
  INVALID_SPAN_CONTEXT,
  type Span,
  type TimeInput,
  trace,
} from "@opentelemetry/api";
import { copyContent } from "./content/copy.js";
import { attributesOf } from "./content/gate.js";
import { emitDetails, writeHeld } from "./content/span.js";
import { errorType, type FailOptions, isAbort, recordFailure } from "./failure.js";
import { follow } from "./follow.js";
import { ATTR_ERROR_TYPE, ATTR_SPANWRIGHT_CANCELLED, ATTR_SPANWRIGHT_CONVENTIONS } from "./generated/built-in.js";
import { createPlan, nameOf, type Slot, slotFor, type Values, write } from "./plan.js";
import { type Links, linksOf, parentContext } from "./relations.js";
import { report } from "./report.js";
import { SCOPE, type Scope, scopeOf } from "./scope.js";
import { checkContextManager, type SpanPlan, tracerOf } from "./tracer.js";
import type { Source, SpanOptions } from "./types.js";

export type StartOptions = SpanOptions & { links?: Links };

const DEFAULT_ATTRIBUTE_LIMIT = 128;
/** The stamp, `error.type`, and the marks of cancellation and cutting. */
const OWN_ATTRIBUTES = 4;

/** The `TypedSpan` behind every builder. */
export class BuiltSpan {
  otel!: Span;
  recording = false;
  errorType: string | undefined;
  readonly #plan: SpanPlan;
  readonly #options: StartOptions;
  #parent: Context;
  #context: Context | undefined;
  #scope: Scope | undefined;
  #ended = false;
  #name = "";
  /** As written so far, but for content and custom attributes that had to wait. */
  #attributes!: Attributes;
  /** Content and structured values, which are written when the span ends. */
  #held: Map<Slot, unknown> | undefined;
  /** Custom attributes that might have taken a declared one's place. They get what room is left at the end. */
  #overflow: Attributes | undefined;

  constructor(plan: SpanPlan, fields: Values, options: StartOptions) {
    const active = context.active();
    this.#plan = plan;
    this.#options = options;
    this.#parent = active;
    try {
      this.#parent = parentContext(options.parent, active);
      if (tracerOf(plan)) this.#start(fields, active);
    } catch (error) {
      report(error);
    }
    // Like the API's own span when nothing records, this one passes on its parent's ids.
    this.otel ??= trace.wrapSpanContext((!options.root && trace.getSpanContext(this.#parent)) || INVALID_SPAN_CONTEXT);
  }

  #start(fields: Values, active: Context): void {
    const plan = this.#plan;
    const options = this.#options;
    const above = scopeOf(this.#parent);
    const custom = (scopeOf(active) ?? above)?.custom;
    const inherited = options.root || options.inherit === false ? undefined : above?.inherited;
    const attributes = { ...plan.fixed };
    this.#attributes = attributes;
    this.#scope = { custom, inherited };

    for (const key in inherited) {
      const slot = slotFor(plan, key);
      if (slot.inherit === "own") this.#handDown(key, undefined);
      else if (inherited[key] !== undefined && !slot.gated) write(attributes, slot, inherited[key]);
    }
    this.#take(fields, attributes);
    attributes[ATTR_SPANWRIGHT_CONVENTIONS] = plan.stamp;
    const { spanAttributes } = plan.telemetry.options;
    if (spanAttributes || custom || options.attributes) {
      this.#takeCustom({ ...spanAttributes, ...custom, ...options.attributes });
    }

    const kind = options.kind ?? plan.kind;
    this.#name = options.name ?? nameOf(plan, attributes);
    this.otel = plan.tracer?.startSpan(
      this.#name,
      {
        kind: plan.kinds.includes(kind) ? kind : plan.kinds[0],
        attributes,
        links: options.links && linksOf(plan.definition, options.links),
        root: options.root,
        startTime: options.startTime,
      },
      this.#parent,
    ) as Span;
    this.recording = this.otel.isRecording();
    if (!this.recording) return;
    if (!plan.contextChecked) checkContextManager(plan);
    if (this.#held) for (const [slot, value] of this.#held) this.#held.set(slot, copyContent(value));
  }

  #take(fields: Values, attributes: Attributes): void {
    for (const field in fields) {
      const slot = this.#plan.byField.get(field);
      if (slot) this.#takeValue(slot, fields[field], attributes);
    }
  }

  #takeValue(slot: Slot, value: unknown, attributes: Attributes): void {
    if (value == null) return;
    if (!slot.gated) {
      write(attributes, slot, value);
      if (slot.inherit) this.#handDown(slot.newestKey, value as AttributeValue);
    } else if (!slot.content || this.#plan.telemetry.capturesContent) {
      // Before the start it is not yet known whether the copy is needed.
      this.#held ??= new Map();
      this.#held.set(slot, this.recording ? copyContent(value) : value);
    }
  }

  #handDown(key: string, value: AttributeValue | undefined): void {
    const scope = this.#scope;
    if (!scope || scope.inherited?.[key] === value) return;
    scope.inherited = { ...scope.inherited };
    scope.inherited[key] = value;
  }

  #takeCustom(custom: Attributes): void {
    const plan = this.#plan;
    const limit = plan.tracer?._spanLimits?.attributeCountLimit ?? DEFAULT_ATTRIBUTE_LIMIT;
    let room = limit - plan.byKey.size - OWN_ATTRIBUTES;
    for (const key in custom) {
      const slot = slotFor(plan, key);
      if (Object.hasOwn(this.#attributes, slot.key) || this.#held?.has(slot)) continue;
      const hasRoom = plan.byKey.has(key) || room-- > 0;
      if (!hasRoom) this.#overflow ??= {};
      this.#takeValue(slot, custom[key], hasRoom ? this.#attributes : (this.#overflow as Attributes));
    }
  }

  get capturing(): boolean {
    return this.recording && this.#plan.telemetry.capturesContent;
  }

  get context(): Context {
    this.#context ??= trace.setSpan(this.#scope ? this.#parent.setValue(SCOPE, this.#scope) : this.#parent, this.otel);
    return this.#context;
  }

  within<Result>(work: () => Result): Result {
    return context.with(this.context, work);
  }

  follow<Item>(source: Source<Item>): AsyncIterableIterator<Item> {
    return follow(this, source, this.#options.signal);
  }

  set(fields: Values): void {
    if (!this.recording) return;
    try {
      const attributes: Attributes = {};
      this.#take(fields, attributes);
      this.#write(attributes);
      const name = this.#options.name ?? nameOf(this.#plan, this.#attributes);
      if (name !== this.#name) this.otel.updateName(name);
      this.#name = name;
    } catch (error) {
      report(error);
    }
  }

  #write(attributes: Attributes): void {
    for (const key in attributes) {
      this.#attributes[key] = attributes[key];
      this.otel.setAttribute(key, attributes[key] as AttributeValue);
    }
  }

  addEvent(name: string, fields?: Values, time?: TimeInput): void {
    if (!this.recording) return;
    try {
      const { events, definition, telemetry } = this.#plan;
      const plan = events.get(name) ?? createPlan(telemetry, definition.events?.[name] as typeof definition);
      events.set(name, plan);
      const attributes = attributesOf(plan, fields, telemetry.contentOnSpans, this.otel);
      this.otel.addEvent(nameOf(plan, attributes), attributes, time);
    } catch (error) {
      report(error);
    }
  }

  cancel(): void {
    if (this.recording) this.otel.setAttribute(ATTR_SPANWRIGHT_CANCELLED, true);
  }

  fail(error: unknown, options?: FailOptions): void {
    if (this.#ended || this.errorType) return;
    const type = options?.type ?? (this.#attributes?.[ATTR_ERROR_TYPE] as string | undefined) ?? errorType(error);
    this.errorType = type;
    if (!this.recording) return;
    try {
      const aborted = this.#options.signal?.aborted || isAbort(error);
      if (aborted) this.cancel();
      this.#write({ [ATTR_ERROR_TYPE]: type });
      recordFailure(this.#plan, this.otel, error, { exception: !aborted, ...options, type });
    } catch (error) {
      report(error);
    }
  }

  end(time?: TimeInput): void {
    if (this.#ended) return;
    const { signal } = this.#options;
    if (signal?.aborted) this.fail(signal.reason);
    try {
      try {
        if (this.recording) this.#finish();
      } finally {
        this.#ended = true;
        this.recording = false;
        this.otel.end(time);
      }
    } catch (error) {
      report(error);
    }
  }

  #finish(): void {
    const plan = this.#plan;
    for (const convert of plan.definition.converters ?? []) {
      convert({
        get: (key) => this.#held?.get(slotFor(plan, key)) ?? this.#attributes[slotFor(plan, key).key],
        set: (key, value) => this.set({ [slotFor(plan, key).field as string]: value }),
        span: this,
      });
    }
    const details = this.#held ? writeHeld(plan, this.otel, this.#held, this.#attributes) : this.#attributes;
    this.#held = undefined;
    if (this.#overflow) this.otel.setAttributes(this.#overflow);
    if (plan.telemetry.contentInEvents) emitDetails(plan, details, this.context);
  }
}

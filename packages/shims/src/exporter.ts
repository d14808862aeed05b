import * as api from "@opentelemetry/api";
import { printable, refuseUnknownOptions } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Conventions, parseSelection, STAMP } from "#model";
import { type Attributes, fromSdkSpan, hrTimeOf, type SdkSpan, type SpanRecord } from "#records/core";
import { type ContentFilter, type ContentPlace, createContentFilter } from "./content.js";
import { type Converter, createConverter } from "./convert.js";
import { createDestinations, createScopeCopier, parseTarget } from "./destination.js";
import { createDetector, type Detector } from "./detect.js";

/** API 1.10 brought both the logs API and structured attributes, and its SDK's exporters send them. */
const SDK_HOLDS_STRUCTURES = "logs" in api;

/** Keys may hold ids, and then there would be no end of warnings. */
const MAX_WARNINGS = 200;

export interface ShimExporterOptions {
  /** The versions to write, such as `1.41`, `ag2-python` or `1.41,acme@2.0.0`. */
  to: string;
  /** The versions that the spans are in, for when they cannot be told from the spans. */
  from?: string;
  /** Writes each old key beside the new one. */
  keepOld?: boolean;
  /** Removes prompts, answers, arguments, results, error text, and any text that is not declared to be safe. */
  stripContent?: boolean;
  /** Keys whose text `stripContent` leaves, such as `acme.*`. */
  keepText?: readonly string[];
  /** The `conventions` that were generated from your own registry. */
  conventions?: Conventions;
}

/** The SDK's `SpanExporter`, spelt out so that this package needs no SDK. */
export interface SpanExporterLike<Span, Result> {
  export(spans: Span[], done: (result: Result) => void): void;
  shutdown(): Promise<void>;
  forceFlush?(): Promise<void>;
}

/** Hands another exporter any library's spans in one version. The spans that other exporters see are not changed. */
export class ShimExporter<Span extends SdkSpan, Result> implements SpanExporterLike<Span, Result> {
  readonly #exporter: SpanExporterLike<Span, Result>;
  readonly #detect: Detector;
  readonly #convert: Converter;
  readonly #destinationOf: ReturnType<typeof createDestinations>;
  readonly #content: ContentFilter | undefined;
  readonly #scopeWith = createScopeCopier<SdkSpan["instrumentationScope"]>("schemaUrl");
  readonly #resources = new WeakMap<object, SdkSpan["resource"]>();
  readonly #scopes = new WeakMap<object, SdkSpan["instrumentationScope"]>();
  readonly #warnedKeys = new Set<string>();

  /** Throws if an option or a version is unknown, or a version cannot be written. */
  constructor(exporter: SpanExporterLike<Span, Result>, options: ShimExporterOptions) {
    refuseUnknownOptions(options, {
      to: true,
      from: true,
      keepOld: true,
      stripContent: true,
      keepText: true,
      conventions: true,
    });
    const { conventions = builtIn, from, keepOld, stripContent, keepText } = options;
    const to = parseTarget(conventions, options.to);
    this.#exporter = exporter;
    this.#detect = createDetector(conventions, from === undefined ? undefined : parseSelection(conventions, from));
    this.#convert = createConverter(conventions, { to, keepOld, structured: SDK_HOLDS_STRUCTURES });
    this.#destinationOf = createDestinations(conventions, to);
    this.#content = stripContent ? createContentFilter(conventions, { keepText }) : undefined;
  }

  export(spans: Span[], done: (result: Result) => void): void {
    this.#exporter.export(
      spans.flatMap((span) => this.#shimSafely(span)),
      done,
    );
  }

  shutdown(): Promise<void> {
    return this.#exporter.shutdown();
  }

  async forceFlush(): Promise<void> {
    await this.#exporter.forceFlush?.();
  }

  #shimSafely(span: Span): Span | [] {
    try {
      return this.#shim(span);
    } catch (error) {
      // Passing the span on would leak what had to be removed.
      api.diag.error(
        `spanwright: a span could not be converted, and is ${this.#content ? "dropped" : "sent as it is"}`,
        error,
      );
      return this.#content ? [] : span;
    }
  }

  #shim(span: Span): Span {
    const original = fromSdkSpan(span);
    const source = this.#detect(original);
    let record = original;
    let schemaUrl: string | undefined;
    if (source && !source.unreadable) {
      const destination = this.#destinationOf(source);
      record = this.#convert(original, source);
      schemaUrl = destination.schemaUrl(record);
      const { stamp } = destination;
      if (record.attributes[STAMP] !== stamp)
        record = { ...record, attributes: { ...record.attributes, [STAMP]: stamp } };
    }
    record = this.#content?.strip(record, this.#warnOfUndeclared) ?? record;
    let scope = this.#strippedScope(span.instrumentationScope);
    if (schemaUrl) scope = this.#scopeWith(scope, schemaUrl);
    if (record === original && scope === span.instrumentationScope) return span;
    const resource = record.resource === original.resource ? span.resource : this.#resourceOf(span, record);
    return { ...withRecord(span, record, original), instrumentationScope: scope, resource };
  }

  #resourceOf({ resource }: Span, { resource: attributes = {} }: SpanRecord): SdkSpan["resource"] {
    const converted =
      this.#resources.get(attributes) ??
      Object.create(resource, {
        attributes: { value: attributes },
        getRawAttributes: { value: () => Object.entries(attributes) },
      });
    this.#resources.set(attributes, converted);
    return converted;
  }

  /** Exporters send a scope's attributes, though the SDK's own tracers set none. */
  #strippedScope(
    scope: SdkSpan["instrumentationScope"] & { attributes?: Attributes },
  ): SdkSpan["instrumentationScope"] {
    if (!this.#content || !scope.attributes) return scope;
    const attributes = this.#content.stripAttributes(scope.attributes, { in: "scope" }, this.#warnOfUndeclared);
    const stripped = this.#scopes.get(scope) ?? { ...scope, attributes };
    this.#scopes.set(scope, stripped);
    return stripped;
  }

  /** Nobody would miss a prompt, but a dashboard may need this key. Few applications listen to `diag`. */
  readonly #warnOfUndeclared = ({ key, reason }: ContentPlace): void => {
    if (reason !== "undeclared" || this.#warnedKeys.has(key) || this.#warnedKeys.size === MAX_WARNINGS) return;
    this.#warnedKeys.add(key);
    const last = this.#warnedKeys.size === MAX_WARNINGS ? " No more keys will be named." : "";
    const advice = `If it is safe, add it to keepText.${last}`;
    console.warn(`spanwright: stripContent removes "${printable(key)}", whose text nothing declares. ${advice}`);
  };
}

/** A copy of the span with the record's values. It is a plain object, as some exporters copy spans field by field. */
function withRecord<Span extends SdkSpan>(span: Span, record: SpanRecord, original: SpanRecord): Span {
  const { duration, ended } = span as Span & { duration?: unknown; ended?: boolean };
  const { status, status_message: message } = record;
  const parent = span.parentSpanContext;
  const stateChanged = record.trace_state !== original.trace_state;
  const events = record.events.map(({ name, at, attributes, dropped_attributes_count = 0 }) => ({
    name,
    time: hrTimeOf(at) ?? span.endTime,
    attributes,
    droppedAttributesCount: dropped_attributes_count,
  }));
  const copy: Omit<SdkSpan, "resource" | "instrumentationScope"> = {
    name: record.name,
    kind: record.kind === "UNSPECIFIED" ? span.kind : api.SpanKind[record.kind],
    spanContext: () => withTraceState(span.spanContext(), record.trace_state),
    // A span takes its parent's state, so what was removed from the one must go from the other.
    parentSpanContext: parent && stateChanged ? withTraceState(parent, record.trace_state) : parent,
    startTime: span.startTime,
    endTime: span.endTime,
    status: { code: api.SpanStatusCode[status], ...(message !== null && { message }) },
    attributes: record.attributes,
    events: record.events === original.events ? span.events : events,
    links: span.links.map((link, index) => ({
      ...link,
      context: withTraceState(link.context, record.links[index]?.trace_state),
      attributes: link.attributes && record.links[index]?.attributes,
    })),
    droppedAttributesCount: span.droppedAttributesCount,
    droppedEventsCount: span.droppedEventsCount,
    droppedLinksCount: span.droppedLinksCount,
  };
  return { ...copy, duration, ended } as unknown as Span;
}

function withTraceState(context: ReturnType<SdkSpan["spanContext"]>, state: string | undefined): typeof context {
  if ((context.traceState?.serialize() || undefined) === state) return context;
  return { ...context, traceState: state === undefined ? undefined : api.createTraceState(state) };
}

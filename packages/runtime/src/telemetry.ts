import type { Attributes, Context, MeterProvider, TracerProvider } from "@opentelemetry/api";
import type { Writable } from "./definitions.js";
import { GEN_AI_VERSIONS, LATEST_GEN_AI } from "./generated/built-in.js";
import { knownOptions, type OptionNames } from "./options.js";
import type { AnyShape, TypedSpan } from "./typed-span.js";

/** The part of OpenTelemetry's logs API that is used here. Its records' types differ from release to release. */
export interface LoggerProvider {
  getLogger(name: string, version?: string, options?: { schemaUrl?: string }): { emit(record: never): void };
}

export interface LogEvent {
  eventName: string;
  severityNumber?: number;
  attributes: Record<string, unknown>;
  body?: unknown;
  context?: Context;
}

/** How much a span holds. The API cannot tell, and a span past a limit loses what comes last. */
interface SpanLimits {
  attributeCountLimit: number;
  eventCountLimit: number;
}

const DEFAULT_COUNT_LIMIT = 128;

export type CaptureMode = "NO_CONTENT" | "SPAN_ONLY" | "EVENT_ONLY" | "SPAN_AND_EVENT";

/**
 * Takes a copy of some content and returns, synchronously, what to write in its place. `undefined`, a promise or a
 * throw writes nothing. `field` is the attribute's name in builders, which an error's text lacks.
 */
export type ContentHook = (
  value: unknown,
  attribute: { readonly key: string; readonly field?: string },
  span?: TypedSpan<AnyShape>,
) => unknown;

export interface TelemetryOptions {
  /** Each provider defaults to the global one, even if that is registered later. */
  tracerProvider?: TracerProvider;
  meterProvider?: MeterProvider;
  loggerProvider?: LoggerProvider;
  /** The versions to write: `1.36`, `1.41`, `0.1.0` or `ag2-python`, and any of your own, as in `1.41,acme@1.0.0`. */
  semconv?: string;
  /** The `conventions` export of the code generated from your own registry. */
  conventions?: Writable;
  /** Added to every span. */
  spanAttributes?: Attributes;
  /** The SDK's own, where you set them in code and not through its environment variables. */
  spanLimits?: Partial<SpanLimits>;
  /** Whether prompts, results and error text are written, and where. `true` is `SPAN_ONLY`. */
  captureContent?: boolean | CaptureMode | Lowercase<CaptureMode>;
  /** The most that one content value takes, in UTF-8. The default is 64 KiB. */
  maxContentBytes?: number;
  /** Tighter limits in characters, by attribute key. */
  maxContentChars?: Record<string, number | undefined>;
  contentHook?: ContentHook;
}

export const TELEMETRY_OPTIONS: OptionNames<TelemetryOptions> = {
  tracerProvider: true,
  meterProvider: true,
  loggerProvider: true,
  semconv: true,
  conventions: true,
  spanAttributes: true,
  spanLimits: true,
  captureContent: true,
  maxContentBytes: true,
  maxContentChars: true,
  contentHook: true,
};

/** The settings that builders and recorders take. Make one and share it. */
export interface Telemetry {
  readonly options: TelemetryOptions;
  /** The GenAI version or dialect being written, such as `gen-ai@1.41` or `ag2-python`. */
  readonly semconv: string;
  /** The versions that were asked for. Other registries are written at their default. */
  readonly versions: readonly string[];
  readonly capturesContent: boolean;
  readonly contentOnSpans: boolean;
  readonly contentInEvents: boolean;
  readonly spanLimits: SpanLimits;
  /** Gives the log events that the version has in place of one. The middleware sets it, since that knows messages. */
  readonly reshapeLog?: (event: LogEvent) => LogEvent[];
  /** What each builder and recorder has worked out for these settings, by its definition. */
  readonly layouts: WeakMap<object, unknown>;
}

/** Throws if `semconv` names a version that builders cannot write. */
export function createTelemetry(options: TelemetryOptions = {}): Telemetry {
  knownOptions(options, TELEMETRY_OPTIONS);
  const env = globalThis.process?.env ?? {};
  const mode = `${
    options.captureContent ??
    (env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT || env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT)
  }`.trim();
  const contentOnSpans = /^(true|span_only|span_and_event)$/i.test(mode);
  const contentInEvents = /^(event_only|span_and_event)$/i.test(mode);

  const known = [...Object.keys(GEN_AI_VERSIONS), ...(options.conventions?.writable ?? [])];
  const versions = (`${options.semconv ?? ""}`.match(/[^,\s]+/g) ?? []).map((item) => {
    const label = item.replace(/^(?=\d)/, "gen-ai@");
    if (known.includes(label)) return label;
    throw Error(`semconv "${item}" is not one of ${known}`);
  });
  if (/\bgen_ai_latest_experimental\b/i.test(`${env.OTEL_SEMCONV_STABILITY_OPT_IN}`)) versions.push(LATEST_GEN_AI);
  const attributeLimit = env.OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT || env.OTEL_ATTRIBUTE_COUNT_LIMIT;
  const eventLimit = env.OTEL_SPAN_EVENT_COUNT_LIMIT;
  return {
    options,
    semconv: chooseVersion(GEN_AI_VERSIONS, versions),
    versions,
    capturesContent: contentOnSpans || contentInEvents,
    contentOnSpans,
    contentInEvents,
    spanLimits: {
      attributeCountLimit: options.spanLimits?.attributeCountLimit ?? (Number(attributeLimit) || DEFAULT_COUNT_LIMIT),
      eventCountLimit: options.spanLimits?.eventCountLimit ?? (Number(eventLimit) || DEFAULT_COUNT_LIMIT),
    },
    layouts: new WeakMap(),
  };
}

/** The first of a registry's versions that was asked for, or else its default. */
export function chooseVersion(writable: object, asked: readonly string[]): string {
  return asked.find((label) => label in writable) ?? (Object.keys(writable)[0] as string);
}

import type { Attributes, MeterProvider, Span, TracerProvider } from "@opentelemetry/api";
import type { Profile } from "./definitions.js";
import { LATEST_GEN_AI, registries } from "./generated/built-in.js";
import type { LoggerProvider } from "./logs.js";
import { chooseVersions, parseVersions } from "./versions.js";

export type CaptureMode = "NO_CONTENT" | "SPAN_ONLY" | "EVENT_ONLY" | "SPAN_AND_EVENT";

export interface ContentInfo {
  /** The attribute's key in the newest version. */
  key: string;
  span?: Span;
  /** Records where the content was put, if the conventions have a `_ref` attribute for it. */
  setRef?: (uri: string) => void;
}

/** Takes a copy of some content and returns what to write in its place. `undefined`, or a throw, writes nothing. */
export type ContentHook = (value: unknown, info: ContentInfo) => unknown;

export interface TelemetryOptions {
  /** Each provider defaults to the global one, even if that is registered later. */
  tracerProvider?: TracerProvider;
  meterProvider?: MeterProvider;
  loggerProvider?: LoggerProvider;
  /** The versions to write: `1.36`, `1.41`, `0.1.0` or `ag2-python`, and any of your own, as in `1.41,acme@1.0.0`. */
  semconv?: string;
  /** The `conventions` export of the code generated from your own registry. */
  conventions?: { profile: Profile };
  /** Added to every span. */
  spanAttributes?: Attributes;
  /** Whether prompts, results and error text are written, and where. `true` is `SPAN_ONLY`. */
  captureContent?: boolean | CaptureMode | Lowercase<CaptureMode>;
  /** The most that one content value takes, in UTF-8. The default is 64 KiB. */
  maxContentBytes?: number;
  /** Tighter limits in characters, by attribute key. */
  maxContentChars?: Record<string, number | undefined>;
  contentHook?: ContentHook;
}

/** The settings that builders and recorders take. Make one and share it: they keep their tables by it. */
export interface Telemetry {
  readonly options: TelemetryOptions;
  /** The GenAI version or dialect being written, such as `gen-ai@1.41` or `ag2-python`. */
  readonly semconv: string;
  /** The versions that were asked for. Other registries are written at their default. */
  readonly versions: readonly string[];
  readonly capturesContent: boolean;
  readonly contentOnSpans: boolean;
  readonly contentInEvents: boolean;
}

/** Throws if `semconv` names a version that builders cannot write. */
export function createTelemetry(options: TelemetryOptions = {}): Telemetry {
  const env = globalThis.process?.env ?? {};
  const mode = String(
    options.captureContent ??
      (env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT || env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT),
  ).trim();
  const contentOnSpans = /^(true|span_only|span_and_event)$/i.test(mode);
  const contentInEvents = /^(event_only|span_and_event)$/i.test(mode);

  const versions = parseVersions(options.semconv ?? "", [
    ...registries,
    ...(options.conventions?.profile?.registries ?? []),
  ]);
  if (/(^|,)\s*gen_ai_latest_experimental\s*(,|$)/i.test(env.OTEL_SEMCONV_STABILITY_OPT_IN ?? "")) {
    versions.push(LATEST_GEN_AI);
  }
  return {
    options,
    semconv: chooseVersions(registries, versions)[0] as string,
    versions,
    capturesContent: contentOnSpans || contentInEvents,
    contentOnSpans,
    contentInEvents,
  };
}

// The tables that generated code hands to the runtime. They describe the newest model, and under `versions` what
// differs in each other version, by its label: `gen-ai@1.36`, `ag2-python`.
import type { Attributes, SpanKind } from "@opentelemetry/api";

export type Scalar = string | number | boolean;

/** Values by their names in builders. */
export type Values = Readonly<Record<string, unknown>>;

export type Versioned<T> = T & { versions?: Record<string, Partial<T>> };

export interface FieldDefinition {
  key: string;
  /** Its name in builders, where that is not the key in camel case, less the signal's prefix. */
  field?: string;
  /** Values that are spelt differently on the wire. */
  values?: [newest: Scalar, written: Scalar][];
  /** `template`: the value is an object of the names below the key. Otherwise, the type that the version has for it. */
  as?: "template" | "string" | "number";
  /** Written only when content capture is on. */
  content?: boolean;
  /** Any JSON value. It is written as text where the SDK holds no structures, or with `text` the version. */
  json?: boolean | "text";
  /** `true`: handed down to the spans below. `own`: likewise, but never taken from the span above. */
  inherit?: true | "own";
}

/** A bare key is a field with nothing else to say. */
export type Field = string | Versioned<FieldDefinition>;

/** What holds for every signal generated from one registry and its dependencies. */
export interface Profile {
  /** By registry, the schema URL of each version and dialect that can be written. The first is the default. */
  registries: Record<string, Record<string, string>>;
  /** Attributes that need care even on a span that does not declare them. */
  attributes?: Field[];
  /** Regular expressions for the content keys that the built-in registries lack, under the names of all versions. */
  contentKeys?: string[];
}

/** What `createTelemetry` reads of the generated `conventions`. */
export interface Writable {
  profile: Profile;
  /** The labels of the versions that builders can write, beside GenAI's. */
  writable: string[];
}

export interface SignalDefinition {
  profile: Profile;
  /** The place in the profile of the registry whose schema URL it is written under, if that is not the first. */
  registry?: number;
  /** Templates over the newest keys. The first whose attributes are all present applies, or else the last as it is. */
  names: string[];
  /** What its fields' names leave out of their keys. */
  prefix: string;
  fields: Field[];
  fixed?: Record<string, Scalar>;
}

export interface EventDefinition extends SignalDefinition {
  severity?: number;
}

export interface MetricDefinition extends SignalDefinition {
  instrument: "Counter" | "UpDownCounter" | "Gauge" | "Histogram";
  unit: string;
  description: string;
  buckets?: number[];
  /** The version does not have it. */
  absent?: boolean;
}

export interface SpanDefinition extends SignalDefinition {
  kind: SpanKind;
  /** By the name that `addEvent` takes. */
  events?: Record<string, Versioned<EventDefinition>>;
  /** The attributes that each link carries, by its name. */
  links?: Record<string, Record<string, Scalar>>;
  /** The name of the log event that carries the span's content. */
  details?: string;
  /** The name of the log event for an exception that ends the span. */
  exception?: string;
  /** The parts of a change between versions that need code. They run as the span ends. */
  converters?: Converter[];
}

export type Converter = (span: EndingSpan) => void;

export interface Sink {
  /** Writes an attribute exactly as it is given. */
  put(key: string, value: unknown): void;
}

export interface EndingSpan extends Sink {
  /** As written so far. */
  readonly attributes: Readonly<Attributes>;
  /** Content and structured values, which are not written yet. */
  readonly held: Map<FieldDefinition, unknown> | undefined;
  fail(error: unknown, options: { type: string; exception: boolean }): void;
}

// The tables that generated code hands to the runtime. They describe the newest model, and under `versions` what
// differs in each other version, by its label: `gen-ai@1.36`, `ag2-python`.
// Whatever only some signals need is a function in their table, so that a bundle without them leaves it out.
import type { Attributes, Link, SpanKind, TimeInput } from "@opentelemetry/api";
import type { Values } from "./plan.js";
import type { BuiltSpan } from "./span.js";

export type Scalar = string | number | boolean;

export type Versioned<T> = T & { versions?: Record<string, Partial<T>> };

export type NameOf = (attributes: Attributes) => string;

export interface Sink {
  put(key: string, value: unknown): void;
}

export interface FieldDefinition {
  key: string;
  /** Its name in builders, where that is not the key in camel case, less the signal's prefix. */
  field?: string;
  /** Values that are spelt differently on the wire. */
  values?: [newest: Scalar, written: Scalar][];
  /** Takes over where the value does not simply go under the key. */
  write?: (sink: Sink, key: string, value: unknown) => void;
  /** Written only when content capture is on. */
  content?: boolean;
  /** Any JSON value, which is written as text where it cannot be structured. */
  json?: boolean;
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

export interface SignalDefinition {
  profile: Profile;
  /** The place in the profile of the registry whose schema URL it is written under, if that is not the first. */
  registry?: number;
  /** `keyOf` takes an attribute's newest key, and gives the one that it is written under. */
  name(keyOf: (key: string) => string): NameOf;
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
}

/** The part of a change between versions that needs code. It runs as the span ends. */
export type Converter = (span: BuiltSpan) => void;

export interface SpanDefinition extends SignalDefinition {
  kind: SpanKind;
  events?: (span: BuiltSpan, name: string, fields?: Values, time?: TimeInput) => void;
  links?: (targets?: Values) => Link[];
  /** The name of the log event that carries the span's content. */
  details?: string;
  converters?: Converter[];
}

// The tables that generated code hands to the runtime. They describe the newest model, and under `versions` what
// differs in each other version, by its label: `gen-ai@1.36`, `ag2-python`.

import type { TypedSpan } from "./types.js";

export type Scalar = string | number | boolean;
export type KindName = "internal" | "server" | "client" | "producer" | "consumer";

export type Versioned<T> = T & { versions?: Record<string, Partial<T>> };

export interface FieldDefinition {
  key: string;
  /** Values that are spelt differently on the wire. */
  values?: [newest: Scalar, written: Scalar][];
  /** The type that the version has, where the value can take it without loss. */
  cast?: "string" | "number";
  /** Written only when content capture is on. */
  content?: boolean;
  /** Any JSON value, which is written as text where it cannot be structured. */
  json?: boolean;
  /** The key is a prefix, and the value an object of names below it. */
  template?: boolean;
  /** `true`: handed down to the spans below. `own`: likewise, but never taken from the span above. */
  inherit?: true | "own";
}

/** A bare key is a field with nothing else to say. */
export type Field = string | Versioned<FieldDefinition>;

export interface RegistryVersions {
  name: string;
  default: string;
  /** The schema URL of each version and dialect that can be written. */
  writable: Record<string, string>;
}

/** What holds for every signal generated from one registry and its dependencies. */
export interface Profile {
  registries: RegistryVersions[];
  /** Attributes that need care even on a span that does not declare them. */
  attributes?: Field[];
}

/** A span's attributes by their newest keys, just before it ends. */
export interface EndingSpan {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  span: Pick<TypedSpan, "fail">;
}

/** The part of a change between versions that needs code. */
export type Converter = (span: EndingSpan) => void;

export interface SignalDefinition {
  profile: Profile;
  /** The registry whose schema URL it is written under, where that is not the first. */
  registry?: string;
  /** Templates, of which the last needs no attribute. */
  names: string[];
  fields: Record<string, Field>;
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

export interface SpanDefinition extends SignalDefinition {
  /** The kind to write, then any others that are legal. */
  kinds: KindName[];
  events?: Record<string, Versioned<EventDefinition>>;
  /** The attributes that each link carries. */
  links?: Record<string, Record<string, Scalar>>;
  /** The name of the log event that carries the span's content. */
  details?: string;
  converters?: Converter[];
}

/** A double with no fraction, kept apart from the integer of the same value so that rewriting a file preserves its type. */
export class WholeDouble {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  toJSON(): number {
    return this.value;
  }
}

/** `bigint` (past 2^53) and `WholeDouble` appear only where a file is read exactly. */
export type AttributeValue =
  | string
  | number
  | boolean
  | null
  | bigint
  | WholeDouble
  | Uint8Array
  | AttributeValue[]
  | { [key: string]: AttributeValue };

export type Attributes = Record<string, AttributeValue>;

/** RFC 3339 in UTC, with up to nine digits of fraction. */
export type Timestamp = string;

export interface SpanEvent {
  at: Timestamp;
  attributes: Attributes;
  name: string;
  dropped_attributes_count?: number;
}

export interface SpanLink {
  attributes: Attributes;
  span_id: string;
  trace_id: string;
  trace_state?: string;
  flags?: number;
  dropped_attributes_count?: number;
}

export interface InstrumentationScope {
  name: string;
  version?: string;
  schema_url?: string;
  attributes?: Attributes;
  dropped_attributes_count?: number;
}

/** Both lists are in the order of OTLP's numbers. */
export const SPAN_KINDS = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"] as const;
export const STATUS_CODES = ["UNSET", "OK", "ERROR"] as const;

/** Who wrote a record. Records may share one resource or scope object, so never change those in place. */
export interface Origin {
  resource?: Attributes;
  resource_schema_url?: string;
  resource_dropped_attributes_count?: number;
  /** OTLP's entity references, as they were read. */
  resource_entity_refs?: AttributeValue[];
  scope?: InstrumentationScope;
}

/** One span from any format. It has the mirror's shape, so a mirror line is a record as soon as it is parsed. */
export interface SpanRecord extends Origin {
  attributes: Attributes;
  end: Timestamp;
  events: SpanEvent[];
  kind: (typeof SPAN_KINDS)[number];
  links: SpanLink[];
  name: string;
  parent_span_id: string | null;
  span_id: string;
  start: Timestamp;
  status: (typeof STATUS_CODES)[number];
  status_message: string | null;
  trace_id: string;

  // These, and the origin, are our additions to AG2's format.
  trace_state?: string;
  /** OTLP's span flags, which say whether the parent is remote. */
  flags?: number;
  dropped_attributes_count?: number;
  dropped_events_count?: number;
  dropped_links_count?: number;
}

/** Plain assignment would take the key `__proto__` for the prototype. */
export function setAttribute(attributes: Attributes, key: string, value: AttributeValue): void {
  if (key !== "__proto__") attributes[key] = value;
  else Object.defineProperty(attributes, key, { value, enumerable: true, writable: true, configurable: true });
}

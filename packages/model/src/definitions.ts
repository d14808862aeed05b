export type Stability = "development" | "alpha" | "beta" | "release_candidate" | "stable";
export type SpanKind = "internal" | "client" | "server" | "producer" | "consumer";
export type Level = "required" | "conditionally_required" | "recommended" | "opt_in";
export type Scalar = string | number | boolean;
export type ScalarType = "string" | "int" | "double" | "boolean";
export type ValueType = ScalarType | `${ScalarType}[]` | "any";
export type JsonSchema = Record<string, unknown>;

export interface Deprecation {
  reason: "renamed" | "obsoleted" | "uncategorized" | "unspecified";
  renamedTo?: string;
  note?: string;
}

export interface Documented {
  brief: string;
  note?: string;
  stability: Stability;
  deprecated?: Deprecation;
}

export interface Entry extends Documented {
  /** An attribute's key, a span's or entity's type, an event's or metric's name. */
  id: string;
  /** The name of the registry that defines it. */
  registry: string;
}

export interface EnumMember extends Documented {
  id: string;
  value: Scalar;
}

export interface Attribute extends Entry {
  type: ValueType;
  /** The id is a prefix, and any `<id>.<name>` is a key of this type. */
  template?: boolean;
  /** Known values. Others are legal too, unless it is `closed`. */
  members?: EnumMember[];
  closed?: boolean;
  /** A release file has it from a dependency that is not loaded, so it says nothing of that release's span types. */
  borrowed?: boolean;
  /** Its name in builders, unless it clashes with another on the same signal. */
  field: string;
  examples?: unknown[];
  /** Written only when content capture is on. */
  content?: boolean;
  /** Handed down to the spans below. */
  inherit?: boolean;
  minimum?: number;
  maximum?: number;
  /** A regular expression that text must match, as in JSON Schema. */
  pattern?: string;
  /** The key of an attribute on the same span that this one may not exceed. */
  atMost?: string;
  jsonSchema?: JsonSchema;
}

/** A test that a program can run on one span. Every part that is given must hold. */
export interface Condition {
  /** Each key has one of these values. */
  attributes?: Record<string, Scalar[]>;
  present?: string[];
  absent?: string[];
  kinds?: SpanKind[];
  status?: "error";
}

export interface Requirement {
  level: Level;
  /** The condition in prose. */
  condition?: string;
  /** When a conditionally required attribute must be present. */
  when?: Condition;
}

export interface AttributeUse extends Requirement {
  key: string;
  samplingRelevant?: boolean;
  /** On an entity: it is required, and yet no part of the identity. */
  descriptive?: true;
  /** The attribute describes this span's own subject, so a value handed down from above is not taken. */
  inherit?: false;
  /** What the attribute means on this signal, where that differs from its definition. */
  brief?: string;
  /** On this signal, whatever the attribute is elsewhere. */
  deprecated?: Deprecation;
}

/** An attribute's definition, in the words that it has on one signal. */
export function asUsed(attribute: Attribute, use: AttributeUse | undefined): Attribute {
  const { brief = attribute.brief, deprecated = attribute.deprecated } = use ?? {};
  return { ...attribute, brief, deprecated };
}

export interface Signal extends Entry {
  /** Its own, its groups', those of the signal that it refines, and amendments. */
  attributes: AttributeUse[];
  /** The id of the signal of the same sort that it specialises. */
  refines?: string;
}

export interface LinkUse {
  name: string;
  brief?: string;
  /** Span types that it may point at, refinements included. Empty means any span. */
  targets: string[];
  level: Level;
  /** Attributes written on the link, which tell it from the span's other links. */
  attributes: Record<string, Scalar>;
  /** Keys whose value must be the same on both spans. */
  agreesOn?: string[];
}

export interface Builder {
  name: string;
  brief?: string;
  /** Attribute values that it writes without being asked. */
  fixed: Record<string, Scalar>;
}

/** The parts that a span can play in a run. `docs/registry.md` explains each. */
export const ROLES = [
  ...(["other", "turn", "workflow", "model_call", "embedding", "tool", "remote"] as const),
  ...(["usage", "usage_copy", "roll_up"] as const),
  ...(["envelope", "channel", "task", "lifetime", "hub_event"] as const),
] as const;
export type Role = (typeof ROLES)[number];

export interface SpanType extends Signal {
  /** The kind that builders write, then any others that are legal. */
  kinds: [SpanKind, ...SpanKind[]];
  /** Templates such as `chat {gen_ai.request.model}`. The first whose attributes are all present applies. */
  names: string[];
  /** How a span of this type is recognised; a refinement's includes its base's. Without it `names` decide, or else its keys. */
  match?: Condition;
  /** Values that its prose fixes, where it has neither a `match` nor `names`. */
  statedValues?: Record<string, string>;
  /** Span types, refinements included, or `root`. Absent means any. */
  parents?: string[];
  /** Span types, refinements included, that cannot be the nearest above it. */
  neverUnder?: string[];
  role?: Role;
  /** Exceptions to `role`. The first that holds applies. */
  roleWhen?: { role: Role; when: Condition }[];
  links: LinkUse[];
  /** Ids of the events that it may carry. */
  events: string[];
  builders: Builder[];
}

export interface EventType extends Signal {
  /** The name on the wire where it is not the id, such as `expectation.{ag2.expectation.name}`. */
  name?: string;
  /** An OpenTelemetry severity number, for log events. */
  severity?: number;
  /** The shape of a log event's body. */
  jsonSchema?: JsonSchema;
}

export interface Metric extends Signal {
  instrument: "counter" | "updowncounter" | "gauge" | "histogram";
  unit: string;
  buckets?: number[];
}

export type Entity = Signal;

/** Registries at one version each, fully resolved: plain JSON with no references left to follow, sorted by id. */
export interface Model {
  attributes: Attribute[];
  spans: SpanType[];
  events: EventType[];
  metrics: Metric[];
  entities: Entity[];
}

export type Section = keyof Model;
export type SignalSection = Exclude<Section, "attributes">;

export const SIGNAL_SECTIONS: readonly SignalSection[] = ["spans", "events", "metrics", "entities"];
export const SECTIONS: readonly Section[] = ["attributes", ...SIGNAL_SECTIONS];

/** Whether a use on an entity is one of those that tell one such entity from another. */
export const identifies = ({ level, descriptive }: AttributeUse): boolean => level === "required" && !descriptive;

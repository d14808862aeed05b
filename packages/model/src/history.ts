import type { Condition, EnumMember, Model, Requirement, Scalar, Section, SignalSection } from "./definitions.js";
import type { Vocabulary } from "./vocabulary.js";

/** Some signals by id, with their refinements. */
export type Scope = Partial<Record<SignalSection, string[]>>;

/** One step from a version to the next. Ids are as they stand after the changes before it. */
export type Change = { note?: string } & (
  | { op: "add"; section: Section; ids: string[] }
  /** Where a removed attribute was used is told by `level` changes before this one. */
  | { op: "remove"; section: Section; definition: Model[Section][number] }
  /**
   * With `on`, only those signals switch from one attribute to the other, and both definitions are left alone.
   * With `downWhen`, the old name has a narrower meaning, and only spans that pass the test may take it.
   * With `alias`, all that is known is that the old name stands for the new one: it changes no definition, tells no
   * span's version, and is followed on a span of any.
   */
  | { op: "rename"; section: Section; from: string; to: string; on?: Scope; downWhen?: Condition; alias?: boolean }
  /** Old value to new value. Reversible unless two old values merge. */
  | { op: "map_values"; key: string; values: [from: Scalar, to: Scalar][] }
  | { op: "add_values"; key: string; values: Scalar[] }
  | { op: "remove_values"; key: string; members: EnumMember[] }
  /** `null` means that the signals do not have the attributes at all. */
  | { op: "level"; keys: string[]; on: Scope; from: Requirement | null; to: Requirement | null }
  /** Any other field of an entry, such as `type`, `kinds` or `names`. `null` means unset. */
  | { op: "edit"; section: Section; id: string; field: string; from: unknown; to: unknown }
  /** Any other reshaping, by the name of its converter. It leaves the model as it is. */
  | {
      op: "convert";
      converter: string;
      reversible: boolean;
      on?: Scope;
      when?: Condition;
      options?: Record<string, unknown>;
    }
);

export type ChangeOf<Op extends Change["op"]> = Extract<Change, { op: Op }>;

export interface Version {
  version: string;
  schemaUrl: string;
  /** It stands for the changes made since the last release. */
  unreleased?: boolean;
  /** Builders can write it, as they always can the newest. */
  writable?: boolean;
  /** From the version before. */
  changes: Change[];
}

/** A way in which a dialect is known to break its base version. It is reported as a note. */
export interface Deviation {
  /** The code of the rule that it would otherwise break. */
  rule: string;
  spans?: string[];
  /** A key, or `prefix.*` for all the keys below a prefix. */
  attribute?: string;
  when?: Condition;
  note: string;
}

/** Recognises a dialect's spans. Every part that is given must hold. */
export interface DialectMatch extends Condition {
  /** The instrumentation scope's name starts with this. */
  scope?: string;
}

/** What is in the text of some keys. In a key or an event's name, `*` stands for any text. */
export interface KeyLists {
  /** The lists hold only on what instrumentation scopes with these names write. */
  scopes?: string[];
  /** The lists hold only on events with these names. */
  events?: string[];
  /** Names, ids and settings. Stripping keeps them. */
  safe?: string[];
  /** May hold secrets or personal data, but any service writes them. They are stripped, and do not fail the gate. */
  sensitive?: string[];
  content?: string[];
  /** Keys that are content when their value matches a regular expression. */
  contentIf?: Record<string, string>;
  /** Keys that are undeclared, but for the values that match a regular expression. */
  safeIf?: Record<string, string>;
}

/** One emitter's departure from a version. */
export interface Dialect {
  name: string;
  brief: string;
  /** The version that `changes` lead to, as `registry@version`. */
  base: string;
  schemaUrl?: string;
  /** Spans can also be written in it, not only read from it. */
  writable?: boolean;
  /** Any one of them. */
  match: DialectMatch[];
  changes: Change[];
  deviations: Deviation[];
  /** Parents that the emitter never gives to these span types, or without `spans` to any. */
  neverUnder?: { spans?: string[]; parents: string[] }[];
  /** The emitter's own keys. They count on any span, since a converted span no longer shows its dialect. */
  keys?: KeyLists;
  /** How to make the emitter leave content out. */
  captureOff?: string;
  /** The starts of the instrumentation scopes whose turns may report all that their agent has spent so far. */
  runningTotals?: string[];
}

export interface Registry extends Vocabulary {
  name: string;
  description?: string;
  /** The namespaces that it owns, such as `gen_ai.`. */
  prefixes: string[];
  /** Oldest first, in the list's order and not semver's. Never empty: the last is what the definitions describe. */
  versions: Version[];
  /** What builders write unless told otherwise, where that is not the newest version. */
  defaultVersion?: string;
  dialects: Dialect[];
  /** Converters for the slips that any emitter makes, in the default version's keys. */
  repairs?: Change[];
  /** Keys that anyone may write, and that the registry need not define. */
  otherKeys?: KeyLists[];
  /** Keys whose definition does not make their text safe, since it is in a format that cannot mark content. */
  unvetted?: string[];
}

/** A registry with all that it builds on: what every command, emitter and shim works from. */
export interface Conventions {
  /** Dependencies first; the last is the one that was asked for. */
  registries: Registry[];
  /** The newest definitions of them all. */
  model: Model;
}

const FIELDS_ON_THE_WIRE = ["attributes.type", "spans.kinds", "spans.names", "events.name", "metrics.unit"];

/** Whether telemetry has to be rewritten to cross a change, as opposed to only being judged differently after it. */
export function rewritesData(change: Change): boolean {
  if (change.op === "edit") return FIELDS_ON_THE_WIRE.includes(`${change.section}.${change.field}`);
  if (change.op === "rename") return change.section !== "spans";
  return change.op === "map_values" || change.op === "convert";
}

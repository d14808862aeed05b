import { memoize } from "#common";
import {
  type Attribute,
  type Change,
  type Conventions,
  changesAfter,
  type Dialect,
  type EventType,
  findDialect,
  type Model,
  modelAt,
  type Section,
  type Signal,
  type SpanType,
  templateKeys,
} from "#model";
import { keyNames, renamings, type Source } from "#shims/core";

/** The conventions as one span is held to them: its versions' definitions, and what later versions added. */
export class Edition {
  readonly conventions: Conventions;
  readonly source: Source;
  readonly dialect: Dialect | undefined;
  /** What these versions define. */
  readonly attributes: Map<string, Attribute>;
  /** What only later versions define. It passes through a shim, so it is accepted here. */
  readonly laterAttributes: Map<string, Attribute>;
  /** With the span types and events of later versions. */
  readonly model: Model;
  readonly #prefixes: string[];
  readonly #renamedKeys: Set<string>;
  readonly #namesOf = memoize((key: string) => keyNames(this.conventions, key));

  constructor(conventions: Conventions, source: Source) {
    const { selection } = source;
    const own = modelAt({ ...conventions, model: withoutMetrics(conventions.model) }, selection);
    const later = changesAfter(conventions, selection);
    this.conventions = conventions;
    this.source = source;
    this.dialect = selection.dialect === undefined ? undefined : findDialect(conventions, selection.dialect);
    this.#prefixes = conventions.registries.flatMap(({ prefixes }) => prefixes);
    this.#renamedKeys = new Set(renamings(conventions).flatMap(({ from, to }) => [from, to]));
    this.attributes = byId(own.attributes);
    const everDefined = [...removedAttributes(later), ...conventions.model.attributes];
    this.laterAttributes = byId(everDefined.filter(({ id }) => !this.attributes.has(id)));
    const { spans, events } = conventions.model;
    this.model = {
      ...own,
      spans: [...own.spans, ...added(spans, own.spans, later, "spans").map((type) => this.#respellSpan(type))],
      events: [...own.events, ...added(events, own.events, later, "events").map((type) => this.#respell(type))],
    };
  }

  /** The span does not state its version, so it is judged by the one that fits its keys best. */
  get guessed(): boolean {
    return this.source.by === "keys";
  }

  isOurs(name: string): boolean {
    return this.#prefixes.some((prefix) => name.startsWith(prefix));
  }

  /** Every name that a key has in any version or dialect, the newest first. */
  namesOf(key: string): string[] {
    return this.#renamedKeys.has(key) ? this.#namesOf(key) : [key];
  }

  /** The name that a key of any version has in this one. */
  spell(key: string): string {
    return this.attributes.has(key) ? key : (this.namesOf(key).find((name) => this.attributes.has(name)) ?? key);
  }

  #respell<S extends SpanType | EventType>(signal: S): S {
    return { ...signal, attributes: signal.attributes.map((use) => ({ ...use, key: this.spell(use.key) })) };
  }

  #respellSpan(type: SpanType): SpanType {
    const respelt = (template: string) =>
      templateKeys(template).reduce((text, key) => text.replace(`{${key}}`, () => `{${this.spell(key)}}`), template);
    return { ...this.#respell(type), names: type.names.map(respelt) };
  }
}

/** A span file has none, and undoing their history would only slow the start. */
function withoutMetrics(model: Model): Model {
  return { ...model, metrics: [] };
}

function byId(attributes: Attribute[]): Map<string, Attribute> {
  return new Map(attributes.map((attribute) => [attribute.id, attribute]));
}

export function removedAttributes(changes: Change[]): Attribute[] {
  return changes.flatMap((change) =>
    change.op === "remove" && change.section === "attributes" ? [change.definition as Attribute] : [],
  );
}

function added<S extends Signal>(newest: S[], own: S[], later: Change[], section: Section): S[] {
  const ids = later.flatMap((change) => (change.op === "add" && change.section === section ? change.ids : []));
  return newest.filter(({ id }) => ids.includes(id) && !own.some((signal) => signal.id === id));
}

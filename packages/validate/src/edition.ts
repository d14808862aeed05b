import { byId, entryOf, memoize, perShared } from "#common";
import {
  type Attribute,
  type Change,
  type Conventions,
  changesAfter,
  type Dialect,
  findDialect,
  inNamespaces,
  keyNames,
  type Model,
  removedEntries,
  renamings,
  undoChanges,
} from "#model";
import type { DetectedVersions } from "#shims/core";
import { KeyJudge } from "./span/undeclared.js";

/** By label. The same versions may be stamped on one span, guessed for another and asked for in a trial. */
const modelsOf = perShared((_: Conventions) => new Map<string, Model>());

/** The conventions as one span is held to them: its versions' definitions, and what later versions added. */
export class Edition {
  readonly conventions: Conventions;
  readonly source: DetectedVersions;
  readonly dialect: Dialect | undefined;
  /** What these versions define. */
  readonly attributes: Map<string, Attribute>;
  /** What only later versions define. It passes through a shim, so it is accepted here. */
  readonly laterAttributes: Map<string, Attribute>;
  readonly laterSpanTypes: Set<string>;
  /** With the span types and events of later versions, in these versions' names. */
  readonly model: Model;
  readonly keyJudge: KeyJudge;
  readonly #renamedKeys: Set<string>;
  readonly #namesOf = memoize((key: string) => keyNames(this.conventions, key));

  constructor(conventions: Conventions, source: DetectedVersions) {
    const { selection } = source;
    const later = changesAfter(conventions, selection);
    this.conventions = conventions;
    this.source = source;
    this.dialect = selection.dialect === undefined ? undefined : findDialect(conventions, selection.dialect);
    this.#renamedKeys = new Set(renamings(conventions).flatMap(({ from, to }) => [from, to]));
    const undone = [...(this.dialect?.changes ?? []), ...later.filter((change) => !addsSignals(change))];
    // A span file holds no metrics, and undoing their history would only slow the start.
    this.model = entryOf(modelsOf(conventions), source.label, () =>
      undoChanges({ ...conventions.model, metrics: [] }, undone),
    );
    this.attributes = byId(this.model.attributes);
    const everDefined = [...removedEntries(later, "attributes"), ...conventions.model.attributes];
    this.laterAttributes = byId(everDefined.filter(({ id }) => !this.attributes.has(id)));
    this.laterSpanTypes = new Set(
      later.flatMap((change) => (change.op === "add" && change.section === "spans" ? change.ids : [])),
    );
    this.keyJudge = new KeyJudge(this);
  }

  /** The span does not state its version, so it is judged by the one that fits its keys best. */
  get guessed(): boolean {
    return this.source.by === "keys";
  }

  /** Nothing on the span states a version, so what the newest allows is no fault: advice never points backwards. */
  get mayBeNewer(): boolean {
    return this.guessed || (this.source.by === "dialect" && !this.dialect?.writable);
  }

  isOurs(name: string): boolean {
    return inNamespaces(this.conventions.registries, name);
  }

  /** Every name that a key has in any version or dialect, the newest first. */
  namesOf(key: string): string[] {
    return this.#renamedKeys.has(key) ? this.#namesOf(key) : [key];
  }

  /** The name that a key of any version has in this one. */
  spell(key: string): string {
    return this.attributes.has(key) ? key : (this.namesOf(key).find((name) => this.attributes.has(name)) ?? key);
  }
}

function addsSignals(change: Change): boolean {
  return change.op === "add" && change.section !== "attributes";
}

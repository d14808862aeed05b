import { byId, sortedBy } from "#common";
import { type AttributeUse, type Model, NOUNS, SECTIONS, type Section } from "#model";
import { suggest } from "../diagnostics.js";
import type { Position } from "../source.js";

/** A use as a group holds it. Without a level of its own, it leaves an inherited one as it is. */
export type PartialUse = Partial<AttributeUse> & { key: string };

/** What a registry builds on, and what it leaves for the next. */
export interface Resolved {
  model: Model;
  groups: ReadonlyMap<string, PartialUse[]>;
  prefixes: string[];
}

export const NOTHING: Resolved = {
  model: { attributes: [], spans: [], events: [], metrics: [], entities: [] },
  groups: new Map(),
  prefixes: [],
};

export interface Owner {
  name: string;
  prefixes: string[];
  /** Whether an id may be defined somewhere that could not be read, so that its absence is no news. */
  mayBeDefined(id: string): boolean;
  /** What a dependency calls an id now, if it has renamed it. */
  successorOf(id: string): string | undefined;
}

type Tables = { [S in Section]: Map<string, Model[S][number]> };

/** The entries known while one registry is resolved: its dependencies', then its own. */
export class Resolution {
  readonly owner: Owner;
  readonly prefixes: string[];
  readonly tables: Tables;
  readonly groups: Map<string, PartialUse[]>;

  constructor(owner: Owner, base: Resolved) {
    this.owner = owner;
    this.prefixes = [...base.prefixes, ...owner.prefixes].sort((a, b) => b.length - a.length);
    this.tables = Object.fromEntries(
      SECTIONS.map((section) => [section, byId<{ id: string }>(base.model[section])]),
    ) as Tables;
    this.groups = new Map(base.groups);
  }

  /** Reports an id that is not defined. */
  find<S extends Section>(section: S, id: string, place: Position): Model[S][number] | undefined {
    return this.tables[section].get(id) ?? this.unknown(NOUNS[section], id, this.tables[section].keys(), place);
  }

  /** Reports each id of a list that is not defined. */
  findAll(section: Section, ids: string[] | undefined, place: Position): void {
    for (const [index, id] of (ids ?? []).entries()) this.find(section, id, place.at(index));
  }

  unknown(noun: string, id: string, known: Iterable<string>, place: Position): undefined {
    if (this.owner.mayBeDefined(id)) return;
    const successor = this.owner.successorOf(id);
    const advice = successor
      ? `It was renamed. Write "${successor}".`
      : suggest(id, known, "Define it, or depend on the registry that does.");
    place.report("unknown-reference", `There is no ${noun} "${id}". ${advice}`);
  }

  /** An id without its prefix, in camel case. */
  shortName(id: string): string {
    const prefix = this.prefixes.find((other) => id.startsWith(other) && id !== other) ?? "";
    return camelCase(id.slice(prefix.length));
  }

  get resolved(): Resolved {
    const lists = SECTIONS.map((section) => [
      section,
      sortedBy<{ id: string }>(this.tables[section].values(), ({ id }) => id),
    ]);
    return { model: Object.fromEntries(lists), groups: this.groups, prefixes: this.prefixes };
  }
}

export function camelCase(id: string): string {
  const words = id.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [id];
  return words.map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join("");
}

import { byId, compact, sortedBy, unlessEmpty } from "#common";
import {
  type Attribute,
  type Change,
  type Entry,
  type Model,
  NOUNS,
  type Registry,
  SECTIONS,
  type Section,
  type Signal,
} from "#model";
import type { Located } from "./dependencies.js";
import type { Definitions } from "./format/definitions.js";
import { declarationsIn } from "./resolve/signals.js";

/** What decides between two registries that define one id. */
export interface Standing {
  located: Located;
  definitions: Definitions;
  /** Keys that it defines only as copies, so that it can be used without the registry that they come from. */
  copies: string[];
}

export function filterModel(model: Model, test: (entry: Entry, section: Section) => boolean): Model {
  const lists = SECTIONS.map((section) => [section, model[section].filter((entry) => test(entry, section))]);
  return Object.fromEntries(lists);
}

const OPENTELEMETRY = "https://opentelemetry.io/schemas/";

const dependsOn = ({ dependencies }: Located, name: string): boolean =>
  dependencies.some((other) => other.name === name || dependsOn(other, name));

const inNamespace = (id: string, { manifest }: Located) => manifest?.prefixes?.some((prefix) => id.startsWith(prefix));

/** Settles the ids that several registries define, as `gen-ai` and OpenTelemetry's core do. */
export class Overlap {
  readonly #standings: Map<string, Standing>;

  constructor(standings: Standing[]) {
    this.#standings = new Map(standings.map((standing) => [standing.located.name, standing]));
  }

  /** `model` has the definitions' entries in place of those of `base` with the same ids. Each goes to its winner. */
  settle(model: Model, base: Model, definitions: Definitions): Model {
    const lists = SECTIONS.map((section) => {
      const [entries, earlier] = [byId<Entry>(model[section]), byId<Entry>(base[section])];
      for (const { id, place } of declarationsIn(definitions, section)) {
        const [theirs, ours] = [earlier.get(id), entries.get(id)];
        if (!theirs || !ours || ours.registry === theirs.registry) continue;
        const winner = this.#choose(theirs, ours, section);
        entries.set(id, winner ?? theirs);
        if (winner) continue;
        const advice = section === "attributes" ? 'use it with "ref"' : 'change it under "amendments"';
        const fact = `The ${NOUNS[section]} "${id}" is already defined by ${theirs.registry}.`;
        place.report("conflict", `${fact} Rename yours, or ${advice}.`);
      }
      const marked = [...entries.values()].map((entry) =>
        section === "attributes" && this.#of(entry).copies.includes(entry.id) ? { ...entry, borrowed: true } : entry,
      );
      return [section, sortedBy(marked, ({ id }) => id)];
    });
    return Object.fromEntries(lists);
  }

  /** Core still has the GenAI conventions as they were when they moved out, which `gen-ai`'s history tells better. */
  withoutSuperseded(model: Model): Model {
    const superseded = this.#superseded();
    if (superseded.size === 0) return model;
    return filterModel(model, (entry, section) => {
      const isTheirs = superseded.get(entry.registry);
      if (!isTheirs || (this.#of(entry).located.manifest && !entry.deprecated)) return true;
      const uses = section === "attributes" ? [] : (entry as Signal).attributes;
      return !isTheirs(entry.id) && !uses.some(({ key, level }) => level === "required" && isTheirs(key));
    });
  }

  /** Leaves each key's history to the registry that has won it, and marks the text that nobody has vouched for. */
  reconcile(registries: Registry[], model: Model): Registry[] {
    if (
      registries.every(
        ({ name }, index) => this.#of({ registry: name }).located.builtIn || index === registries.length - 1,
      )
    )
      return registries;
    const superseded = this.#superseded();
    const owners = new Map(model.attributes.map(({ id, registry }) => [id, registry]));
    const vetted = this.builtInKeys();
    return registries.map((registry) => {
      const { name } = registry;
      const { located, definitions } = this.#of({ registry: name });
      const own = (change: Change): Change[] => {
        if (change.op === "rename") return superseded.get(name)?.(change.from) ? [] : [change];
        if (change.op !== "add" || change.section !== "attributes" || !located.builtIn) return [change];
        return [{ ...change, ids: change.ids.filter((id) => !owners.has(id) || owners.get(id) === name) }];
      };
      const marksContent = registry.prefixes.length > 0 || definitions.attributes.some(({ content }) => content);
      const unmarked = marksContent || registry === registries.at(-1) ? [] : model.attributes;
      const unvetted = unmarked.filter(
        ({ id, registry, type, members }) =>
          registry === name && /^(string|any)/.test(type) && !members && !vetted.has(id),
      );
      return compact({
        ...registry,
        versions: registry.versions.map((version) => ({ ...version, changes: version.changes.flatMap(own) })),
        unvetted: unlessEmpty(unvetted.map(({ id }) => id)),
      });
    });
  }

  /** Those that a built-in registry defines, though another may have won them. */
  builtInKeys(): Set<string> {
    return new Set(this.#builtIn().flatMap(({ definitions }) => definitions.attributes.map(({ key }) => key)));
  }

  #builtIn(): Standing[] {
    return [...this.#standings.values()].filter(({ located }) => located.builtIn);
  }

  /** For each registry that defines some of a built-in one's keys too, a test for that one's namespaces. */
  #superseded(): Map<string, (id: string) => boolean> {
    const tests = new Map<string, (id: string) => boolean>();
    for (const { located: owner, definitions: ours } of this.#builtIn()) {
      const isTheirs = (id: string) => inNamespace(id, owner) ?? false;
      const keys = new Set(ours.attributes.map(({ key }) => key).filter(isTheirs));
      for (const [name, { located, definitions }] of this.#standings) {
        if (!located.builtIn && definitions.attributes.some(({ key }) => keys.has(key))) tests.set(name, isTheirs);
      }
    }
    return tests;
  }

  #of({ registry }: Pick<Entry, "registry">): Standing {
    return this.#standings.get(registry) as Standing;
  }

  #choose(earlier: Entry, later: Entry, section: Section): Entry | undefined {
    const isRetired = (entry: Entry) => entry.deprecated !== undefined && !this.#of(entry).located.builtIn;
    const isLibrary = (entry: Entry) => !this.#of(entry).located.manifest;
    const isCopy = (entry: Entry) => {
      const { located, copies } = this.#of(entry);
      return located.builtIn ? !inNamespace(entry.id, located) : section === "attributes" && copies.includes(entry.id);
    };
    if (dependsOn(this.#of(later).located, earlier.registry)) {
      // OpenTelemetry has not deprecated in core all that it has moved to its other registries.
      const hasMoved = [earlier, later]
        .map((entry) => this.#of(entry).located)
        .every(({ builtIn, schemaUrl }) => !builtIn && schemaUrl.startsWith(OPENTELEMETRY));
      return isRetired(earlier) || isLibrary(earlier) || hasMoved ? later : undefined;
    }
    const pairs = [[earlier, later] as const, [later, earlier] as const];
    const find = (givesWay: (entry: Entry, rival: Entry) => boolean) => pairs.find(([a, b]) => givesWay(a, b));
    const [loser, winner] =
      find((entry, rival) => isRetired(entry) && !isRetired(rival)) ??
      find((entry, rival) => isCopy(entry) && !this.#of(rival).located.builtIn) ??
      find((entry, rival) => isCopy(entry) || (isLibrary(entry) && this.#of(rival).located.builtIn)) ??
      [];
    return loser && winner && isCopy(loser) ? withAdditions(winner, loser) : winner;
  }
}

/** What the copy says beyond Weaver's format still holds: an exception's message stays content. */
function withAdditions(original: Entry, copy: Entry): Entry {
  const { field, content, inherit, minimum, maximum } = copy as Attribute;
  return { ...original, ...compact({ field, content, inherit, minimum, maximum }) };
}

import { addTo, codeSpan } from "#common";
import {
  allChanges,
  type Change,
  type Conventions,
  describeChange,
  type Entry,
  type Model,
  NOUNS,
  SECTIONS,
  type Section,
  SIGNAL_SECTIONS,
  type Signal,
} from "#model";
import { canonical, diffModels, type Inherited } from "#registry";
import { type Bump, largestBump } from "../release/bump.js";
import { ADDITIVE, type Impacts, impactsOf } from "./impact.js";
import { type Declarable, likelyRenames } from "./renames.js";

export interface JudgedChange extends Impacts {
  change: Change;
  message: string;
  /** It touches something that was stable. */
  stable: boolean;
  bump: Bump;
}

export interface Comparison {
  /** Undoing them in the new model gives the old one. */
  changes: JudgedChange[];
  bump: Bump;
  /** What no version number makes acceptable. */
  violations: string[];
  likelyRenames: Declarable[];
}

/** The two sides of a comparison, and the name of the registry whose release it concerns. */
interface Sides {
  before: Model;
  after: Model;
  registry: string;
}

export function compareConventions(before: Conventions, after: Conventions): Comparison {
  const earlier = new Set(declaredIn(before).map(({ key }) => key));
  const declared = declaredIn(after).flatMap(({ key, change }) => (earlier.has(key) ? [] : [change]));
  const [oldName, registry = ""] = [before, after].map(({ registries }) => registries.at(-1)?.name);
  // Folders without a manifest are named after themselves, which is no change to their entries.
  const relabel = (entry: Entry) => (entry.registry === oldName ? { ...entry, registry } : entry);
  const model = {
    ...before.model,
    ...Object.fromEntries(SECTIONS.map((section) => [section, before.model[section].map(relabel)])),
  };
  return compareModels({ before: model, after: after.model, registry }, declared);
}

/** The changes in a history that a comparison cannot find, each with a key that tells it from a repeat of itself. */
function declaredIn(conventions: Conventions): { key: string; change: Change }[] {
  const counts = new Map<string, number>();
  return allChanges(conventions)
    .filter(isDeclared)
    .map((change) => {
      const text = canonical({
        ...change,
        note: undefined,
        ...("values" in change && { values: moved(change.values) }),
      });
      addTo(counts, text);
      return { key: `${counts.get(text)} ${text}`, change };
    });
}

/** A release adds a merged value's mapping to itself, which does not make it another declaration. */
const moved = (values: unknown[]) => values.filter((pair) => !Array.isArray(pair) || pair[0] !== pair[1]);

const isDeclared = (change: Change) =>
  change.op === "rename" ? !change.alias : change.op === "map_values" || change.op === "convert";

export function compareModels(sides: Sides, declared: Change[]): Comparison {
  const changes = diffModels(sides.before, sides.after, declared.filter(isDeclared));
  const judged = changes.map((change) => judge(change, sides));
  return {
    changes: judged,
    bump: largestBump(judged.map(({ bump }) => bump)),
    violations: changes.flatMap(vanished),
    likelyRenames: likelyRenames(changes, sides.after),
  };
}

/** Adds what dependencies have changed in a registry's signals. Their wording, and what they may remove, is their affair. */
export function withInherited(own: Comparison, { declared, ...models }: Inherited, registry: string): Comparison {
  const { changes: found } = compareModels({ ...models, registry }, declared);
  const inherited = found.filter(({ change, bump }) => bump !== "patch" && change.op !== "add");
  const changes = [...inherited, ...own.changes];
  return { ...own, changes, bump: largestBump(changes.map(({ bump }) => bump)) };
}

function judge(change: Change, sides: Sides): JudgedChange {
  const impacts = keepsOldName(change, sides) ? ADDITIVE : impactsOf(change);
  const stable = wasStable(change, impacts, sides);
  const { emit, query } = impacts;
  const breaking = emit === "breaking" || query === "breaking";
  const bump = breaking && stable ? "major" : emit === "wording" && query === "wording" ? "patch" : "minor";
  return { change, message: messageOf(change, sides), emit, query, stable, bump };
}

function messageOf(change: Change, { before }: Sides): string {
  const [id = ""] = change.op === "add" ? change.ids : [];
  const kept = change.op === "add" && find(before, change.section, id);
  return kept ? `The old name ${codeSpan(id)} stays defined.` : describeChange(change, codeSpan);
}

/** A new name breaks nobody while the old one can still be written wherever it could before. */
function keepsOldName(change: Change, { before, after }: Sides): boolean {
  if (change.op === "edit" && change.field === "field") {
    return after.attributes.some(({ id, field }) => id === change.id && field === change.from);
  }
  if (change.op !== "rename" || !find(after, change.section, change.from)) return false;
  const uses = (signal?: Signal) => signal?.attributes.some(({ key }) => key === change.from);
  return SIGNAL_SECTIONS.every((section) =>
    before[section].filter(uses).every(({ id }) => uses(after[section].find((signal) => signal.id === id))),
  );
}

function find(model: Model, section: Section, id: string): Entry | undefined {
  return (model[section] as Entry[]).find((entry) => entry.id === id);
}

function wasStable(change: Change, { emit }: Impacts, { before, after, registry }: Sides): boolean {
  const entry = (section: Section, id: string) => find(before, section, id) ?? find(after, section, id);
  const isStable = (documented?: Pick<Entry, "stability">) => documented?.stability === "stable";
  switch (change.op) {
    case "add":
      return false;
    case "remove":
      return isStable(change.definition);
    case "rename":
      return isStable(find(before, change.section, change.from) ?? entry(change.section, change.to));
    case "edit":
      return isStable(entry(change.section, change.id));
    case "remove_values":
      return isStable(entry("attributes", change.key)) && change.members.some(isStable);
    case "add_values":
    case "map_values":
      return isStable(entry("attributes", change.key));
    case "level": {
      const stableKey = change.keys.some((key) => isStable(entry("attributes", key)));
      // An amendment's promise is this registry's, whatever the stability of the signal that it amends.
      const promised = (signal?: Entry) =>
        signal?.registry === registry
          ? isStable(signal) && (stableKey || (emit === "breaking" && change.to !== null))
          : stableKey || isStable(signal);
      return SIGNAL_SECTIONS.some((section) => change.on[section]?.some((id) => promised(entry(section, id))));
    }
    case "convert":
      return true;
  }
}

function vanished(change: Change): string[] {
  const unannounced = ({ stability, deprecated }: Pick<Entry, "stability" | "deprecated">) =>
    stability === "stable" && !deprecated;
  const violation = (what: string, declaration: string) =>
    `The stable ${what} is gone without a deprecation. Deprecate it in one release and remove it in a later one, or declare its ${declaration}.`;
  if (change.op === "remove" && unannounced(change.definition)) {
    return [violation(`${NOUNS[change.section]} ${codeSpan(change.definition.id)}`, "rename")];
  }
  if (change.op !== "remove_values") return [];
  return change.members
    .filter(unannounced)
    .map(({ value }) => violation(`value ${codeSpan(String(value))} of ${codeSpan(change.key)}`, "new value"));
}

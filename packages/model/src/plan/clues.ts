// What tells the source of telemetry that has no stamp.

import type { Scalar } from "../definitions.js";
import type { Conventions, DialectMatch, Registry } from "../history.js";
import { defaultVersionIndex, keyLifetimes, successorsOf } from "../lifetimes.js";
import { inNamespaces } from "../names.js";
import { GEN_AI, STAMP } from "../selection.js";

/** The first that holds names the dialect. */
export function dialectClues({ registries }: Conventions): (DialectMatch & { dialect: string })[] {
  const dialects = registries.flatMap((registry) => registry.dialects);
  const clues = dialects.flatMap(({ name, match }) => match.map((clue) => ({ ...clue, dialect: name })));
  // The scope says who wrote a span, whereas one library's keys can be added to another's spans.
  return clues.sort((a, b) => Number(b.scope !== undefined) - Number(a.scope !== undefined));
}

/** The keys whose values can tell a dialect or a version. Of any other, only its presence can. */
export function clueKeys(conventions: Conventions): string[] {
  const ofVersions = conventions.registries.flatMap((registry) => [...keyClues(registry), ...laterNames(registry)]);
  return [
    STAMP,
    ...dialectClues(conventions).flatMap(({ attributes = {} }) => Object.keys(attributes)),
    ...ofVersions.filter(({ values }) => values).map(({ key }) => key),
  ];
}

/** The namespaces, and the keys outside them, that show telemetry to fall under the conventions. */
export function ownKeys({ registries, model }: Conventions): { prefixes: string[]; keys: string[] } {
  const prefixes = registries.flatMap((registry) => registry.prefixes);
  // GenAI also defines core keys such as `server.address`, which any library's span may have.
  const used = new Set(model.spans.flatMap(({ attributes }) => attributes.map(({ key }) => key)));
  const keys = new Set([
    ...model.attributes.filter(({ id, registry }) => registry !== GEN_AI && used.has(id)).map(({ id }) => id),
    ...registries.flatMap((registry) => (registry.name === GEN_AI ? [] : [...keyLifetimes(registry).keys()])),
  ]);
  return { prefixes, keys: [...keys].filter((key) => !inNamespaces(registries, key)) };
}

/** A key, or some of its values, that points to a version, by its index. */
export interface KeyClue {
  version: number;
  key: string;
  values?: Scalar[];
  /** It says nothing of a span that also has one of these other names. */
  unless: string[];
}

/** The last that holds decides: the last version that had all the keys, or else the default or a later one if needed. */
export function keyClues(registry: Registry): KeyClue[] {
  const lifetimes = keyLifetimes(registry);
  const usual = defaultVersionIndex(registry);
  const began: KeyClue[] = [];
  const ended: KeyClue[] = [];
  for (const [key, { first, last, retiredValues }] of lifetimes) {
    const unless = successorsOf(key, lifetimes);
    if (first > usual) began.push({ version: first, key, unless: [] });
    if (last !== Infinity) ended.push({ version: last, key, unless });
    for (const [value, version] of retiredValues) {
      if (version >= first && version < last) ended.push({ version, key, values: [value], unless });
    }
  }
  return [...began.sort((a, b) => a.version - b.version), ...ended.sort((a, b) => b.version - a.version)];
}

/** The names that versions gave to older keys and values. A span that has one is newer than any version before that. */
export function laterNames(registry: Registry): KeyClue[] {
  const lifetimes = keyLifetimes(registry);
  const clues = registry.versions.flatMap(({ changes }, version) =>
    changes.flatMap((change): KeyClue[] => {
      if (change.op === "map_values") {
        return [{ version, key: change.key, values: change.values.map(([, value]) => value), unless: [] }];
      }
      const isNewName = change.op === "rename" && lifetimes.get(change.to)?.first === version;
      return isNewName ? [{ version, key: change.to, unless: [change.from] }] : [];
    }),
  );
  return clues.filter(({ key }) => inNamespaces([registry], key));
}

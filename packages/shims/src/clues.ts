import { memoize } from "#common";
import {
  type Conventions,
  defaultVersionIndex,
  GEN_AI,
  keyLifetimes,
  type Lifetime,
  type Scalar,
  successorsOf,
} from "#model";
import type { Attributes } from "#records/core";

interface Clue {
  /** The key is in one of the registries' namespaces. */
  ours: boolean;
  /** By the index of the registry. */
  lifetimes: [registry: number, lifetime: Lifetime, successors: string[]][];
}

export interface KeyReader {
  isOurs(attributes: Attributes): boolean;
  /** For each registry, the index of the version that the keys point to. */
  versions(attributes: Attributes): number[];
}

/** Reads a span's versions from its keys: the last version that had them all, but no later than the keys call for. */
export function createKeyReader({ registries, model }: Conventions): KeyReader {
  const histories = registries.map(keyLifetimes);
  const defaults = registries.map(defaultVersionIndex);
  const prefixes = registries.flatMap((registry) => registry.prefixes);
  // GenAI also defines core keys such as `server.address`, which any library's span may have.
  const onSpans = new Set(model.spans.flatMap(({ attributes }) => attributes.map(({ key }) => key)));
  const definers = model.attributes.filter(({ id, registry }) => registry !== GEN_AI && onSpans.has(id));
  const defined = new Set(definers.map(({ id }) => id));

  const clueOf = memoize((key: string): Clue => {
    const lifetimes = histories.flatMap((history, registry): Clue["lifetimes"] => {
      const lifetime = history.get(key);
      const telling = lifetime && (lifetime.last !== Infinity || lifetime.first > 0 || lifetime.retiredValues.size > 0);
      return telling ? [[registry, lifetime, successorsOf(key, history)]] : [];
    });
    const wasDefined = lifetimes.some(([registry]) => registries[registry]?.name !== GEN_AI);
    return { ours: wasDefined || defined.has(key) || prefixes.some((prefix) => key.startsWith(prefix)), lifetimes };
  });

  return {
    isOurs(attributes) {
      for (const key in attributes) if (clueOf(key).ours) return true;
      return false;
    },
    versions(attributes) {
      const chosen = defaults.slice();
      let limits: number[] | undefined;
      for (const key in attributes) {
        for (const [registry, lifetime, successors] of clueOf(key).lifetimes) {
          if (lifetime.first > (chosen[registry] as number)) chosen[registry] = lifetime.first;
          const last = lastVersion(lifetime, attributes[key] as Scalar);
          // A span that has both names was written for the newer one.
          if (last === Infinity || successors.some((successor) => Object.hasOwn(attributes, successor))) continue;
          limits ??= [];
          limits[registry] = Math.min(last, limits[registry] ?? Infinity);
        }
      }
      return limits ? chosen.map((index, registry) => limits[registry] ?? index) : chosen;
    },
  };
}

function lastVersion({ first, last, retiredValues }: Lifetime, value: Scalar): number {
  const retired = retiredValues.size === 0 ? undefined : retiredValues.get(value);
  return retired === undefined || retired < first ? last : Math.min(last, retired);
}

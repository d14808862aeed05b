import { lazy, memoize } from "#common";
import {
  type Conventions,
  compileCondition,
  createSpanMatcher,
  defaultVersionIndex,
  dialectClues,
  hasKey,
  type KeyClue,
  keyClues,
  laterNames,
  ownKeys,
  parseSelection,
  type Scalar,
  type Selection,
  STAMP,
} from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { Evidence, readSchemaUrl, type Source } from "./evidence.js";

/** Gives `undefined` for another library's span, unless the caller knows it `isOurs`. */
export type Detector = (record: SpanRecord, isOurs?: boolean) => Source | undefined;

/**
 * Tells a span's versions from the first of: `from`, its stamp, a dialect's matcher, its schema URL, its keys.
 * Keys beat a URL that they contradict.
 */
export function createDetector(conventions: Conventions, from?: Selection): Detector {
  const flagged = new Evidence(conventions, from && { by: "flag", selection: from });
  const dialectOf = createDialectMatcher(conventions);
  const keys = lazy(() => createKeyReader(conventions));
  const typeOf = lazy(() => createSpanMatcher(conventions.model));
  const stalenessOf = memoize((url: string) => createStalenessTest(conventions, url));
  const withStaleUrl = memoize((source: Source) => memoize((staleUrl: string): Source => ({ ...source, staleUrl })));

  return (record, isOurs) => {
    const stamp = record.attributes[STAMP];
    let evidence = flagged;
    if (typeof stamp === "string") {
      evidence = evidence.withStamp(stamp);
    } else {
      const dialect = dialectOf(record);
      if (dialect) evidence = evidence.withDialect(dialect);
      else if (isOurs !== true && !keys().isOurs(record.attributes) && !typeOf()(record)) return undefined;
    }
    const url = record.scope?.schema_url;
    const isStale = url && !from && stamp === undefined && stalenessOf(url)(record.attributes);
    if (url && !isStale && !evidence.source) evidence = evidence.withSchemaUrl(url);
    const source = evidence.source ?? evidence.withVersions(keys().versions(record.attributes)).source;
    return isStale && source ? withStaleUrl(source)(url) : source;
  };
}

function createStalenessTest(conventions: Conventions, url: string): (attributes: Attributes) => boolean {
  const { versions: stated } = readSchemaUrl(conventions, url).selection;
  const clues = conventions.registries.flatMap((registry) => {
    const index = registry.versions.findIndex(({ version }) => version === stated[registry.name]);
    return index < 0 ? [] : laterNames(registry).filter(({ version }) => version > index);
  });
  return (attributes) => clues.some((clue) => hasKey(attributes, clue.key) && holds(clue, attributes));
}

/** For attributes that have the clue's key. */
function holds({ key, values, unless }: KeyClue, attributes: Attributes): boolean {
  return (values?.includes(attributes[key] as Scalar) ?? true) && !unless.some((other) => hasKey(attributes, other));
}

function createDialectMatcher(conventions: Conventions): (record: SpanRecord) => Selection | undefined {
  const selectionOf = memoize((dialect: string) => parseSelection(conventions, dialect));
  const matchers = dialectClues(conventions).map(({ dialect, scope, ...condition }) => ({
    selection: selectionOf(dialect),
    scope,
    test: compileCondition(condition),
  }));
  return (record) => {
    const name = record.scope?.name;
    for (const { selection, scope, test } of matchers) {
      if ((scope === undefined || name?.startsWith(scope)) && test(record)) return selection;
    }
    return undefined;
  };
}

function createKeyReader(conventions: Conventions) {
  const { prefixes, keys } = ownKeys(conventions);
  const defaults = conventions.registries.map(defaultVersionIndex);
  const clues = conventions.registries.flatMap((registry, index) =>
    keyClues(registry).map((clue, rank) => ({ ...clue, registry: index, rank })),
  );
  const isOwn = memoize((key: string) => keys.includes(key) || prefixes.some((prefix) => key.startsWith(prefix)));
  const cluesOf = memoize((key: string) => clues.filter((clue) => clue.key === key));
  return {
    isOurs: (attributes: Attributes) => Object.keys(attributes).some(isOwn),
    /** For each registry, the index of the version that the keys point to. */
    versions(attributes: Attributes): number[] {
      const best: typeof clues = [];
      for (const key in attributes) {
        for (const clue of cluesOf(key)) {
          const isBetter = clue.rank > (best[clue.registry]?.rank ?? -1);
          if (isBetter && holds(clue, attributes)) best[clue.registry] = clue;
        }
      }
      return defaults.map((usual, registry) => best[registry]?.version ?? usual);
    },
  };
}

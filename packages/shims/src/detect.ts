import { lazy, memoize } from "#common";
import {
  type Conventions,
  compileCondition,
  createSpanMatcher,
  defaultVersionIndex,
  dialectClues,
  hasKey,
  keyClues,
  ownKeys,
  parseSelection,
  type Scalar,
  type Selection,
  STAMP,
} from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { Evidence, type Source } from "./evidence.js";

/** Gives `undefined` for another library's span. */
export type Detector = (record: SpanRecord) => Source | undefined;

/** Tells a span's versions from the first of: `from`, its stamp, a dialect's matcher, its schema URL, its keys. */
export function createDetector(conventions: Conventions, from?: Selection): Detector {
  const flagged = new Evidence(conventions, from && { by: "flag", selection: from });
  const dialectOf = createDialectMatcher(conventions);
  const keys = lazy(() => createKeyReader(conventions));
  const typeOf = lazy(() => createSpanMatcher(conventions.model));

  return (record) => {
    const stamp = record.attributes[STAMP];
    let evidence = flagged;
    if (typeof stamp === "string") {
      evidence = evidence.withStamp(stamp);
    } else {
      const dialect = dialectOf(record);
      if (dialect) evidence = evidence.withDialect(dialect);
      else if (!keys().isOurs(record.attributes) && !typeOf()(record)) return undefined;
    }
    const schemaUrl = evidence.source ? undefined : record.scope?.schema_url;
    if (schemaUrl) evidence = evidence.withSchemaUrl(schemaUrl);
    return evidence.source ?? evidence.withVersions(keys().versions(record.attributes)).source;
  };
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
          const holds = clue.values?.includes(attributes[key] as Scalar) ?? true;
          const isBetter = clue.rank > (best[clue.registry]?.rank ?? -1);
          if (holds && isBetter && !clue.unless.some((next) => hasKey(attributes, next))) best[clue.registry] = clue;
        }
      }
      return defaults.map((usual, registry) => best[registry]?.version ?? usual);
    },
  };
}

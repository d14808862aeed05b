import { lazy, memoize, perShape } from "#common";
import {
  type Conventions,
  compileCondition,
  createSpanMatcher,
  defaultVersionIndex,
  dialectClues,
  hasKey,
  inNamespaces,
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
import { type DetectedVersions, Evidence, readSchemaUrl } from "./evidence.js";

/** Gives `undefined` for another library's span, unless the caller knows it `isOurs`. */
export type Detector = (record: SpanRecord, isOurs?: boolean) => DetectedVersions | undefined;

/**
 * Tells a span's versions from the first of: `from`, its stamp, a dialect's matcher, its schema URL, its keys.
 * Keys beat a URL that they contradict.
 */
export function createDetector(conventions: Conventions, from?: Selection): Detector {
  const flagged = new Evidence(conventions, from && { by: "flag", selection: from });
  const cluesTo = lazy(() => createClueFinder(conventions));
  const dialectOf = (record: SpanRecord, { dialects }: Clues) =>
    dialects.find(({ scope, test }) => (scope === undefined || record.scope?.name.startsWith(scope)) && test(record));
  /** For each registry, the index of the version that the keys point to. */
  const versionsOf = (attributes: Attributes, { histories }: Clues) =>
    histories.map(({ usual, clues }) => clues.findLast((clue) => holds(clue, attributes))?.version ?? usual);
  const typeOf = lazy(() => createSpanMatcher(conventions.model));
  const stalenessOf = memoize((url: string) => createStalenessTest(conventions, url));
  const withStaleUrl = memoize((source: DetectedVersions) =>
    memoize((staleUrl: string): DetectedVersions => ({ ...source, staleUrl })),
  );

  return (record, isOurs) => {
    const stamp = record.attributes[STAMP];
    let evidence = flagged;
    let clues: Clues | undefined;
    if (typeof stamp === "string") {
      evidence = evidence.withStamp(stamp);
    } else {
      clues = cluesTo()(record.attributes);
      const dialect = dialectOf(record, clues);
      if (dialect) evidence = evidence.withDialect(dialect.selection);
      else if (isOurs !== true && !clues.isOurs && !typeOf()(record)) return undefined;
    }
    const url = record.scope?.schema_url;
    const isStale = url && !from && stamp === undefined && stalenessOf(url)(record.attributes);
    if (url && !isStale && !evidence.source) evidence = evidence.withSchemaUrl(url);
    const source =
      evidence.source ??
      evidence.withVersions(versionsOf(record.attributes, clues ?? cluesTo()(record.attributes))).source;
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

type Clues = ReturnType<ReturnType<typeof createClueFinder>>;

/** Gives what is left to test of the clues to a dialect and to versions, for a record that has some keys. */
function createClueFinder(conventions: Conventions) {
  const selectionOf = memoize((dialect: string) => parseSelection(conventions, dialect));
  const dialects = dialectClues(conventions).map(({ dialect, scope, present = [], absent = [], ...onValues }) => ({
    ...{ scope, absent, present: [...present, ...Object.keys(onValues.attributes ?? {})] },
    selection: selectionOf(dialect),
    test: compileCondition(onValues),
  }));
  const own = ownKeys(conventions);
  const isOwn = memoize((key: string) => own.keys.includes(key) || inNamespaces([own], key));
  const histories = conventions.registries.map((registry) => ({
    usual: defaultVersionIndex(registry),
    clues: keyClues(registry),
  }));
  return perShape((keys) => {
    const present = new Set(keys);
    const has = (key: string) => present.has(key);
    return {
      isOurs: keys.some(isOwn),
      dialects: dialects.filter(({ present, absent }) => present.every(has) && !absent.some(has)),
      histories: histories.map(({ usual, clues }) => ({ usual, clues: clues.filter(({ key }) => has(key)) })),
    };
  });
}

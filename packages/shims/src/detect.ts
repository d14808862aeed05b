import { lazy } from "#common";
import {
  type Conventions,
  compileCondition,
  createSpanMatcher,
  type Dialect,
  parseSelection,
  type Selection,
  STAMP,
} from "#model";
import type { SpanRecord } from "#records/core";
import { createKeyReader } from "./clues.js";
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
  const dialects: Dialect[] = conventions.registries.flatMap((registry) => registry.dialects);
  const matchers = dialects.flatMap(({ name, match }) => {
    const selection = parseSelection(conventions, name);
    return match.map(({ scope, ...condition }) => ({ selection, scope, test: compileCondition(condition) }));
  });
  // The scope says who wrote a span, whereas one library's keys can be added to another's spans.
  matchers.sort((a, b) => Number(b.scope !== undefined) - Number(a.scope !== undefined));
  return (record) => {
    const name = record.scope?.name;
    for (const { selection, scope, test } of matchers) {
      if ((scope === undefined || name?.startsWith(scope)) && test(record)) return selection;
    }
    return undefined;
  };
}

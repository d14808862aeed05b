import { fitsWildcard, lazy, memoize, perShape } from "#common";
import {
  aliasesIn,
  type Conventions,
  changesSince,
  compileCondition,
  createSpanMatcher,
  findDialect,
  keyNames,
  modelAt,
  type Selection,
  type SpanTest,
  type SpanType,
} from "#model";
import type { SpanRecord } from "#records/core";
import { shownKey } from "../content-names.js";
import { typesAt } from "../destination.js";
import { keyFamily } from "../ledger.js";

export type GapObserver = (gap: "missing" | "unconverted", description: string) => void;

interface Need {
  key: string;
  applies: SpanTest | undefined;
  description: string;
}

/** Finds what a converted span lacks because its source never recorded it, and what it holds that has no place. */
export function createGapFinder(
  conventions: Conventions,
  from: Selection,
  to: Selection,
  observe: GapObserver,
): (converted: SpanRecord, original: SpanRecord) => void {
  const model = modelAt(conventions, to);
  const typeOf = createSpanMatcher(model);
  const sourceTypes = lazy(() => typesAt(conventions, from));
  const aliased = new Set(
    changesSince(conventions, to).flatMap((change) => (change.op === "rename" && change.alias ? change.to : [])),
  );
  const needsOf = memoize(requirements);
  const namespaces = [
    ...conventions.registries.flatMap(({ prefixes }) => prefixes),
    ...ownNamespaces(conventions, from),
  ];

  const declaredSafe = (from.dialect && findDialect(conventions, from.dialect)?.keys?.safe) || [];

  const strayKey = memoize((key: string) => {
    if (declaredSafe.some((pattern) => fitsWildcard(pattern, key))) return null;
    if (!namespaces.some((namespace) => key.startsWith(namespace))) return null;
    const names = keyNames(conventions, key);
    const hasPlace = model.attributes.some(
      ({ id, template }) => names.includes(id) || (template && key.startsWith(id)),
    );
    return hasPlace ? null : `${keyFamily(shownKey(key))} has no place in the target, and stays`;
  });

  const straysIn = perShape((keys) => keys.flatMap((key) => strayKey(key) ?? []));

  // A span may lack the very attribute that its type is now recognised by.
  const formerType = (original: SpanRecord) => {
    const id = sourceTypes()(original)?.id;
    return id === undefined ? undefined : model.spans.find((type) => type.id === id);
  };

  return (converted, original) => {
    const { attributes } = converted;
    const type = typeOf(converted) ?? formerType(original);
    for (const { key, applies, description } of type ? needsOf(type) : []) {
      // An older version that is known only by its renames has today's definitions, but the old names.
      const isRecorded = attributes[key] !== undefined || (aliased.has(key) && original.attributes[key] !== undefined);
      if (!isRecorded && (!applies || applies(converted))) observe("missing", description);
    }
    for (const description of straysIn(attributes)) observe("unconverted", description);
  };
}

function requirements({ id, attributes }: SpanType): Need[] {
  return attributes
    .filter(({ level, when }) => level === "required" || (level === "conditionally_required" && when))
    .map(({ key, when }) => ({ key, applies: when && compileCondition(when), description: `${key} on ${id}` }));
}

/** The namespaces of the keys that a dialect is recognised by or renames, such as `ai.` and `llm.`. */
function ownNamespaces(conventions: Conventions, { dialect }: Selection): string[] {
  const { match = [], changes = [] } = (dialect && findDialect(conventions, dialect)) || {};
  const aliases = changes.flatMap((change) =>
    change.op === "convert" && change.converter === "alias_keys" ? aliasesIn(change.options) : [],
  );
  const keys = [...match.flatMap(({ present = [] }) => present), ...aliases.map(([from]) => from)];
  return keys.map((key) => `${key.split(".")[0]}.`);
}

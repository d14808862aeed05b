// Finds each span's versions as the shims do, and notes them in attributes that the last statement removes.
import { escapeRegExp } from "#common";
import {
  type Conventions,
  type Dialect,
  defaultVersionIndex,
  dialectClues,
  type KeyClue,
  keyClues,
  laterNames,
  namePattern,
  ownKeys,
  parseSelection,
  type Registry,
  type Sources,
  STAMP,
  type Version,
} from "#model";
import {
  all,
  alternatives,
  any,
  attribute,
  holds,
  insideJson,
  isSet,
  isUnset,
  literal,
  matches,
  not,
  oneOf,
  set,
  where,
} from "./ottl.js";

export const NOTES = "spanwright.source.";
/** `stamp` if the span is wholly in the versions found, and `clues` if it may mix them. Unset on others' spans. */
export const EVIDENCE = attribute(`${NOTES}evidence`);
export const DIALECT = attribute(`${NOTES}dialect`);
/** The index of the span's version in the registry's list. */
const position = (name: string): string => attribute(positionKey(name));
const positionKey = (name: string): string => `${NOTES}version.${name}`;

const stamp = attribute(STAMP);
const KEYS = 'span.cache["keys"]';

function stampHas(items: string[], rest = "(,|$)"): string {
  return matches(stamp, `(^|,)\\s*${alternatives(items)}${rest}`);
}

export function dialectsOf({ registries }: Conventions): Dialect[] {
  return registries.flatMap(({ dialects }) => dialects);
}

/** Tells our spans from other libraries', and from those of a version that is not known here. */
export function recognition(conventions: Conventions, isOwn?: string): string[] {
  const { registries } = conventions;
  const dialects = dialectsOf(conventions);
  const isReadable = ({ name, versions }: Registry) =>
    any(not(stampHas([`${name}@`], "")), stampHas(versions.map(({ version }) => `${name}@${version}`)));
  return [
    ...dialectClues(conventions).map(({ dialect, scope, ...condition }) =>
      set(
        DIALECT,
        literal(dialect),
        holds(condition),
        scope !== undefined && `HasPrefix(scope.name, ${literal(scope)})`,
        isUnset(DIALECT),
        isUnset(stamp),
      ),
    ),
    set(KEYS, "String(Keys(span.attributes))", isUnset(stamp), isUnset(DIALECT)),
    set(EVIDENCE, '"clues"', isUnset(stamp), any(isSet(DIALECT), isOwn, ...ownSigns(conventions))),
    set(EVIDENCE, '"stamp"', isSet(stamp), ...registries.map(isReadable)),
    ...dialects.map(({ name }) => set(DIALECT, literal(name), `${EVIDENCE} == "stamp"`, stampHas([name]))),
  ];
}

function ownSigns(conventions: Conventions): string[] {
  const { prefixes, keys } = ownKeys(conventions);
  const names = conventions.model.spans.flatMap(({ match, names }) =>
    match ? [] : names.flatMap((template) => namePattern(template)?.source ?? []),
  );
  return [
    // One pattern for each prefix: Go finds a plain text many times faster than one of several.
    ...prefixes.map((prefix) => matches(KEYS, escapeRegExp(`"${insideJson(prefix)}`))),
    ...keys.map((key) => isSet(attribute(key))),
    ...(names.length > 0 ? [matches("span.name", `(?s)${names.join("|")}`)] : []),
  ];
}

interface Detection {
  by: string;
  test: string;
  statements: string[];
}

/** The ways to find a registry's version, strongest first. Each applies only where those before it found none. */
export function versionDetection(conventions: Conventions, registry: Registry): Detection[] {
  const { name, versions } = registry;
  const found = position(name);
  const open = all(isSet(EVIDENCE), isUnset(found));
  const indexOf = (wanted?: string) => versions.findIndex(({ version }) => version === wanted);
  const named = 'span.cache["stamp"]';
  const byStamp = [
    set(named, `ExtractPatterns(${stamp}, ${literal(`(^|,)\\s*${escapeRegExp(name)}@(?P<version>[^,]*)`)})`),
    ...versions.map(({ version }, index) => set(found, `${index}`, oneOf(`${named}["version"]`, [version]))),
  ];
  const byDialect = dialectsOf(conventions).flatMap((dialect) => {
    const index = indexOf(parseSelection(conventions, dialect.name).versions[name]);
    return index < 0 ? [] : set(found, `${index}`, oneOf(DIALECT, [dialect.name]));
  });
  const byUrl = [
    ...versions.flatMap((version, index) => (version.schemaUrl ? set(found, `${index}`, hasSchemaUrl([version])) : [])),
    // Keys beat a URL that they contradict.
    ...laterNames(registry).map((clue) =>
      where(
        `delete_key(span.attributes, ${literal(positionKey(name))})`,
        `${EVIDENCE} == "clues"`,
        isSet(found),
        `${found} < ${clue.version}`,
        clueHolds(clue),
      ),
    ),
  ];
  return [
    { by: "the stamp", test: `${EVIDENCE} == "stamp"`, statements: byStamp },
    { by: "the dialect", test: all(open, isSet(DIALECT)), statements: byDialect },
    { by: "the schema URL", test: all(open, 'scope.schema_url != ""'), statements: byUrl },
    { by: "the keys", test: open, statements: byKeys(registry) },
  ];
}

/** The test that the scope's schema URL names one of these versions, or a patch release of one such as 1.41. */
export function hasSchemaUrl(versions: Version[]): string {
  const patterns = versions.map(({ version, schemaUrl }) =>
    schemaUrl.endsWith(`/${version}.0`) ? `${escapeRegExp(schemaUrl.slice(0, -1))}\\d+` : escapeRegExp(schemaUrl),
  );
  return matches("scope.schema_url", `^(${patterns.join("|")})$`);
}

function clueHolds({ key, values, unless }: KeyClue): string {
  return all(values ? oneOf(attribute(key), values) : isSet(attribute(key)), holds({ absent: unless }));
}

function byKeys(registry: Registry): string[] {
  const found = position(registry.name);
  // Neighbours that point to the same version share a statement.
  const runs: KeyClue[][] = [];
  for (const clue of keyClues(registry)) {
    if (runs.at(-1)?.[0]?.version === clue.version) runs.at(-1)?.push(clue);
    else runs.push([clue]);
  }
  const deciding = runs.map((run) => set(found, `${run[0]?.version}`, any(...run.map(clueHolds))));
  return [set(found, `${defaultVersionIndex(registry)}`), ...deciding];
}

/** The test that a span was found to come from one of these sources. */
export function isFrom(sources: Sources[]): string {
  const tests = sources.map(({ dialect, registry = "", since, before, mixed }) =>
    all(
      dialect && oneOf(DIALECT, [dialect]),
      mixed && `${EVIDENCE} == "clues"`,
      since !== undefined && `${position(registry)} >= ${since}`,
      before !== undefined && `${position(registry)} < ${before}`,
    ),
  );
  return any(...tests);
}

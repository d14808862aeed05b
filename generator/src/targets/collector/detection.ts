// Finds each span's versions as the shims do, and notes them in attributes that the last statement removes.
import { escapeRegExp } from "#common";
import {
  type Conventions,
  type Dialect,
  defaultVersionIndex,
  GEN_AI,
  keyLifetimes,
  type Lifetime,
  namePattern,
  parseSelection,
  type Registry,
  STAMP,
  successorsOf,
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
} from "./ottl.js";

export const NOTES = "spanwright.source.";
/** `stamp` if the span is wholly in the versions found, and `clues` if it may mix them. Unset on others' spans. */
export const EVIDENCE = attribute(`${NOTES}evidence`);
export const DIALECT = attribute(`${NOTES}dialect`);
/** The index of the span's version in the registry's list. */
export const position = ({ name }: Registry): string => attribute(`${NOTES}version.${name}`);

const stamp = attribute(STAMP);
const KEYS = 'span.cache["keys"]';

function stampHas(items: string[], rest = "(,|$)"): string {
  return matches(stamp, `(^|,)\\s*${alternatives(items)}${rest}`);
}

export function dialectsOf({ registries }: Conventions): Dialect[] {
  return registries.flatMap(({ dialects }) => dialects);
}

/** Tells our spans from other libraries', and from those of a version that is not known here. */
export function recognition(conventions: Conventions): string[] {
  const { registries } = conventions;
  const dialects = dialectsOf(conventions);
  const isReadable = ({ name, versions }: Registry) =>
    any(not(stampHas([`${name}@`], "")), stampHas(versions.map(({ version }) => `${name}@${version}`)));
  // The scope says who wrote a span, whereas one library's keys can be added to another's spans.
  const matchers = dialects
    .flatMap(({ name, match }) => match.map((matcher) => ({ name, ...matcher })))
    .sort((a, b) => Number(b.scope !== undefined) - Number(a.scope !== undefined));
  return [
    ...matchers.map(({ name, scope, ...condition }) =>
      set(
        DIALECT,
        literal(name),
        holds(condition),
        scope !== undefined && `HasPrefix(scope.name, ${literal(scope)})`,
        isUnset(DIALECT),
        isUnset(stamp),
      ),
    ),
    set(KEYS, "String(Keys(span.attributes))", isUnset(stamp), isUnset(DIALECT)),
    set(EVIDENCE, '"clues"', isUnset(stamp), any(isSet(DIALECT), ...ownSigns(conventions))),
    set(EVIDENCE, '"stamp"', isSet(stamp), ...registries.map(isReadable)),
    ...dialects.map(({ name }) => set(DIALECT, literal(name), `${EVIDENCE} == "stamp"`, stampHas([name]))),
  ];
}

function ownSigns({ registries, model }: Conventions): string[] {
  const prefixes = registries.flatMap((registry) => registry.prefixes);
  // GenAI also defines core keys such as `server.address`, which any library's span may have.
  const used = new Set(model.spans.flatMap(({ attributes }) => attributes.map(({ key }) => key)));
  const defined = [
    ...model.attributes.filter(({ id, registry }) => registry !== GEN_AI && used.has(id)).map(({ id }) => id),
    ...registries.flatMap((registry) => (registry.name === GEN_AI ? [] : [...keyLifetimes(registry).keys()])),
  ];
  const keys = [...new Set(defined)].filter((key) => !prefixes.some((prefix) => key.startsWith(prefix)));
  const names = model.spans.flatMap(({ match, names }) =>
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
  const found = position(registry);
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
  const byUrl = versions.flatMap((version, index) =>
    version.schemaUrl ? set(found, `${index}`, hasSchemaUrl([version])) : [],
  );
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

/** The last version that had all of the span's keys, but no later than the default unless a key calls for it. */
function byKeys(registry: Registry): string[] {
  const lifetimes = keyLifetimes(registry);
  const usual = defaultVersionIndex(registry);
  const indexes = [...registry.versions.keys()];
  const decide = (index: number, clues: (key: string, lifetime: Lifetime) => string[]) => {
    const tests = [...lifetimes].flatMap(([key, lifetime]) => clues(key, lifetime));
    return tests.length > 0 ? [set(position(registry), `${index}`, any(...tests))] : [];
  };
  const began = (index: number) => decide(index, (key, { first }) => (first === index ? [isSet(attribute(key))] : []));
  const ended = (index: number) =>
    decide(index, (key, { first, last, retiredValues }) => {
      const values = [...retiredValues].filter(([, until]) => until === index && until >= first && until < last);
      const path = attribute(key);
      const test =
        last === index
          ? isSet(path)
          : values.length > 0 &&
            oneOf(
              path,
              values.map(([value]) => value),
            );
      // A span that has both names was written for the newer one.
      return test ? [all(test, ...successorsOf(key, lifetimes).map((next) => isUnset(attribute(next))))] : [];
    });
  return [
    set(position(registry), `${usual}`),
    ...indexes.slice(usual + 1).flatMap(began),
    ...indexes.reverse().flatMap(ended),
  ];
}

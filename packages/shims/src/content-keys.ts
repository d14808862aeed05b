import { fitsWildcard, groupBy, memoize } from "#common";
import { conventions as builtIn } from "#conventions/data";
import {
  type Attribute,
  type Conventions,
  type KeyDeclaration,
  keyDeclarations,
  PRIVACIES,
  type Privacy,
} from "#model";
import { isMessage, MAX_WORDS } from "./content-names.js";
import type { ValueSort } from "./content-values.js";
import { withoutIndexes } from "./key-names.js";

/** All that can be decided about a key without seeing its value. */
export interface KeyRule {
  /** What to report it by, which is one name for all the keys of a list. */
  name: string;
  /** It is `kept` when the user asks for it by name, and goes as a `message` when the key itself is one, whatever it holds. */
  privacy: Privacy | "undeclared" | "kept" | "message";
  /** What a safe key may hold. Anything else is as good as undeclared. */
  sort: ValueSort;
  /** A value that matches one of these is content. */
  contentIf: RegExp[];
  /** An undeclared key's value that matches one of these is safe. */
  safeIf: RegExp[];
  /** What to write in place of a removed value, where the key has a value for "unknown". */
  substitute?: string;
  /** In the body of a log event, it holds fields that are declared safe, as `message` holds `message.role`. */
  hasSafeFields: boolean;
}

export type KeyRules = (key: string) => KeyRule;

const OTHER = "_OTHER";
/** A key that is itself a message goes by this name, in reports and in `keepText`. */
const ATTRIBUTE_NAME = "attribute_name";

/** Gives the rules for the keys of one instrumentation scope: on the named event or, without a name, anywhere else. */
export type RulesOn = (scope: string | undefined, event?: string) => KeyRules;

export function createKeyRules(conventions: Conventions, keepText: readonly string[]): RulesOn {
  // A registry that does not build on the built-in ones still meets their keys, in other libraries' spans.
  const all = [...new Set([builtIn, conventions])].flatMap(keyDeclarations);
  const rulesIn = narrowedBy("scopes", all, (inScope) =>
    narrowedBy("events", inScope, (onEvent) => rulesFrom(onEvent, keepText)),
  );
  return (scope, event) => rulesIn(scope)(event);
}

/** Gives what `build` makes of the declarations that hold under a name. Most names have none of their own, and share one. */
function narrowedBy<Built extends object>(
  limit: "scopes" | "events",
  declarations: KeyDeclaration[],
  build: (holding: KeyDeclaration[]) => Built,
): (name: string | undefined) => Built {
  const general = declarations.filter((declaration) => !declaration[limit]);
  const limited = declarations.filter((declaration) => declaration[limit]);
  const shared = build(general);
  const under = memoize((name: string) => {
    const own = limited.filter((declaration) => declaration[limit]?.some((pattern) => fitsWildcard(pattern, name)));
    return own.length === 0 ? shared : build([...general, ...own]);
  });
  return (name) => (name === undefined ? shared : under(name));
}

function rulesFrom(declarations: KeyDeclaration[], keepText: readonly string[]): KeyRules {
  const families = declarations.filter(isFamily);
  const safeFields = declarations.filter(({ events, privacy }) => events && privacy === "safe");
  const exact = declarations.filter((declaration) => !isFamily(declaration));
  const byKey = groupBy(exact, ({ pattern }) => pattern);
  return memoize((key: string) => {
    const fitting = [...(byKey.get(key) ?? []), ...families.filter(({ pattern }) => fitsWildcard(pattern, key))];
    const hasSafeFields = safeFields.some(({ pattern }) => pattern.startsWith(`${key}.`));
    const rule = withKept({ ...ruleOf(key, fitting), hasSafeFields }, key, keepText);
    const isWanted = keepText.some((pattern) => pattern === ATTRIBUTE_NAME || fitsWildcard(pattern, key));
    return isWanted || !isMessage(key, MAX_WORDS.key) ? rule : { ...rule, name: ATTRIBUTE_NAME, privacy: "message" };
  });
}

function ruleOf(key: string, declarations: KeyDeclaration[]): Omit<KeyRule, "hasSafeFields"> {
  const [closest] = declarations.filter(({ when }) => when === undefined).sort(byPrecedence);
  const privacy = closest?.privacy ?? "undeclared";
  const patternsFor = (wanted: Privacy) =>
    declarations.flatMap(({ privacy, when }) =>
      when !== undefined && privacy === wanted ? new RegExp(when, "s") : [],
    );
  return {
    name: closest?.privacy === "content" ? closest.pattern : withoutIndexes(key),
    privacy,
    sort: sortOf(key, closest?.attribute),
    contentIf: patternsFor("content"),
    safeIf: patternsFor("safe"),
    substitute: closest?.attribute?.members?.some(({ value }) => value === OTHER) ? OTHER : undefined,
  };
}

/** A key's own entry comes first, then the longest pattern, then the most guarded. */
function byPrecedence(a: KeyDeclaration, b: KeyDeclaration): number {
  return (
    Number(isFamily(a)) - Number(isFamily(b)) ||
    b.pattern.length - a.pattern.length ||
    PRIVACIES.indexOf(b.privacy) - PRIVACIES.indexOf(a.privacy)
  );
}

function isFamily({ pattern }: KeyDeclaration): boolean {
  return pattern.includes("*");
}

function sortOf(key: string, attribute: Attribute | undefined): ValueSort {
  if (attribute?.type === "any") return "anything";
  if (attribute && !attribute.type.startsWith("string")) return "number-or-boolean";
  return attribute?.members || /[._](?:name|path)$/.test(key) ? "name" : "text";
}

/** A pattern such as `gen_ai.*` must not let prompts through, so content is kept only by its own name. */
function withKept(rule: KeyRule, key: string, keepText: readonly string[]): KeyRule {
  if (keepText.includes(key) || keepText.includes(rule.name)) return { ...rule, privacy: "kept" };
  if (rule.privacy === "content" || !keepText.some((pattern) => fitsWildcard(pattern, key))) return rule;
  return { ...rule, privacy: "safe", sort: "anything" };
}

import type {
  Builder,
  Condition,
  Deprecation,
  EnumMember,
  LinkUse,
  Requirement,
  Scalar,
  Section,
} from "./definitions.js";
import type { Change, Scope } from "./history.js";

/** Sets off a name or a value from the prose around it, and makes it safe for where the prose is shown. */
export type Quote = (text: string) => string;

export const NOUNS: Record<Section, string> = {
  attributes: "attribute",
  spans: "span type",
  events: "event",
  metrics: "metric",
  entities: "entity",
};

const LONGEST_QUOTED_VALUE = 120;

/** One sentence on what a change does, without its note. */
export function describeChange(change: Change, quote: Quote): string {
  const list = (items: readonly Scalar[]) => items.map((item) => quote(String(item))).join(", ");
  const on = "on" in change && change.on ? ` on ${list(scopeIds(change.on))}` : "";
  switch (change.op) {
    case "add":
      return `New ${change.ids.length === 1 ? NOUNS[change.section] : change.section}: ${list(change.ids)}.`;
    case "remove":
      return `The ${NOUNS[change.section]} ${quote(change.definition.id)} is removed.`;
    case "rename": {
      const back = change.downWhen ? ` It goes back only where ${describeCondition(change.downWhen, quote)}.` : "";
      return `The ${NOUNS[change.section]} ${quote(change.from)} becomes ${quote(change.to)}${on}.${back}`;
    }
    case "map_values": {
      const pairs = change.values.map(([from, to]) => `${list([from])} becomes ${list([to])}`);
      return `In ${quote(change.key)}, ${pairs.join(", ")}.`;
    }
    case "add_values":
      return `${quote(change.key)} gains ${list(change.values)}.`;
    case "remove_values":
      return `${quote(change.key)} loses ${list(change.members.map(({ value }) => value))}.`;
    case "level": {
      const [from, to] = [change.from, change.to].map((level) => (level ? describeLevel(level, quote) : "absent"));
      return `${list(change.keys)} ${change.keys.length === 1 ? "goes" : "go"} from ${from} to ${to}${on}.`;
    }
    case "edit":
      return `The ${NOUNS[change.section]} ${quote(change.id)} ${describeEdit(change, quote)}.`;
    case "convert":
      return `The converter ${quote(change.converter)} reshapes values${on}.`;
  }
}

function scopeIds(scope: Scope): string[] {
  return Object.values(scope).flat();
}

function describeEdit({ field, from, to }: Extract<Change, { op: "edit" }>, quote: Quote): string {
  if (to === null) return `loses its ${quote(field)}`;
  const describeItem = ITEMS[field] as ((item: unknown, quote: Quote) => string) | undefined;
  if (describeItem && Array.isArray(to)) {
    const [before = [], after = []] = [from, to].map((items) =>
      ((items ?? []) as unknown[]).map((item) => describeItem(item, quote)),
    );
    const onlyIn = (verb: string, items: string[], others: string[]) => {
      const unshared = items.filter((item) => !others.includes(item));
      return unshared.length > 0 ? [`${verb} ${unshared.join(", ")}`] : [];
    };
    return (
      [...onlyIn("loses", before, after), ...onlyIn("gains", after, before)].join(", and ") ||
      `changes its ${quote(field)}`
    );
  }
  if (field === "match") return `is now recognised where ${describeCondition(to as Condition, quote)}`;
  if (field === "deprecated") {
    const { renamedTo } = to as Deprecation;
    return `is deprecated${renamedTo ? ` in favour of ${quote(renamedTo)}` : ""}`;
  }
  const [before = [], after = []] = [from ?? [], to].map((value) => [value].flat());
  const isShort = (value: unknown) => typeof value !== "object" && String(value).length <= LONGEST_QUOTED_VALUE;
  if (![...before, ...after].every(isShort)) return `changes its ${quote(field)}`;
  const list = (values: unknown[]) => values.map((value) => quote(String(value))).join(", ") || "none";
  return `changes its ${quote(field)}${from === null ? "" : ` from ${list(before)}`} to ${list(after)}`;
}

/** The items of the fields that list structures, each by all that matters to telemetry or to code. */
const ITEMS: Record<string, (item: never, quote: Quote) => string> = {
  builders({ name, fixed = {} }: Builder, quote) {
    const values = Object.entries(fixed).map(([key, value]) => `${quote(key)} as ${quote(String(value))}`);
    return `the builder ${quote(name)}${values.length > 0 ? ` (which writes ${values.join(" and ")})` : ""}`;
  },
  links: ({ name, level, targets = [] }: LinkUse, quote) =>
    `the ${describeLevel({ level }, quote)} link ${quote(name)} to ${targets.map(quote).join(" or ") || "any span"}`,
  members: ({ id, value, stability, deprecated }: EnumMember, quote) =>
    `the ${deprecated ? "deprecated" : stability} value ${quote(String(value))}${id === value ? "" : ` (${quote(id)})`}`,
};

/** Such as "opt-in", or "required if the span failed" where a program can tell. */
export function describeLevel({ level, when }: Requirement, quote: Quote): string {
  if (when) return `required if ${describeCondition(when, quote)}`;
  return level === "opt_in" ? "opt-in" : level.replace("_", " ");
}

/** A clause, such as "`a` is set and the kind is CLIENT". */
export function describeCondition(condition: Condition, quote: Quote): string {
  const { attributes = {}, present = [], absent = [], kinds, status } = condition;
  const oneOf = (values: readonly Scalar[]) => values.map((value) => quote(String(value))).join(" or ");
  return [
    ...Object.entries(attributes).map(([key, values]) => `${quote(key)} is ${oneOf(values)}`),
    ...present.map((key) => `${quote(key)} is set`),
    ...absent.map((key) => `${quote(key)} is not set`),
    ...(kinds ? [`the kind is ${kinds.map((kind) => kind.toUpperCase()).join(" or ")}`] : []),
    ...(status ? ["the span failed"] : []),
  ].join(" and ");
}

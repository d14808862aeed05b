import type { Attribute, Model, Signal } from "./definitions.js";
import type { Conventions, KeyLists } from "./history.js";
import { allChanges, removedEntries, renamings } from "./renamings.js";

/** What may be in a key's text, from the least guarded to the most. */
export const PRIVACIES = ["safe", "sensitive", "content"] as const;

export type Privacy = (typeof PRIVACIES)[number];

/** One thing that a registry or a dialect says of a key's text. */
export interface KeyDeclaration {
  /** A key, in which `*` stands for any text. */
  pattern: string;
  privacy: Privacy;
  /** It holds only in instrumentation scopes whose names fit one of these patterns. */
  scopes?: string[];
  /** It holds only on events whose names fit one of these patterns. */
  events?: string[];
  /** It holds only for values that match this regular expression. */
  when?: string;
  /** The definition, where the key is a registry's own. */
  attribute?: Attribute;
}

/** All that the registries and their dialects say of keys, under every name that each key has had. */
export function keyDeclarations(conventions: Conventions): KeyDeclaration[] {
  const lists = conventions.registries.flatMap(({ otherKeys = [], dialects }) => [
    ...otherKeys,
    ...dialects.flatMap(({ keys }) => keys ?? []),
  ]);
  return [...definedKeys(conventions), ...lists.flatMap(listedKeys)];
}

function definedKeys(conventions: Conventions): KeyDeclaration[] {
  const { model } = conventions;
  const removed = removedEntries(allChanges(conventions), "attributes");
  const unvetted = new Set(conventions.registries.flatMap((registry) => registry.unvetted ?? []));
  const named = [...model.attributes, ...removed]
    .filter(({ id }) => !unvetted.has(id))
    .map((attribute) => ({ name: attribute.id, attribute }));
  for (const { from, to } of renamings(conventions).toReversed()) {
    if (unvetted.has(from)) continue;
    for (const { attribute } of named.filter(({ name }) => name === to)) named.push({ name: from, attribute });
  }
  return named.flatMap(({ name, attribute }) => {
    const privacy = attribute.content ? "content" : "safe";
    const events = attribute.id.includes(".") ? undefined : eventsThatOwn(attribute.id, model);
    const patterns = attribute.template ? [name, `${name}.*`] : [name];
    return patterns.map((pattern): KeyDeclaration => ({ pattern, privacy, events, attribute }));
  });
}

/** A key without a namespace that only events use, such as `reason`, is another library's anywhere else. */
function eventsThatOwn(key: string, { spans, events, metrics, entities }: Model): string[] | undefined {
  const uses = (signal: Signal) => signal.attributes.some((use) => use.key === key);
  const owners = events.filter(uses);
  if (owners.length === 0 || [...spans, ...metrics, ...entities].some(uses)) return undefined;
  return owners.map(({ id, name = id }) => name.replace(/\{[^}]*\}/g, "*"));
}

function listedKeys({ scopes, events, contentIf = {}, safeIf = {}, ...lists }: KeyLists): KeyDeclaration[] {
  const limits = { scopes, events };
  const byValue = (privacy: Privacy, keys: Record<string, string>) =>
    Object.entries(keys).map(([pattern, when]) => ({ pattern, privacy, ...limits, when }));
  return [
    ...PRIVACIES.flatMap((privacy) => (lists[privacy] ?? []).map((pattern) => ({ pattern, privacy, ...limits }))),
    ...byValue("content", contentIf),
    ...byValue("safe", safeIf),
  ];
}

import { type Conventions, renamings } from "#model";

/** Every name that a key has in any version or dialect, the newest first. */
export function keyNames(conventions: Conventions, key: string): string[] {
  const current = new Set(conventions.model.attributes.map(({ id }) => id));
  // A key that is still defined was renamed only on some spans, or now means something else.
  const pairs = renamings(conventions).filter(({ from }) => !current.has(from));
  const newest = pairs.reduce((name, { from, to }) => (name === from ? to : name), key);
  const names = new Set([newest]);
  for (const { from, to, partial } of pairs.toReversed()) if (names.has(to) && !partial) names.add(from);
  return [...names.add(key)];
}

/** The keys that hold arrays, under all their names. Readers need them for formats that write an array as text. */
export function arrayKeys(conventions: Conventions): string[] {
  const keys = new Set(conventions.model.attributes.filter(({ type }) => type.endsWith("[]")).map(({ id }) => id));
  return [...withEarlierNames(conventions, keys)];
}

/** Adds to `keys` every name that one of them had before. */
export function withEarlierNames(conventions: Conventions, keys: Set<string>): Set<string> {
  for (const { from, to } of renamings(conventions).toReversed()) if (keys.has(to)) keys.add(from);
  return keys;
}

/** `messages.0.role` and `messages.1.role` are one key, whose count differs from run to run. */
export function withoutIndexes(key: string): string {
  return key.replace(/\.\d+(?=\.|$)/g, ".*");
}

import { type Conventions, renamings } from "#model";

/** The keys that hold arrays, under all their names. Readers need them for formats that write an array as text. */
export function arrayKeys(conventions: Conventions): string[] {
  const keys = new Set(conventions.model.attributes.filter(({ type }) => type.endsWith("[]")).map(({ id }) => id));
  for (const { from, to } of renamings(conventions).toReversed()) if (keys.has(to)) keys.add(from);
  return [...keys];
}

/** `messages.0.role` and `messages.1.role` are one key, whose count differs from run to run. */
export function withoutIndexes(key: string): string {
  return key.replace(/\.\d+(?=\.|$)/g, ".*");
}

import { escapeRegExp, fitsWildcard } from "#common";
import { type Conventions, keyDeclarations } from "#model";
import { STACK_TRACE } from "./fields.js";

const sourceOf = (pattern: string) => pattern.split("*").map(escapeRegExp).join(".*");

/**
 * The keys that hold content wherever they are, under the names of all versions and dialects, as regular expressions.
 * A wildcard spares the safe keys that it covers, as `gen_ai.prompt.*` does `gen_ai.prompt.name`.
 */
export function contentKeys(conventions: Conventions): string[] {
  const general = keyDeclarations(conventions).filter(({ scopes, events, when }) => !scopes && !events && !when);
  const patternsOf = (wanted: string) =>
    new Set(general.filter(({ privacy }) => privacy === wanted).map(({ pattern }) => pattern));
  const safe = [...patternsOf("safe")];
  return [...patternsOf("content").add(STACK_TRACE)].map((pattern) => {
    const spared = safe.filter((key) => key !== pattern && fitsWildcard(pattern, key));
    return spared.map((key) => `(?!${sourceOf(key)}$)`).join("") + sourceOf(pattern);
  });
}

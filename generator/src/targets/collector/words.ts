// A vocabulary as regular expressions.
import { alternatives } from "./ottl.js";

/** Each meaning with the words that have it. */
export function byMeaning(words: [word: string, meaning: string][]): [meaning: string, words: string[]][] {
  const meanings = [...new Set(words.map(([, meaning]) => meaning))];
  return meanings.map((meaning) => [meaning, words.flatMap(([word, other]) => (other === meaning ? word : []))]);
}

/** Patterns for words that may begin a qualified id, as in `openai.chat`. The longest decides, so it comes last. */
export function qualified(words: [word: string, meaning: string][]): [meaning: string, pattern: string][] {
  return [1, 2, 3, 4]
    .flatMap((length) => byMeaning(words.filter(([word]) => word.split(".").length === length)))
    .map(([meaning, some]) => [meaning, `(?i)^${alternatives(some)}(\\.|$)`]);
}

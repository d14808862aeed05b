// Names are kept, but some libraries put a prompt where a name belongs, as OpenLLMetry does with a CrewAI task's description.

/** What stands in for a name that was removed. */
export const REMOVED_NAME = "[removed]";

/** The most words that are still a name. A key that is declared to hold a name has the benefit of the doubt. */
export const MAX_WORDS = { key: 3, name: 5, declaredName: 9 };

const JSON_OR_LINES = /^\s*[[{]\s*["'[{]|\S[ \t\r]*\n\s*\S/;
const SENTENCE = /\s\S*[\p{L}\p{N}][?!](?![\p{L}\p{N}])|[。？！]/u;
const FULL_STOP = /[\p{L}\p{N}]\.(?![\p{L}\p{N}])/u;
/** In a script without spaces, a word is about two characters. */
const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{1,2}|\p{Script=Thai}{1,5}|\p{L}\S*/gu;
const PLAIN_TOKEN = /^[!-z]{0,200}$/;
const FEWEST_WORDS_BEFORE_FULL_STOP = 4;

/** Whether text reads as something that was said: a sentence, several lines, JSON, or more words than a name has. */
export function isMessage(text: string, maxWords: number): boolean {
  if (PLAIN_TOKEN.test(text) && !text.startsWith("[")) return false;
  const words = text.match(WORD)?.length ?? 0;
  if (words > maxWords || JSON_OR_LINES.test(text) || SENTENCE.test(text)) return true;
  return words >= FEWEST_WORDS_BEFORE_FULL_STOP && FULL_STOP.test(text);
}

/** A key as it may be shown where its text was left out. */
export function shownKey(key: string): string {
  return isMessage(key, MAX_WORDS.key) ? REMOVED_NAME : key;
}

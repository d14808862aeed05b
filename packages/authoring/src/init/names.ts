import type { Attributes } from "#records";

/** Stands for a part of a name that varies and is in no attribute, so that no template can say it. */
export const UNEXPLAINED = "{}";

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const VARYING = /\S*[{}]\S*|(?<![\p{L}\p{N}])(?:[0-9a-f]{8}[0-9a-f-]*|\d+)(?![\p{L}\p{N}])/giu;

/** The template behind a span's name: `refund A17` with an order id of A17 is `refund {acme.order.id}`. */
export function inferTemplate(name: string, attributes: Attributes): string {
  const values = Object.entries(attributes)
    .filter(([key, value]) => !/[{}]/.test(key) && (typeof value === "string" || Number.isSafeInteger(value)))
    .map(([key, value]) => ({ key, text: String(value) }))
    .filter(({ text }) => text.trim() !== "")
    .sort((a, b) => b.text.length - a.text.length || (a.key < b.key ? -1 : 1));
  // The first word stays as it is: a template needs some fixed text to be recognised by.
  const head = /^\P{L}*[\p{L}\p{N}]*/u.exec(name)?.[0] ?? "";
  const fill = (text: string, from: number): string => {
    for (const { key, text: value } of values) {
      const at = findWhole(text, value, from);
      if (at >= 0) return `${fill(text.slice(0, at), from)}{${key}}${fill(text.slice(at + value.length), 0)}`;
    }
    return text.replace(VARYING, UNEXPLAINED);
  };
  return fill(name, head.length);
}

function findWhole(text: string, value: string, from: number): number {
  for (let at = text.indexOf(value, from); at >= 0; at = text.indexOf(value, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1)) && !WORD_CHARACTER.test(text.charAt(at + value.length))) return at;
  }
  return -1;
}

/** The template if its words with digits, such as `A17` but also `s3`, turn out to be ids. */
export function withoutIds(template: string): string {
  return template.replace(/\{[^{}]*\}|[\p{L}\p{N}]+/gu, (word, at: number) => {
    if (word.startsWith("{") || !/\p{N}/u.test(word)) return word;
    return at === 0 ? word.replace(/\p{N}.*/u, UNEXPLAINED) : UNEXPLAINED;
  });
}

/** A template's fixed words, as the end of an id. */
export function slugOf(template: string): string {
  const words = template
    .replace(/\{[^{}]*\}/g, " ")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase();
  return words.match(/[\p{L}\p{N}]+(\.[\p{L}\p{N}]+)*/gu)?.join("_") ?? "span";
}

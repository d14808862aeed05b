import type { AttributeValue } from "#records/core";
import { isMessage, MAX_WORDS } from "./content-names.js";
import { isStructure } from "./json.js";

export const MAX_TOKEN_LENGTH = 64;

const PLACEHOLDER = /^(?:<|\[|__)(?:elided|redacted|omitted|removed)(?:>|]|__)$/i;

/** The text in a value: none, only tokens such as ids and names, or free text such as a sentence or a document. */
export type TextKind = "none" | "token" | "free";

export function textIn(value: AttributeValue | undefined): TextKind {
  if (typeof value === "string") return kindOf(value);
  if (value instanceof Uint8Array) return value.length === 0 ? "none" : "free";
  if (!isStructure(value)) return "none";
  const kinds = Object.values(value).map(textIn);
  if (kinds.includes("free")) return "free";
  if (Array.isArray(value)) return kinds.includes("token") ? "token" : "none";
  // A map with any text in it is a document, as its JSON would be. Its keys may be text too.
  return kinds.includes("token") || Object.keys(value).some((key) => kindOf(key) === "free") ? "free" : "none";
}

function kindOf(text: string): TextKind {
  if (text === "" || PLACEHOLDER.test(text)) return "none";
  if (text === "{}" || text === "[]") return "token";
  return text.length > MAX_TOKEN_LENGTH || /^[[{"]|\s/.test(text) ? "free" : "token";
}

/** It holds nothing, or only the mark that its emitter left the value out. */
export function isEmpty(value: AttributeValue | undefined): boolean {
  if (typeof value === "string") return value === "" || PLACEHOLDER.test(value);
  return value === undefined || value === null || (isStructure(value) && Object.keys(value).length === 0);
}

/** What a key is declared to hold. Some emitters write a number or a boolean as text, which is still no text of a user's. */
export type ValueSort = "anything" | "text" | "name" | "number-or-boolean";

export function isOfSort(value: AttributeValue | undefined, sort: ValueSort): boolean {
  if (sort === "anything") return true;
  if (typeof value === "string" && sort === "name") return !isMessage(value, MAX_WORDS.declaredName);
  if (typeof value === "string")
    return sort === "text" || !Number.isNaN(Number(value)) || /^(?:true|false)$/i.test(value);
  if (Array.isArray(value)) return value.every((item) => !Array.isArray(item) && isOfSort(item, sort));
  return !(value instanceof Uint8Array) && !isStructure(value);
}

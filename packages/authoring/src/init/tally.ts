import { addTo } from "#common";
import type { ValueType } from "#model";
import { type Attributes, type AttributeValue, WholeDouble } from "#records";

const FREE_TEXT_KEY =
  /(^|[._])(prompts?|messages?|content|text|body|notes?|comment|query|input|output|question|answer|email)$/;
const FREE_TEXT_LENGTH = 80;

/** What has been seen of one key, anywhere. No value is kept. */
export class KeyTally {
  #type?: ValueType | "[]";
  #freeText: boolean;

  constructor(key: string) {
    this.#freeText = FREE_TEXT_KEY.test(key);
  }

  add(value: AttributeValue): void {
    this.#type = this.#type ? widen(this.#type, typeOf(value)) : typeOf(value);
    this.#freeText ||= typeof value === "string" && value.length > FREE_TEXT_LENGTH && value.includes(" ");
  }

  /** Keeps it from being marked as content. */
  expose(): void {
    this.#freeText = false;
  }

  get type(): ValueType {
    return this.#type === "[]" ? "string[]" : (this.#type ?? "any");
  }

  get content(): boolean {
    return this.#freeText && /^(string|any)/.test(this.type);
  }
}

/** `[]` is an empty list, which fits a list of any type. */
function typeOf(value: AttributeValue): ValueType | "[]" {
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return "int";
  if (typeof value === "number" || value instanceof WholeDouble) return "double";
  if (!Array.isArray(value)) return "any";
  if (value.length === 0) return "[]";
  const item = value.map(typeOf).reduce(widen);
  return item === "any" || item.endsWith("[]") ? "any" : (`${item}[]` as ValueType);
}

function widen(a: ValueType | "[]", b: ValueType | "[]"): ValueType | "[]" {
  if (a === b || (b === "[]" && a.endsWith("[]"))) return a;
  if (a === "[]" && b.endsWith("[]")) return b;
  return a.replace("int", "double") === b.replace("int", "double") ? (a.replace("int", "double") as ValueType) : "any";
}

/** How many spans or events of one sort there were, and how many of them had each key. */
export class SignalTally {
  count = 0;
  readonly keys = new Map<string, number>();
  readonly events = new Set<string>();

  add(attributes: Attributes): void {
    this.count++;
    for (const [key, value] of Object.entries(attributes))
      addTo(this.keys, key, value === null || value === "" ? 0 : 1);
  }

  absorb(other: SignalTally): void {
    this.count += other.count;
    for (const [key, count] of other.keys) addTo(this.keys, key, count);
    for (const event of other.events) this.events.add(event);
  }

  always(key: string): boolean {
    return this.keys.get(key) === this.count;
  }
}

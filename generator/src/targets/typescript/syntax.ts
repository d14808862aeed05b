// The one owner of how text from a registry becomes a literal, an identifier or a comment.
import { unicodeEscape } from "#common";
import { camelCase } from "#registry";

export const LINE_WIDTH = 120;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const RESERVED = `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield
  __proto__ __esModule exports globalThis module require Object`.split(/\s+/);

/** Source text that `literal` leaves as it is. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A call that a bundler may drop when its result is unused. */
export class PureCall {
  readonly callee: string;
  readonly values: unknown[];

  constructor(callee: string, ...values: unknown[]) {
    this.callee = callee;
    this.values = values;
  }
}

export function quote(value: string | number | boolean | null): string {
  if (typeof value === "number") return String(value);
  return JSON.stringify(value).replace(/[\u2028\u2029\p{Bidi_Control}]/gu, unicodeEscape);
}

export function propertyName(name: string): string {
  // Unless it is computed, this one sets the prototype.
  if (name === "__proto__") return `[${quote(name)}]`;
  return /^[a-z$_][\w$]*$/i.test(name) ? name : quote(name);
}

/** Plain data as an expression, on one line where that fits after `column` characters. */
export function literal(value: unknown, column = -Infinity, indent = ""): string {
  if (value instanceof Code) return value.text;
  if (typeof value !== "object" || value === null) return quote(value as string);
  const isCall = value instanceof PureCall;
  const isList = isCall || Array.isArray(value);
  const [open, close] = isCall ? [`/* @__PURE__ */ ${value.callee}(`, ")"] : isList ? "[]" : "{}";
  const entries = Object.entries(isCall ? value.values : value).filter(([, item]) => item !== undefined);
  const items = (column: number, indent: string) =>
    entries.map(([key, item]) => {
      const label = isList || (item instanceof Code && item.text === key) ? "" : `${propertyName(key)}: `;
      return label + literal(item, column + label.length, indent);
    });

  const inner = items(-Infinity, "").join(", ");
  const line = `${open}${isList || !inner ? inner : ` ${inner} `}${close}`;
  if (!inner || column + line.length < LINE_WIDTH) return line;
  // A call hugs an object that is its last argument.
  if (isCall && inner.endsWith("}")) return `${open}${items(LINE_WIDTH, indent).join(", ")})`;
  const deeper = `${indent}  `;
  return `${open}\n${items(deeper.length, deeper)
    .map((item) => `${deeper}${item},\n`)
    .join("")}${indent}${close}`;
}

/** Text that can neither end a comment nor be taken for a tag. */
export function commentText(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, " ")
    .replace(/(\*|^[ \t]*)\//gm, "$1\\/")
    .replace(/(?<![\w\\])[@#](?=\w)/g, "\\$&")
    .trim();
}

export function pascalCase(id: string): string {
  const name = camelCase(id);
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function upperSnakeCase(id: string): string {
  return (id.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_").toUpperCase();
}

/** Hands out names that are legal, and unlike each other and the reserved ones. The first to ask keeps its name. */
export function createNames(reserved: string[], keywords = RESERVED): (wanted: string) => string {
  const taken = new Set([...keywords, ...reserved]);
  return (wanted) => {
    const letters = wanted.replace(/[^\p{ID_Continue}$]|\u200c|\u200d|[\u{10000}-\u{10ffff}]/gu, "_");
    const base = IDENTIFIER.test(letters) ? letters : `_${letters}`;
    let name = base;
    for (let count = 1; taken.has(name); count++) name = count === 1 ? `${base}_` : `${base}_${count}`;
    taken.add(name);
    return name;
  };
}

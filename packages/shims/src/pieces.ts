// Tells whether one value says all that another does, whatever their shapes.
import { unlessEmpty } from "#common";
import { finishReason } from "#model";
import type { Fields } from "#providers";
import { DATA_URL } from "#providers";
import { WholeDouble } from "#records/core";
import { fromText } from "./cast.js";
import { isStructure, parseJson, stringifyJson } from "./json.js";

const SHAPE_FIELDS = new Set(["type", "role", "modality"]);
/** The words in those fields that only tell the shapes' messages, blocks and sources apart. */
const SHAPE_WORDS = new Set<unknown>([
  ...["message", "system", "user", "assistant", "model", "tool"],
  ...["text", "input_text", "output_text", "json", "content", "refusal", "reasoning", "thinking"],
  ...["image", "image_url", "input_image", "input_audio", "file", "input_file", "uri", "url", "base64", "data"],
  ...["function", "function_call", "tool_call", "tool-call", "tool_use", "server_tool_use"],
  ...["function_call_output", "function_call_result", "tool_call_response", "tool-result", "tool_result"],
]);
const FINISH_REASON_FIELDS = new Set(["finish_reason", "finish_reasons", "finishReason"]);
const MAY_HOLD_MORE = /^(?:\s*[[{]|data:)/;

/** The texts, numbers and flags in some values, at any depth and also inside JSON text. */
export class Pieces {
  /** The finish reasons that were found only in another spelling. */
  readonly respelt: [sought: string, found: string][] = [];
  readonly #held = new Set<string>();
  /** The finish reasons, by the conventions' word for each. */
  readonly #reasons = new Map<string, string>();
  /** Texts that may hold further pieces. Most questions are answered without parsing them. */
  readonly #unopened: [text: string, field: string][] = [];

  /** `field` is the name that the value stands under. */
  add(value: unknown, field = ""): this {
    if (Array.isArray(value)) {
      for (const item of value) this.add(item, field);
    } else if (isStructure(value)) {
      for (const name in value) this.add((value as Fields)[name], name);
    } else if (!isBlank(value)) {
      const piece = pieceOf(value, field);
      this.#held.add(piece);
      if (FINISH_REASON_FIELDS.has(field)) this.#reasons.set(finishReason(piece), piece);
      if (typeof value === "string" && MAY_HOLD_MORE.test(value)) this.#unopened.push([value, field]);
    }
    return this;
  }

  /** The value without all that is here, or `undefined` if that leaves nothing. A list's items keep their positions. */
  missing(value: unknown, field = ""): unknown {
    if (Array.isArray(value)) {
      const items = value.map((item) => this.missing(item, field) ?? null);
      return items.some((item) => item !== null) ? items : undefined;
    }
    if (!isStructure(value)) return this.#holds(value, field) ? undefined : value;
    const rest: [string, unknown][] = [];
    for (const name in value) {
      const missing = this.missing((value as Fields)[name], name);
      if (missing !== undefined) rest.push([name, missing]);
    }
    return unlessEmpty(rest) && Object.fromEntries(rest);
  }

  #holds(value: unknown, field: string): boolean {
    if (isBlank(value) || isPartOfShape(value, field)) return true;
    const piece = pieceOf(value, field);
    if (this.#held.has(piece)) return true;
    const reason = FINISH_REASON_FIELDS.has(field) && this.#reasons.get(finishReason(piece));
    if (reason) {
      this.respelt.push([piece, reason]);
      return true;
    }
    const inside = typeof value === "string" ? open(value) : undefined;
    if (inside !== undefined) return this.missing(inside, field) === undefined;
    this.#openAll();
    return this.#held.has(piece);
  }

  #openAll(): void {
    for (let next = this.#unopened.pop(); next; next = this.#unopened.pop()) {
      const [text, field] = next;
      this.add(open(text), field);
    }
  }
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

/** A word such as `input_text`, or an item's index. Another shape says the same by other means. */
function isPartOfShape(value: unknown, field: string): boolean {
  if (field === "index") return /^\d+$/.test(pieceOf(value, field));
  return SHAPE_FIELDS.has(field) && SHAPE_WORDS.has(value);
}

function pieceOf(value: unknown, field: string): string {
  // A flag says nothing without its name.
  if (typeof value === "boolean") return `${field}: ${value}`;
  if (value instanceof WholeDouble) return String(value.value);
  return value instanceof Uint8Array ? stringifyJson(value) : String(value);
}

/** What a text spells out: JSON, a list or flag as Python prints it, or the type and data of a `data:` URL. */
function open(text: string): unknown {
  const header = DATA_URL.exec(text)?.[0];
  if (header === undefined) return parseJson(text) ?? fromText(text, "boolean") ?? fromText(text, "string[]");
  return [header.slice("data:".length, -";base64,".length), text.slice(header.length)];
}

import { CUT } from "./copy.js";

/** Text this short is a role, a type or a name, which the structure needs more than it needs the room. */
const SHORT_TEXT = 24;
const FEW_KEYS = 8;

export function toText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The structure that JSON text holds. Anything else comes back as it is. */
export function fromText(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function fits(text: string, bytes: number, chars: number): boolean {
  return (
    text.length <= Math.min(bytes, chars) &&
    (text.length * 3 <= bytes || new TextEncoder().encode(text).length <= bytes)
  );
}

/** Cuts a value inside its structure, keeping about as much as fits, so that its text still parses. */
export function cutToFit(value: unknown, bytes: number, chars: number): unknown {
  const room = Math.min(bytes, chars);
  let best = typeof value === "object" ? (Array.isArray(value) ? [] : {}) : CUT.slice(0, room);
  let low = 1;
  let high = Math.max(room - CUT.length, low);
  // The right size may be 3 or 30,000, so the search halves ratios and not differences.
  for (let size = high; low <= high; size = Math.floor(Math.sqrt(low * high))) {
    const candidate = shrink(value, size);
    if (fits(toText(candidate), bytes, chars)) {
      best = candidate as typeof best;
      low = Math.floor(size * 1.05) + 1;
    } else {
      high = Math.floor(size * 0.95 - 0.01);
    }
  }
  return best;
}

/** Keeps `size` characters of each string and `size` items of each list: its first, and those at its end. */
function shrink(value: unknown, size: number): unknown {
  if (typeof value === "string") {
    if (value.length <= Math.max(size + CUT.length, SHORT_TEXT)) return value;
    // Half of a surrogate pair is not valid UTF-8.
    return value.slice(0, (value.codePointAt(size - 1) as number) > 0xffff ? size - 1 : size) + CUT;
  }
  if (typeof value !== "object" || !value) return value;
  if (Array.isArray(value)) {
    return value.filter((_, index) => !index || index > value.length - size).map((item) => shrink(item, size));
  }
  const entries = Object.entries(value).slice(0, Math.max(size, FEW_KEYS));
  return Object.fromEntries(entries.map(([key, item]) => [key, shrink(item, size)]));
}

import { isMapping, tried } from "#common";

/** One piece of a message in the conventions' shape, such as `text` or `tool_call`. */
export interface Part {
  type: string;
  [field: string]: unknown;
}

export interface Message {
  role: string;
  parts: Part[];
  name?: string;
  finish_reason?: string;
}

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return isMapping(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Unlike `String`, it cannot throw, as that does for a map with a key named `toString`. */
export function textOf(value: unknown): string {
  return typeof value === "object" || value === undefined ? "" : String(value);
}

/** Leaves out the fields that have no value. */
export function compact<T extends object>(fields: T): T {
  const present: Fields = {};
  for (const name in fields) if (fields[name] !== undefined && fields[name] !== null) present[name] = fields[name];
  return present as T;
}

export function nestsWithin(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (levels === 0) return false;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (!nestsWithin(item, levels - 1)) return false;
  }
  return true;
}

const MAX_ARGUMENT_DEPTH = 24;
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

/** Tool arguments as a structure, or as they came if they are not JSON, nest too deep or hold a number that would be rounded. */
export function parseArguments(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value) || LONG_NUMBER.test(value)) return value;
  const parsed: unknown = tried(() => JSON.parse(value));
  return parsed && nestsWithin(parsed, MAX_ARGUMENT_DEPTH) ? parsed : value;
}

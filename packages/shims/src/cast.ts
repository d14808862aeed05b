import type { ScalarType, ValueType } from "#model";
import { type AttributeValue, WholeDouble } from "#records/core";
import { parseJson } from "./json.js";

/** The same value in another type, or `undefined` if something would be lost. `exact` tells 1.0 from 1. */
export function cast(value: unknown, type: ValueType, exact: boolean): AttributeValue | undefined {
  if (type === "any") return value as AttributeValue;
  if (type.endsWith("[]")) {
    const items = (Array.isArray(value) ? value : [value]).map((item) =>
      cast(item, type.slice(0, -2) as ScalarType, exact),
    );
    return items.includes(undefined) ? undefined : (items as AttributeValue[]);
  }
  if (Array.isArray(value)) return value.length === 1 ? cast(value[0], type, exact) : undefined;
  if (value instanceof WholeDouble) return type === "double" && exact ? value : cast(value.value, type, exact);
  if (typeof value === "object" || value === undefined) return undefined;
  if (type === "string") return String(value);
  if (type === "boolean") return BOOLEANS.get(value);
  if (typeof value === "bigint") return type === "int" ? value : undefined;

  const number = Number(value);
  if (typeof value !== "number" && String(number) !== value) return undefined;
  if (type === "int") return Number.isSafeInteger(number) ? number : undefined;
  return exact && Number.isSafeInteger(number) ? new WholeDouble(number) : number;
}

const BOOLEANS = new Map<unknown, boolean>([
  [true, true],
  ["true", true],
  [false, false],
  ["false", false],
]);

const PYTHON_LIST = /^\['[^"\\]*'\]$/;

/** Reads a number, a flag or a list of strings that a library wrote as text, as JSON or as Python prints it. */
export function fromText(text: string, type: ValueType, exact = false): AttributeValue | undefined {
  if (type === "boolean") return text.length > "false".length ? undefined : BOOLEANS.get(text.toLowerCase());
  if (type !== "string[]") return cast(text, type, exact);
  const list = parseJson(PYTHON_LIST.test(text) ? text.replaceAll("'", '"') : text);
  return Array.isArray(list) && list.every((item) => typeof item === "string") ? list : undefined;
}

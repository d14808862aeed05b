import { type Attributes, type AttributeValue, setAttribute, WholeDouble } from "../record.js";
import { isObject, type JsonObject, parseIfJson } from "./json.js";
import { KeyPath } from "./key-path.js";
import { checkDepth, MAX_DEPTH, TooDeep } from "./limits.js";
import type { ChunkReader } from "./reading.js";

const VALUE_FIELDS = ["stringValue", "intValue", "doubleValue", "boolValue", "arrayValue", "kvlistValue", "bytesValue"];
const PAIR_FIELDS = ["key", "value"];
const LIST_FIELDS = ["values"];
const INTEGER = /^[+-]?\d{1,20}$/;

/** Reads a list of OTLP's `KeyValue`. */
export function readKeyValues(list: unknown, field: string, reading: ChunkReader, depth = 0): Attributes {
  const attributes: Attributes = {};
  let path: KeyPath | undefined = KeyPath.empty();
  for (const pair of reading.objects(list, field)) {
    const { key, value } = pair;
    if (reading.exact && (value === undefined || countFields(pair) > 2))
      reading.passOver(pair, "attribute", PAIR_FIELDS);
    if (typeof key !== "string") {
      reading.malformed(`${field}[].key`, "a string", key);
      continue;
    }
    const decoded = readAnyValue(value, key, reading, depth);
    if (decoded === undefined) continue;
    const known: KeyPath | undefined = path?.followedBy(key);
    const repeated = !known && Object.hasOwn(attributes, key);
    if (repeated) reading.note("repeated-key", key, `${key} is given more than once`);
    else path = known ?? path?.branch(key);
    setAttribute(attributes, known ? known.key : key, decoded);
  }
  return attributes;
}

function countFields(source: JsonObject): number {
  let fields = 0;
  for (const _ in source) fields++;
  return fields;
}

export function readAnyValue(
  any: unknown,
  key: string,
  reading: ChunkReader,
  depth: number,
): AttributeValue | undefined {
  if (any == null) return null;
  if (!isObject(any)) {
    reading.malformed(key, 'a typed value such as {"stringValue": "…"}', any);
    return undefined;
  }
  const fields = countFields(any);
  if (fields === 1 && typeof any.stringValue === "string") return any.stringValue;

  if (fields > 1 && VALUE_FIELDS.filter((name) => any[name] != null).length > 1) {
    reading.note("malformed", key, `${key} has values of more than one type`);
  }
  const value = decode(any, key, reading, depth);
  if (value !== undefined) {
    if (reading.exact && fields > 1) reading.passOver(any, "value", VALUE_FIELDS);
    return value;
  }
  const type = VALUE_FIELDS.find((name) => any[name] != null);
  if (!type && Object.values(any).every((member) => member === null)) return null;
  reading.note("malformed", key, type ? `the ${type} of ${key} is not valid` : `${key} has none of OTLP's value types`);
  return undefined;
}

function decode(any: JsonObject, key: string, reading: ChunkReader, depth: number): AttributeValue | undefined {
  if (any.intValue != null) return readInt(any.intValue, reading);
  if (any.doubleValue != null) return readDouble(any.doubleValue, depth === 0 ? key : undefined, reading);
  if (typeof any.boolValue === "boolean") return any.boolValue;
  if (typeof any.stringValue === "string") return any.stringValue;
  if (typeof any.bytesValue === "string") return new Uint8Array(Buffer.from(any.bytesValue, "base64"));
  if (depth === MAX_DEPTH) throw new TooDeep();
  const list = any.kvlistValue ?? any.arrayValue;
  if (reading.exact && isObject(list)) reading.passOver(list, "list", LIST_FIELDS);
  if (isObject(any.kvlistValue)) return readKeyValues(any.kvlistValue.values, key, reading, depth + 1);
  const items = isObject(any.arrayValue) ? (any.arrayValue.values ?? []) : undefined;
  return Array.isArray(items) ? items.map((item) => readAnyValue(item, key, reading, depth + 1) ?? null) : undefined;
}

/** A 64-bit integer, as a number or in digits. */
export function readInt(value: unknown, reading: ChunkReader): number | bigint | undefined {
  if (typeof value === "string") {
    if (!INTEGER.test(value)) return undefined;
    const number = Number(value);
    if (Number.isSafeInteger(number)) return number;
    const long = BigInt(value);
    if (BigInt.asIntN(64, long) !== long) return undefined;
    return reading.exact ? long : number;
  }
  if (value instanceof WholeDouble) return value.value;
  if (typeof value === "bigint") return value;
  if (typeof value !== "number" || !Number.isInteger(value)) return undefined;
  // Left as a number, `1e18` would be written as a double.
  return reading.exact && !Number.isSafeInteger(value) ? BigInt(value) : value;
}

/** A double, as a number or as text, which is how OTLP spells `NaN`. `key` is given when it is a whole attribute. */
export function readDouble(
  value: unknown,
  key: string | undefined,
  reading: ChunkReader,
): number | WholeDouble | undefined {
  const given = value instanceof WholeDouble ? value.value : value;
  const numeric =
    typeof given === "string" ? given.trim() !== "" : typeof given === "number" || typeof given === "bigint";
  const double = numeric ? Number(given) : Number.NaN;
  if (Number.isNaN(double) && String(given) !== "NaN") return undefined;
  if (!Number.isSafeInteger(double)) return double;
  if (reading.exact) return new WholeDouble(double);
  if (key !== undefined) reading.note("whole-double", key, `${key} is written as a double`);
  return double;
}

/** Some back ends give an array as its JSON text. */
export function restoreArray(key: string, text: AttributeValue | undefined, reading: ChunkReader): AttributeValue {
  if (typeof text !== "string" || !text.startsWith("[") || !reading.arrayKeys.includes(key)) return text ?? null;
  const items = parseIfJson(text, reading.exact) as AttributeValue[] | undefined;
  if (items) checkDepth(items);
  return items ?? text;
}

// The pieces of OTLP/JSON text that every signal has.
import { memoize } from "#common";
import { type Attributes, type AttributeValue, type Timestamp, WholeDouble } from "../record.js";
import { nanosOf } from "../time.js";
import { toBase64 } from "./base64.js";
import { toPythonJson } from "./python-json.js";

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

/** Fields as they were read, each with its leading comma. */
export function membersText(fields: Attributes | undefined): string {
  let text = "";
  for (const field in fields) text += `,${quote(field)}:${toPythonJson(fields[field])}`;
  return text;
}

export function attributesText(owner: { attributes?: Attributes; dropped_attributes_count?: number }): string {
  const attributes = owner.attributes ? listOf("attributes", keyValues(owner.attributes)) : "";
  return attributes + optional("droppedAttributesCount", owner.dropped_attributes_count);
}

/** The text around a key's value. `join` gives flat strings, where `+` would leave pieces to be copied one by one. */
const labelsOf = memoize((key: string) => {
  const label = (comma: string, opening: string) => [comma, '{"key":', quote(key), ',"value":', opening].join("");
  const labels = (comma: string) => ({
    any: label(comma, ""),
    string: label(comma, '{"stringValue":"'),
    int: label(comma, '{"intValue":"'),
  });
  return { first: labels(""), later: labels(",") };
});

export function keyValues(attributes: Attributes): string {
  let text = "";
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    const labels = text === "" ? labelsOf(key).first : labelsOf(key).later;
    if (typeof value === "string" && !NEEDS_ESCAPE.test(value)) text += `${labels.string}${value}"}}`;
    else if (Number.isSafeInteger(value)) text += `${labels.int}${value}"}}`;
    else text += `${labels.any}${anyValue(value)}}`;
  }
  return text;
}

export function anyValue(value: AttributeValue | undefined): string {
  switch (typeof value) {
    case "string":
      return `{"stringValue":${quote(value)}}`;
    case "boolean":
      return `{"boolValue":${value}}`;
    case "number":
      return Number.isSafeInteger(value) ? `{"intValue":"${value}"}` : doubleValue(value);
    case "bigint":
      // Python's integers have no bound. Past OTLP's, only text keeps every digit.
      return `{"${BigInt.asIntN(64, value) === value ? "intValue" : "stringValue"}":"${value}"}`;
  }
  if (!value) return "{}";
  if (Array.isArray(value)) return listValue("arrayValue", value.map(anyValue).join());
  if (value instanceof WholeDouble) return doubleValue(value.value);
  if (value instanceof Uint8Array) return `{"bytesValue":"${toBase64(value)}"}`;
  return listValue("kvlistValue", keyValues(value));
}

const listValue = (type: string, items: string): string => `{"${type}":${braced(listOf("values", items))}}`;

function doubleValue(value: number): string {
  if (!Number.isFinite(value)) return `{"doubleValue":"${value}"}`;
  return `{"doubleValue":${Object.is(value, -0) ? "-0.0" : value}}`;
}

/** A time or an enum that cannot be converted is written as it was read, so that nothing is lost. */
export function timeText(time: Timestamp): string {
  return nanosOf(time) ?? escaped(time);
}

export function enumOf(names: readonly string[], name: string): number | string {
  const number = names.indexOf(name);
  if (number >= 0) return number;
  return /^\d{1,9}$/.test(name) ? Number(name) : name;
}

/** A member with its leading comma, or nothing for a default value, which OTLP leaves out. */
export function optional(field: string, value: string | number | null | undefined): string {
  return value ? `,"${field}":${typeof value === "string" ? quote(value) : value}` : "";
}

export function listOf(field: string, items: string): string {
  return items === "" ? "" : `,"${field}":[${items}]`;
}

export const braced = (members: string): string => `{${members.slice(1)}}`;
export const escaped = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text).slice(1, -1) : text);
export const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

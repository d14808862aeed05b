import { perShared } from "#common";
import type { SpanRecord } from "../record.js";
import { objectText, toPythonJson } from "./python-json.js";

const sharedJson = perShared<object, string>(toPythonJson);

/** One line of a mirror, byte for byte as Python AG2 would write it, without the line end. */
export function toMirrorLine(record: SpanRecord): string {
  return objectText(record, fieldText);
}

function fieldText(value: unknown, field: string): string {
  return value && (field === "resource" || field === "scope") ? sharedJson(value) : toPythonJson(value);
}

import type { Attributes } from "#records";
import { asText } from "#traces";
import type { Fields } from "./types.js";

/** Each key of `all` with its text in `visible`, or with `null` if stripping removed it. */
export function fieldsOf(all: Attributes, visible: Attributes): Fields {
  return Object.keys(all).map((key) => [key, Object.hasOwn(visible, key) ? (asText(visible[key]) ?? "null") : null]);
}

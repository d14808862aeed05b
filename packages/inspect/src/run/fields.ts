import type { Attributes } from "#records";
import { shownKey } from "#shims/core";
import { asText } from "#traces";
import { withoutMedia } from "./media.js";
import type { Fields } from "./types.js";

/** Each key of `all` with its text in `visible`, or with `null` if stripping removed it. */
export function fieldsOf(all: Attributes, visible: Attributes): Fields {
  const textAt = (key: string) => withoutMedia(asText(visible[key]) ?? "null");
  return Object.keys(all).map((key) => (Object.hasOwn(visible, key) ? [key, textAt(key)] : [shownKey(key), null]));
}

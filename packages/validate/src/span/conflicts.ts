import {
  ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS as CACHE_READ,
  ATTR_GEN_AI_USAGE_CACHE_WRITE_INPUT_TOKENS as CACHE_WRITE,
} from "#conventions/constants";
import { hasKey, type MatchableSpan } from "#model";
import type { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import type { KeyFault } from "./undeclared.js";

export type KeyCheck = (attributes: MatchableSpan["attributes"]) => Fault | undefined;

/** Another version's name is legal beside this version's, as long as the two do not plainly disagree. */
export function createKeyCheck(key: string, { fault, unless: twin, beside }: KeyFault, edition: Edition): KeyCheck {
  if (twin === undefined) return () => fault;
  const members = edition.attributes.get(twin)?.members?.filter(({ deprecated }) => !deprecated) ?? [];
  const isMember = (text: unknown) => members.some(({ value }) => value === text);
  const cacheKeys = [CACHE_READ, CACHE_WRITE].flatMap((name) => edition.namesOf(name));
  const message = `${quote(key)} and ${quote(twin)} name one attribute, but have different values.`;
  const conflict: Fault = { code: "conflicting-values", attribute: key, message };

  return (attributes) => {
    if (!hasKey(attributes, twin)) return fault;
    const values = [attributes[key], attributes[twin]];
    if (values[0] === values[1]) return beside;
    // Versions spell one value differently, and older counts may leave the cache out.
    const disagree = values.every((value) => typeof value === "number")
      ? !cacheKeys.some((name) => hasKey(attributes, name))
      : values.every(isMember);
    return disagree ? conflict : beside;
  };
}

import { memoize } from "#common";
import {
  ATTR_GEN_AI_PROVIDER_NAME,
  ATTR_GEN_AI_RESPONSE_MODEL,
  ATTR_GEN_AI_TOOL_NAME,
  ATTR_GEN_AI_OPERATION_NAME as OPERATION,
} from "#conventions/constants";
import { hasKey } from "#model";
import type { SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { type Fault, isIdentifier, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";

const NO_OPERATION: Fault = {
  code: "missing-attribute",
  attribute: OPERATION,
  message: `${quote(OPERATION)} is missing from a span that has a GenAI call's other attributes, so it has no type.`,
};

/** Says why a span with attributes of ours has no type, if it should have one. */
export function createUntypedCheck(edition: Edition): (record: SpanRecord) => Fault | undefined {
  const matched = edition.model.spans.flatMap(({ match }) => Object.keys(match?.attributes ?? {}));
  const markers = [...new Set(matched)].filter((key) => key !== OPERATION && edition.isOurs(key));
  const callKeys = [ATTR_GEN_AI_PROVIDER_NAME, ATTR_GEN_AI_TOOL_NAME, ATTR_GEN_AI_RESPONSE_MODEL].flatMap((key) =>
    edition.namesOf(key).filter((name) => edition.isOurs(name)),
  );
  // A registry in Weaver's own format cannot say which operation is which span type.
  const members = matched.includes(OPERATION) ? edition.attributes.get(OPERATION)?.members : undefined;
  const operations = members?.map(({ value }) => String(value));
  const isSlip = memoize((operation: string) => nearMissOf(operation, operations ?? []) !== undefined);

  return ({ attributes, name }) => {
    const operation = attributes[OPERATION];
    if (operation === undefined && operations && callKeys.some((key) => hasKey(attributes, key))) return NO_OPERATION;
    const marker = markers.find((key) => hasKey(attributes, key) && !callKeys.includes(key));
    if (marker !== undefined) return fitsNoType(marker, attributes[marker]);
    // A wrong type and a slip are reported as such.
    if (!operations || typeof operation !== "string") return undefined;
    const isKnown = (word: string | undefined) => operations.includes(word as string);
    if (!isKnown(operation) && isSlip(operation)) return undefined;
    if (operation === "" || isKnown(operation) || isKnown(name.split(" ")[0])) return fitsNoType(OPERATION, operation);
    const message = `The operation${isIdentifier(operation) ? ` ${quote(operation)}` : ""} is not one of the conventions'.`;
    return { code: "custom-operation", attribute: OPERATION, message };
  };
}

export function fitsNoType(key: string, value: unknown): Fault {
  const shown = isIdentifier(value) ? ` is ${quote(value)}, which` : "";
  const message = `${quote(key)}${shown} fits no span type with the span's other attributes, kind and name.`;
  return { code: "unknown-span-type", attribute: key, message };
}

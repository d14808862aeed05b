import { lazy, memoize } from "#common";
import {
  ATTR_GEN_AI_PROVIDER_NAME,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_MODEL,
  ATTR_GEN_AI_TOOL_NAME,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_OPERATION_NAME as OPERATION,
} from "#conventions/constants";
import { createKeyMatcher, createSpanMatcher, hasKey, lineage, type SpanType } from "#model";
import type { SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { either, type Fault, isIdentifier, quote } from "../findings.js";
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
  // Either alone may be an application's own note on a request.
  const usageKeys = [ATTR_GEN_AI_REQUEST_MODEL, edition.spell(ATTR_GEN_AI_USAGE_INPUT_TOKENS)];
  const checkName = createNameSlipCheck(edition);
  const fittingByKeys = createKeyMatcher(edition.model);
  const matcher = lazy(() => createSpanMatcher(edition.model));

  return ({ attributes, name, kind }) => {
    const has = (key: string) => hasKey(attributes, key);
    const rivals = fittingByKeys({ attributes, name, kind });
    if (rivals.length > 1) return ambiguous(rivals);
    const operation = attributes[OPERATION];
    if (operation === undefined && operations && (callKeys.some(has) || usageKeys.every(has))) return NO_OPERATION;
    const marker = markers.find((key) => has(key) && !callKeys.includes(key));
    if (marker !== undefined) {
      const named = matcher()({ name, kind, attributes: { ...attributes, [marker]: undefined } });
      return named ? contradicts(marker, named) : fitsNoType(marker, attributes[marker]);
    }
    if (operation === undefined) return checkName(name, has);
    // A wrong type and a slip are reported as such.
    if (!operations || typeof operation !== "string") return undefined;
    const isKnown = (word: string | undefined) => operations.includes(word as string);
    if (!isKnown(operation) && isSlip(operation)) return undefined;
    if (operation === "" || isKnown(operation) || isKnown(name.split(" ")[0])) return fitsNoType(OPERATION, operation);
    const message = `The operation${isIdentifier(operation) ? ` ${quote(operation)}` : ""} is not one of the conventions'.`;
    return { code: "custom-operation", attribute: OPERATION, message };
  };
}

/** A type without a `match` is known only by its name, so a slip in the name would hide the span from every rule. */
function createNameSlipCheck(edition: Edition): (name: string, has: (key: string) => boolean) => Fault | undefined {
  const firstWord = (text: string) => text.split(/[ {]/, 1)[0] as string;
  const types = edition.model.spans
    .filter(({ match }) => !match)
    .map(({ id, names, attributes }) => ({
      keys: attributes.map(({ key }) => key).filter((key) => edition.isOurs(key)),
      words: names.map(firstWord).filter((word) => word !== ""),
      fault: {
        code: "span-name",
        about: id,
        message: `To count as ${id}, the span should be named ${either(names.map(quote))}.`,
      } as const,
    }));
  return (name, has) => {
    const written = name.toLowerCase().split(/[\s./:]+/);
    const isMeant = (words: string[]) =>
      nearMissOf(firstWord(name), words) ?? words.some((word) => written.includes(word));
    return types.find(({ keys, words }) => keys.some(has) && isMeant(words))?.fault;
  };
}

/** Judges a value of `marker` on a span that has `type` by its other attributes. */
export function createMarkerCheck(
  marker: string,
  type: SpanType,
  { model }: Edition,
): (value: unknown) => Fault | undefined {
  const operationsOf = ({ match }: SpanType) => match?.attributes?.[OPERATION] ?? [];
  return (value) => {
    const claimed = model.spans.find(({ match }) => match?.attributes?.[marker]?.some((known) => known === value));
    if (!claimed) return fitsNoType(marker, value);
    // What keeps the span from that refinement, its kind or its operation, is reported as such.
    if (lineage(model.spans, claimed.id).includes(type.id)) return undefined;
    const sameOperation = operationsOf(claimed).some((operation) => operationsOf(type).includes(operation));
    return sameOperation ? fitsNoType(marker, value) : contradicts(marker, type);
  };
}

function ambiguous(types: SpanType[]): Fault {
  const ids = types.map(({ id }) => id);
  return {
    code: "ambiguous-span-type",
    about: ids.join(","),
    message: `The span could be ${either(ids)}, so it was checked as none of them.`,
  };
}

function contradicts(key: string, { id }: SpanType): Fault {
  const message = `${quote(key)} contradicts the span's name and other attributes, which are those of ${id}.`;
  return { code: "conflicting-span-type", attribute: key, message };
}

function fitsNoType(key: string, value: unknown): Fault {
  const shown = isIdentifier(value) ? ` is ${quote(value)}, which` : "";
  const message = `${quote(key)}${shown} fits no span type with the span's other attributes, kind and name.`;
  return { code: "unknown-span-type", attribute: key, message };
}

import { lazy, memoize } from "#common";
import {
  ATTR_ERROR_TYPE,
  ATTR_GEN_AI_REQUEST_TEMPERATURE,
  ATTR_GEN_AI_REQUEST_TOP_P,
  ATTR_GEN_AI_TOOL_CALL_ARGUMENTS,
  ATTR_GEN_AI_TOOL_CALL_RESULT,
  ATTR_SERVER_ADDRESS,
  ATTR_SERVER_PORT,
  GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_INFERENCE,
  GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI,
} from "#conventions/constants";
import { type Attribute, allChanges, GEN_AI, type Scalar, type ScalarType } from "#model";
import type { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";
import { createStructureCheck } from "./structure.js";

export type ValueCheck = (value: unknown) => Fault | undefined;

const MAY_BE_PLAIN_TEXT: string[] = [ATTR_GEN_AI_TOOL_CALL_ARGUMENTS, ATTR_GEN_AI_TOOL_CALL_RESULT];

/** Upstream's own files disagree on when these were renamed. */
const SPELT_EITHER_WAY = [GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_INFERENCE, GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI];

/** What a mistake in the emitting program leaves in place of a value. */
const isBlank = (text: unknown) => text === "" || text === "undefined" || text === "[object Object]";

const IS_TYPE: Record<ScalarType, (value: unknown) => boolean> = {
  string: (value) => typeof value === "string",
  boolean: (value) => typeof value === "boolean",
  int: (value) => Number.isInteger(value) || typeof value === "bigint",
  double: (value) => typeof value === "number" || typeof value === "bigint",
};

/** Values that have the right type and still cannot be meant. */
const IMPLAUSIBLE = new Map<string, [test: (value: never) => boolean, flaw: string]>([
  [ATTR_GEN_AI_REQUEST_TEMPERATURE, [(temperature: number) => temperature < 0, "is negative"]],
  [ATTR_GEN_AI_REQUEST_TOP_P, [(share: number) => share < 0 || share > 1, "is not between 0 and 1"]],
  [ATTR_SERVER_PORT, [(port: number) => port > 65535, "is above 65535"]],
  [
    ATTR_SERVER_ADDRESS,
    [(host: string) => /^https?:\/\/|^[^:/]+:\d+$/.test(host), "is a URL or has a port; it should be the host alone"],
  ],
  [
    ATTR_ERROR_TYPE,
    [(type: string) => /: |\n|( \S+){5}/.test(type), "reads like a message; it should be a class name or a code"],
  ],
]);

/** Compiles the check of one attribute's value. It gives the first fault that it finds. */
export function createValueCheck(attribute: Attribute, key: string, required: boolean, edition: Edition): ValueCheck {
  const { id, type, jsonSchema } = attribute;
  if (type === "any") {
    if (!jsonSchema) return () => undefined;
    const check = createStructureCheck(key, jsonSchema, MAY_BE_PLAIN_TEXT.includes(id));
    return attribute.registry === GEN_AI ? excusingNewestShape(check, id, edition) : check;
  }
  const itemType = type.replace("[]", "") as ScalarType;
  const isType = IS_TYPE[itemType];
  const checkItem = withPolicies(createItemCheck(attribute, key, required, edition), attribute, key);
  const mistyped = memoize((found: string) => wrongType(key, type, found));
  if (type === "string" && !attribute.members && !attribute.pattern && !IMPLAUSIBLE.has(id)) {
    // The commonest case by far, so it makes no further call.
    return (value) =>
      typeof value !== "string" ? mistyped(describe(value)) : isBlank(value) ? checkItem(value) : undefined;
  }
  if (type === itemType) return (value) => (isType(value) ? checkItem(value) : mistyped(describe(value)));
  return (value) => {
    if (!Array.isArray(value)) return mistyped(describe(value));
    for (const item of value) {
      if (item === null || item === undefined) continue;
      const fault = isType(item) ? checkItem(item) : mistyped(`an array holding ${describe(item)}`);
      if (fault) return fault;
    }
    return undefined;
  };
}

/** Adds what a registry demands beyond the type. A slip from a member says more than that the value is none. */
function withPolicies(
  check: ValueCheck,
  { closed, members = [], pattern, maximum }: Attribute,
  key: string,
): ValueCheck {
  const fault = (code: Fault["code"], flaw: string): Fault => ({
    code,
    attribute: key,
    message: `${quote(key)} ${flaw}.`,
  });
  if (closed) {
    const legal = new Set(members.map(({ value }) => String(value)));
    const unlisted = fault(
      "illegal-value",
      `is not one of its closed enum's values: ${[...legal].map(quote).join(", ")}`,
    );
    return (value) => {
      const found = check(value);
      return legal.has(String(value)) || found?.code === "near-miss-value" || found?.code === "renamed-value"
        ? found
        : unlisted;
    };
  }
  if (maximum !== undefined) {
    const above = fault("out-of-range", `is above its maximum of ${maximum}`);
    return (value) => ((value as number) > maximum ? above : check(value));
  }
  if (pattern === undefined) return check;
  const expression = new RegExp(pattern, "u");
  const unmatched = fault("illegal-value", `does not match its pattern, ${quote(pattern)}`);
  return (value) => (expression.test(value as string) ? check(value) : unmatched);
}

/**
 * The newest version's shape passes where the span may be of that version. Under a stamp it is a note, since
 * Spanwright's first release wrote it under all of them.
 */
function excusingNewestShape(check: ValueCheck, id: string, { conventions, mayBeNewer }: Edition): ValueCheck {
  const schema = conventions.model.attributes.find((attribute) => attribute.id === id)?.jsonSchema;
  if (!schema) return check;
  const checkNewest = lazy(() => createStructureCheck(id, schema, false));
  return (value) => {
    const fault = check(value);
    if (!fault || checkNewest()(value)) return fault;
    return mayBeNewer ? undefined : { ...fault, ifStamped: "A later version allows it." };
  };
}

function createItemCheck(attribute: Attribute, key: string, required: boolean, edition: Edition): ValueCheck {
  const { id, type, content, minimum = Number.NEGATIVE_INFINITY } = attribute;
  const implausible = (flaw: string): Fault => ({
    code: "implausible-value",
    attribute: key,
    message: `${quote(key)} ${flaw}.`,
  });
  const [isImplausible, flaw = ""] = IMPLAUSIBLE.get(id) ?? [];
  const checkSense: ValueCheck = (value) => (isImplausible?.(value as never) ? implausible(flaw) : undefined);

  if (!type.startsWith("string")) {
    const belowMinimum: Fault = {
      code: "out-of-range",
      attribute: key,
      message: `${quote(key)} is below its minimum of ${minimum}.`,
    };
    return (value) => {
      if ((value as number) < minimum) return belowMinimum;
      return typeof value === "number" && !Number.isFinite(value)
        ? implausible("is not a finite number")
        : checkSense(value);
    };
  }
  const checkText: ValueCheck = (value) => {
    if (value === "") return required && type === "string" ? implausible("is required, but is empty") : undefined;
    return !content && isBlank(value) ? implausible(`is the text "${value}"`) : checkSense(value);
  };
  if (!attribute.members?.length) return checkText;
  const checkMember = createEnumCheck(attribute, key, edition);
  const verdictOf = memoize((value: string) => checkText(value) ?? checkMember(value) ?? null);
  return (value) => verdictOf(value as string) ?? undefined;
}

/** Enums are open, so only a slip from a known value, or another version's spelling of one, is a fault. */
function createEnumCheck(
  { id, members = [] }: Attribute,
  key: string,
  edition: Edition,
): (value: string) => Fault | undefined {
  const { conventions, source } = edition;
  const names = edition.namesOf(id);
  const own = members.map(({ value }) => String(value));
  const newest = conventions.model.attributes.find((attribute) => attribute.id === names[0])?.members ?? [];
  const later = newest.map(({ value }) => String(value));
  const pairs = allChanges(conventions).flatMap((change) =>
    change.op === "map_values" && names.includes(change.key) ? change.values : [],
  );
  return (value) => {
    if (own.includes(value)) return undefined;
    const spellings = spellingsOf(value, pairs);
    if (SPELT_EITHER_WAY.some((known) => spellings.has(known))) return undefined;
    const replacement = own.find((known) => spellings.has(known));
    if (replacement !== undefined) {
      if (edition.guessed || edition.dialect || !edition.attributes.has(id)) return undefined;
      const message = `${quote(key)} is ${quote(value)}, which ${source.label} spells ${quote(replacement)}.`;
      return { code: "renamed-value", attribute: key, message };
    }
    // `_OTHER` stands for any value, so nothing is a slip from it.
    const known = [...own, ...later].filter((member) => member !== "_OTHER");
    const lacksMiddleWord = (member: string) => member.replace(/\.[^.]+\./, ".") === value;
    const meant = later.includes(value) ? undefined : (nearMissOf(value, known) ?? known.find(lacksMiddleWord));
    if (meant === undefined) return undefined;
    const message = `${quote(key)} is ${quote(value)}. Did you mean ${quote(meant)}?`;
    return { code: "near-miss-value", attribute: key, message };
  };
}

/** The value's older and newer spellings. */
function spellingsOf(value: string, pairs: [Scalar, Scalar][]): Set<Scalar> {
  const spellings = new Set<Scalar>([value]);
  for (const [from, to] of pairs) if (spellings.has(from)) spellings.add(to);
  for (const [from, to] of pairs.toReversed()) if (spellings.has(to)) spellings.add(from);
  return spellings;
}

export function wrongType(key: string, type: string, found: string): Fault {
  return { code: "wrong-type", attribute: key, message: `${quote(key)} must be of type ${type}, but is ${found}.` };
}

function describe(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "an array";
  if (value instanceof Uint8Array) return "bytes";
  if (typeof value === "object") return "a map";
  if (IS_TYPE.int(value)) return "an int";
  if (typeof value === "number") return "a double";
  return typeof value === "string" ? "a string" : "a boolean";
}

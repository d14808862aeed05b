import { type Attribute, prefixOf, type Scalar } from "#model";
import { type Position, placeOf } from "../source.js";
import type { Resolution } from "./context.js";
import type { AuthoredCondition } from "./values.js";

export function checkCondition(condition: AuthoredCondition, context: Resolution): void {
  for (const [key, values] of Object.entries(condition.attributes ?? {})) {
    checkValues(key, values, placeOf(condition, "attributes", key), context);
  }
  context.findAll("attributes", condition.present, placeOf(condition, "present"));
  context.findAll("attributes", condition.absent, placeOf(condition, "absent"));
}

/** Checks that the attribute exists and can have these values. */
export function checkValues(key: string, values: Scalar[], place: Position, context: Resolution): void {
  const attribute = context.find("attributes", key, place);
  const wrong = attribute && values.find((value) => !canHold(attribute, value));
  const members = attribute?.closed ? attribute.members?.map(({ value }) => value) : undefined;
  const unlisted = members && values.find((value) => !members.includes(value) && !prefixOf(value));
  if (wrong === undefined && unlisted !== undefined)
    place.report("wrong-value", `"${key}" is never ${JSON.stringify(unlisted)}. Write one of: ${members?.join(", ")}.`);
  if (wrong === undefined) return;
  place.report(
    "wrong-value",
    `"${key}" is never ${JSON.stringify(wrong)}. Write a value of its type, ${attribute?.type}.`,
  );
}

export function canHold({ type }: Attribute, value: Scalar): boolean {
  if (type === "int") return Number.isInteger(value);
  return type === "any" || typeof value === (type === "double" ? "number" : type);
}

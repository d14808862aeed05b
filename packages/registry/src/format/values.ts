import { isMapping } from "#common";
import type { Scalar } from "#model";
import {
  choice,
  described,
  dictionary,
  either,
  oneOrMore,
  plain,
  refined,
  required,
  type Shape,
  struct,
} from "./shape.js";

const isScalar = (value: unknown): value is Scalar =>
  typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

export const scalar = plain("text, a number, true or false", { type: ["string", "number", "boolean"] }, isScalar);
export const number = plain("a number", { type: "number" }, (value): value is number => Number.isFinite(value));
export const flag = plain("true or false", { type: "boolean" }, (value) => typeof value === "boolean");
export const mapping = plain("a mapping", { type: "object" }, isMapping);
export const anything = plain("anything", {}, (_): _ is unknown => true);

/** Unquoted, `1.40` would be the number 1.4, so it is taken as it was typed. */
export const text: Shape<string> = {
  schema: { type: ["string", "number"] },
  expected: "text",
  fits: isScalar,
  take: (value: Scalar, place) => (typeof value === "string" ? value : (place.spelling ?? String(value))),
};

export const prose = refined(text, (value) => value.trim());

export const id = refined(text, (value, place) =>
  value.trim() === "" ? place.report("wrong-value", `${place.label} is empty. Write a name.`) : value,
);

/** With the flag that JSON Schema's `pattern` has, if that is what it is for. */
const expression = (flags: string) =>
  refined(text, (source, place) => {
    try {
      new RegExp(source, flags);
      return source;
    } catch (error) {
      return place.report("wrong-value", `${(error as Error).message}. Write one that JavaScript accepts.`);
    }
  });

export const regularExpression = expression("");
export const schemaPattern = expression("u");

export const kind = choice("internal", "client", "server", "producer", "consumer");

export const stability = described(
  "A stable entry may not break without a major version.",
  choice("development", "alpha", "beta", "release_candidate", "stable", "experimental", "deprecated"),
);

export const deprecation = either(
  prose,
  struct({
    reason: required(choice("renamed", "obsoleted", "uncategorized", "unspecified"), "unspecified"),
    renamed_to: id,
    note: prose,
  }),
);

export const explainedLevel = refined(
  struct({ conditionally_required: prose, recommended: prose, opt_in: prose }),
  (level, place) =>
    Object.keys(level).length === 1
      ? level
      : place.report("wrong-value", "Write one level and its condition, as in `conditionally_required: If it failed.`"),
);

export const LEVELS = ["required", "conditionally_required", "recommended", "opt_in"] as const;
export const requirementLevel = either(choice(...LEVELS), explainedLevel);

export const conditionFields = {
  attributes: described("Each key has this value, or one of these.", dictionary(oneOrMore(scalar))),
  present: oneOrMore(id),
  absent: oneOrMore(id),
  kind: oneOrMore(kind),
  status: choice("error"),
};

export const condition = struct(conditionFields);

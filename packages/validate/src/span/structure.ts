import { createRequire } from "node:module";
import { memoize } from "#common";
import { type Validator, valueValidators } from "#conventions/value-validators";
import { embedSchema, type JsonSchema } from "#model";
import { type Fault, quote } from "../findings.js";

export type StructureCheck = (value: unknown) => Fault | undefined;

/** Ajv's compiler takes longer to load than a short run lasts, so it is loaded only for a schema of the user's own. */
const validatorOf = memoize((schemaText: string): Validator => {
  const generated = valueValidators.get(schemaText);
  if (generated) return generated;
  const { Ajv2020 }: typeof import("ajv/dist/2020.js") = createRequire(import.meta.url)("ajv/dist/2020.js");
  return new Ajv2020({ strict: false, validateSchema: false }).compile(embedSchema(JSON.parse(schemaText)));
});

/** Checks a value as it is. */
export function createShapeCheck(key: string, schema: JsonSchema): StructureCheck {
  const validate = validatorOf(JSON.stringify(schema));
  return (value) => (validate(value) ? undefined : misshapen(key, validate));
}

/** Checks a structured value, or the JSON text that stands for one where an SDK has no structured attributes. */
export function createStructureCheck(key: string, schema: JsonSchema, mayBePlainText: boolean): StructureCheck {
  const checkValue = createShapeCheck(key, schema);
  if (mayBePlainText) return (value) => (typeof value === "string" ? undefined : checkValue(value));

  // Instructions and tool definitions are mostly the same from one call to the next.
  let lastText: string | undefined;
  let lastFault: Fault | undefined;
  return (value) => {
    if (typeof value !== "string") return checkValue(value);
    if (value !== lastText) [lastText, lastFault] = [value, checkText(key, value, checkValue)];
    return lastFault;
  };
}

function checkText(key: string, text: string, checkValue: StructureCheck): Fault | undefined {
  try {
    return checkValue(JSON.parse(text));
  } catch (error) {
    if (error instanceof RangeError) {
      return { code: "invalid-structure", attribute: key, message: `${quote(key)} is nested too deeply to check.` };
    }
    return wasCut(text)
      ? {
          code: "truncated-json",
          attribute: key,
          message: `${quote(key)} is not valid JSON: it was truncated, probably by a length limit.`,
        }
      : { code: "invalid-json", attribute: key, message: `${quote(key)} is text that is not valid JSON.` };
  }
}

/** Whether the text is good JSON up to its end, not counting a mark such as `...`. */
function wasCut(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  const markLength = /(?:\.{3}|\u2026)?\s?(?:[[(<]truncated[\])>])?$/i.exec(text.slice(-16))?.[0].length ?? 0;
  const kept = text.slice(0, text.length - markLength);
  try {
    JSON.parse(kept);
    return false;
  } catch (error) {
    const { message } = error as SyntaxError;
    return message.startsWith("Unexpected end of JSON") || new RegExp(` at position ${kept.length}\\b`).test(message);
  }
}

function misshapen(key: string, { errors }: Validator): Fault {
  // Where a schema has alternatives, the one that got furthest is the one that was meant.
  const deepest = (errors ?? []).toSorted((a, b) => b.instancePath.length - a.instancePath.length)[0];
  const path = deepest?.instancePath.replace(/\/\d+(?=\/|$)/g, "[]").replaceAll("/", ".");
  const place = path ? quote(path) : "it";
  const message = `${quote(key)} is not in the convention's shape: ${place} ${deepest?.message}.`;
  return { code: "invalid-structure", attribute: key, message };
}

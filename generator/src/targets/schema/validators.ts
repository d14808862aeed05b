import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import { UserError } from "#common";
import { type Conventions, embedSchema, type JsonSchema, valueSchemas } from "#model";
import { NOTICE } from "../../target.js";

const VALIDATOR_TYPE = `export interface Validator<Valid = unknown> {
  (value: unknown): value is Valid;
  /** Why the last value failed. */
  errors?: { instancePath: string; keyword: string; message?: string; params: Record<string, unknown> }[] | null;
}`;

/** The two helpers that Ajv's code may load with `require`, which a module lacks. */
const HELPERS = {
  'require("ajv/dist/runtime/ucs2length").default': "(text) => [...text].length",
  'require("ajv/dist/runtime/equal").default':
    'function equal(a, b) { return a === b || (!!a && !!b && typeof a === "object" && typeof b === "object" && Array.isArray(a) === Array.isArray(b) && Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]))); }',
};

export function recordValidators(schema: JsonSchema): string {
  return moduleText([
    'import type { AnySpanRecord } from "./records.js";',
    VALIDATOR_TYPE,
    standaloneCode({ record: schema }),
    "/** Checks one parsed line of a mirror against record.schema.json. */",
    "export const validateRecord: Validator<AnySpanRecord> = record;",
  ]);
}

/** Apart from the record's validator, so that `validate` loads only these. */
export function valueValidators(conventions: Conventions): string {
  const schemas = valueSchemas(conventions);
  const entries = schemas.map((schema, index) => `  [${JSON.stringify(JSON.stringify(schema))}, value${index}],\n`);
  return moduleText([
    VALIDATOR_TYPE,
    standaloneCode(Object.fromEntries(schemas.map((schema, index) => [`value${index}`, embedSchema(schema)]))),
    "/** A validator for each `json_schema` of any version, by the schema's JSON text. */",
    `export const valueValidators: ReadonlyMap<string, Validator> = new Map([\n${entries.join("")}]);`,
  ]);
}

function moduleText(statements: string[]): string {
  return `// ${NOTICE}\n// @ts-nocheck\n${statements.join("\n")}\n`;
}

/** Code that imports nothing and declares a constant for each schema, under its name. */
function standaloneCode(schemas: Record<string, JsonSchema>): string {
  const names = Object.keys(schemas);
  const text = JSON.stringify(schemas);
  const ajv = new Ajv2020({
    code: { source: true, esm: true, lines: true },
    inlineRefs: false,
    loopEnum: Number.POSITIVE_INFINITY,
    meta: false,
    validateSchema: false,
    strict: false,
    ownProperties: INHERITED_KEY.test(text),
  });
  // Ajv2020 always turns these on, and their bookkeeping is half of its code.
  ajv.opts.unevaluated = text.includes('"unevaluated');
  ajv.opts.dynamicRef = text.includes('"$dynamic');
  try {
    for (const name of names) ajv.addSchema(withoutProse(schemas[name] as JsonSchema), name);
    const code = standalone.default(ajv, Object.fromEntries(names.map((name) => [name, name])));
    return Object.entries(HELPERS)
      .reduce((source, [required, inline]) => source.replaceAll(required, inline), code)
      .replace(/^"use strict";/, "")
      .replace(/^export (?=const \w+ = validate\d+;)/gm, "");
  } catch (error) {
    throw new UserError(`An attribute's json_schema cannot be compiled: ${(error as Error).message}`);
  }
}

/** Asking whether each key is an object's own is slow, and matters only for a key such as `constructor`. */
const INHERITED_KEY = new RegExp(`"(${Object.getOwnPropertyNames(Object.prototype).join("|")})"`);

/** Ajv copies each schema into its code. */
function withoutProse(schema: JsonSchema): JsonSchema {
  const isProse = (keyword: string, value: unknown) => keyword === "description" && typeof value === "string";
  return JSON.parse(JSON.stringify(schema), (keyword, value) => (isProse(keyword, value) ? undefined : value));
}

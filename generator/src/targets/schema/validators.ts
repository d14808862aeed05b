import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import { memoize, UserError } from "#common";
import { type Conventions, embedSchema, type JsonSchema, STAMP, valueSchemas } from "#model";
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

/** Chooses the validator of a record's versions. `LABELS` has each registry's, starting with the one to assume. */
const BY_STAMP = `/** Checks one parsed line of a mirror, against the schema of the versions that it is stamped with. */
export const validateRecord: Validator<AnySpanRecord> = (value) => {
  const stamp = String(value?.attributes?.["${STAMP}"]).split(",");
  const isNamed = (labels) => (named) => labels.some((label) => label.split("@")[0] === named.split("@")[0]);
  const versions = LABELS.map((labels) => stamp.find(isNamed(labels)) ?? labels[0]).join();
  const validate = VALIDATORS.get(versions);
  const isValid = validate?.(value) ?? false;
  const message = \`follows \${versions}, which builders cannot write: use spanwright validate\`;
  validateRecord.errors = validate ? validate.errors : [{ instancePath: "", keyword: "stamp", message, params: {} }];
  return isValid;
};`;

export function recordValidators(versions: { stamp: string; schema: JsonSchema }[], labels: string[][]): string {
  const parts = new Map<string, string>();
  const roots = versions.map(({ stamp, schema }) => ({ stamp, name: split(schema, parts) }));
  const schemas = Object.fromEntries([...parts].map(([text, name]) => [name, JSON.parse(text)]));
  return moduleText([
    'import type { AnySpanRecord } from "./records.js";',
    VALIDATOR_TYPE,
    // Stopping at the first error would nest the code once for each key, too deeply for thousands of them.
    standaloneCode(schemas, [...new Set(roots.map(({ name }) => name))], true),
    `const LABELS = ${JSON.stringify(labels)};`,
    `const VALIDATORS = new Map([\n${roots.map(({ stamp, name }) => `  [${JSON.stringify(stamp)}, ${name}],\n`).join("")}]);`,
    BY_STAMP,
  ]);
}

/** Names a schema and each of its definitions in `parts`, by their text, so that what versions share is compiled once. */
function split({ $defs, ...root }: JsonSchema, parts: Map<string, string>): string {
  const nameOf = memoize((definition: string): string => {
    const key = decodeURIComponent(definition).replaceAll("~1", "/").replaceAll("~0", "~");
    const text = JSON.stringify(definition ? ($defs as JsonSchema)[key] : root, (keyword, value) => {
      if (typeof value !== "string" || keyword !== "$ref") return value;
      const [, target = "", rest] = /^#\/\$defs\/([^/]+)(.*)/.exec(value) ?? [];
      return `${target === definition ? "" : nameOf(target)}#${rest}`;
    });
    if (!parts.has(text)) parts.set(text, `part${parts.size}`);
    return parts.get(text) as string;
  });
  return nameOf("");
}

/** Apart from the record's validator, so that `validate` loads only these. */
export function valueValidators(conventions: Conventions): string {
  const schemas = valueSchemas(conventions);
  const named = Object.fromEntries(schemas.map((schema, index) => [`value${index}`, embedSchema(schema)]));
  const entries = schemas.map((schema, index) => `  [${JSON.stringify(JSON.stringify(schema))}, value${index}],\n`);
  return moduleText([
    VALIDATOR_TYPE,
    standaloneCode(named, Object.keys(named), false),
    "/** A validator for each `json_schema` of any version, by the schema's JSON text. */",
    `export const valueValidators: ReadonlyMap<string, Validator> = new Map([\n${entries.join("")}]);`,
  ]);
}

function moduleText(statements: string[]): string {
  return `// ${NOTICE}\n// @ts-nocheck\n${statements.join("\n")}\n`;
}

/** Code that imports nothing and declares a constant for each of the named schemas. */
function standaloneCode(schemas: Record<string, JsonSchema>, names: string[], allErrors: boolean): string {
  const text = JSON.stringify(schemas);
  const ajv = new Ajv2020({
    code: { source: true, esm: true, lines: true },
    allErrors,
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
    for (const [name, schema] of Object.entries(schemas)) ajv.addSchema(withoutProse(schema), name);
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

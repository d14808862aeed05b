import { compile } from "json-schema-to-typescript";
import type { JsonSchema, Model, SpanType } from "#model";
import { oneOfValues } from "#model/record-schema";
import { NOTICE } from "../../target.js";

type Definitions = Record<string, JsonSchema>;

const TYPE_NAMES = { record: "SpanRecord", event: "SpanEvent", link: "SpanLink", time: "Timestamp" };

/** A type for each span type's record, and their union. */
export async function recordTypes(model: Model, schema: JsonSchema): Promise<string> {
  const $defs: Definitions = JSON.parse(JSON.stringify(schema.$defs), withoutConditionals);
  for (const [name, title] of Object.entries({ ...TYPE_NAMES, attributes: "KnownAttributes" })) {
    $defs[name] = { ...$defs[name], title };
  }
  const known = $defs.attributes?.properties as Definitions;
  const templates = model.attributes.filter(({ template }) => template).map(({ id }) => id);
  const union = {
    description: "The record of a span of any type that the registries declare.",
    anyOf: [...model.spans.map((span, index) => spanRecord(span, known, templates, index)), { $ref: "#/$defs/record" }],
    $defs,
  };
  return compile(union, "AnySpanRecord", {
    bannerComment: `// ${NOTICE}`,
    style: { printWidth: 120, bracketSpacing: true },
  });
}

/** The converter ignores `if`, which would leave empty types behind, and would paste a `tsType` in as code. */
function withoutConditionals(keyword: string, value: unknown): unknown {
  if (keyword === "tsType" || keyword === "tsEnumNames") return undefined;
  if (keyword !== "allOf" || !Array.isArray(value)) return value;
  const kept = value.filter((part) => part?.if === undefined);
  return kept.length > 0 ? kept : undefined;
}

function spanRecord(
  { id, brief, attributes, match }: SpanType,
  known: Definitions,
  templates: string[],
  index: number,
): JsonSchema {
  const required = attributes.filter(({ key, level }) => level === "required" && !templates.includes(key));
  const properties = Object.fromEntries([
    ...required.map(({ key }) => [key, { ...known[key], description: undefined }]),
    ...Object.entries(match?.attributes ?? {}).map(([key, values]) => [key, oneOfValues(values)]),
  ]);
  return {
    title: `${id.replace(/[^a-z\d]+/gi, " ").replace(/^[\d ]*$|^(?=[\d ])/, "span ")} record`,
    description: brief,
    allOf: [
      { $ref: "#/$defs/record" },
      // The converter would go through all the attributes again for each reference to them.
      exactly({
        attributes: {
          allOf: [index === 0 ? { $ref: "#/$defs/attributes" } : { tsType: "KnownAttributes" }, exactly(properties)],
        },
      }),
    ],
  };
}

function exactly(properties: JsonSchema): JsonSchema {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

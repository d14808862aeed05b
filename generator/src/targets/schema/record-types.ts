import { compile } from "json-schema-to-typescript";
import type { JsonSchema, Model, SpanType } from "#model";
import { isTemplate, oneOfValues } from "#model/record-schema";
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
  const union = {
    description: "The record of a span of any type that the registries declare.",
    anyOf: [...model.spans.map((span) => spanRecord(span, known, model)), { $ref: "#/$defs/record" }],
    $defs,
  };
  // Prettier would take longer than all the rest of `generate`, and only indentation is missing without it.
  const code = await compile(union, "AnySpanRecord", { bannerComment: `// ${NOTICE}`, format: false });
  return indent(code);
}

/** The converter ignores `if`, which would leave empty types behind, and would paste a `tsType` in as code. */
function withoutConditionals(keyword: string, value: unknown): unknown {
  if (keyword === "tsType" || keyword === "tsEnumNames") return undefined;
  if (keyword !== "allOf" || !Array.isArray(value)) return value;
  const kept = value.filter((part) => part?.if === undefined);
  return kept.length > 0 ? kept : undefined;
}

function spanRecord({ id, brief, attributes, match }: SpanType, known: Definitions, model: Model): JsonSchema {
  const required = attributes.filter(({ key, level }) => level === "required" && !isTemplate(key, model));
  const properties = Object.fromEntries([
    ...required.map(({ key }) => [key, { ...known[key], description: undefined }]),
    ...Object.entries(match?.attributes ?? {}).map(([key, values]) => [key, oneOfValues(values)]),
  ]);
  return {
    title: `${id.replace(/[^a-z\d]+/gi, " ").replace(/^[\d ]*$|^(?=[\d ])/, "span ")} record`,
    description: brief,
    allOf: [
      { $ref: "#/$defs/record" },
      exactly({ attributes: { allOf: [{ $ref: "#/$defs/attributes" }, exactly(properties)] } }),
    ],
  };
}

function exactly(properties: JsonSchema): JsonSchema {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function indent(code: string): string {
  let depth = 0;
  const lines = code.split("\n").map((line) => {
    if (/^(\/\*\*| \*)/.test(line)) return "  ".repeat(depth) + line;
    if (line.startsWith("}")) depth--;
    const indented = "  ".repeat(depth) + line;
    if (line.endsWith("{")) depth++;
    return indented.trimEnd();
  });
  return `${lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd()}\n`;
}

import { byId, isMapping } from "#common";
import type { Attribute } from "#model";
import type { SchemaOwner } from "../folder.js";
import type { Authored } from "../format/definitions.js";
import { canHold } from "../resolve/conditions.js";
import type { Resolution } from "../resolve/context.js";
import { declare, declaredBy, inDependencyOrder } from "../resolve/declarations.js";
import { placeOf } from "../source.js";

export function checkAttribute(authored: Authored<"attributes">, attribute: Attribute, context: Resolution): void {
  for (const key of ["minimum", "maximum", "at_most"] as const) {
    if (authored[key] === undefined || /^(int|double|any)/.test(attribute.type)) continue;
    placeOf(authored, key).report(
      "conflict",
      `"${key}" is for numbers. Remove it, or make the type int or double.`,
      "key",
    );
  }
  if (authored.pattern !== undefined && !attribute.type.startsWith("string"))
    placeOf(authored, "pattern").report(
      "conflict",
      '"pattern" is for text. Remove it, or make the type string.',
      "key",
    );
  if (Number(authored.maximum) < Number(authored.minimum))
    placeOf(authored, "maximum").report(
      "conflict",
      "No number lies between the two bounds. Write one above the minimum.",
    );
  if (authored.at_most !== undefined) context.find("attributes", authored.at_most, placeOf(authored, "at_most"));
  if (typeof authored.type === "string") return;

  const { members } = authored.type;
  declare("member", declaredBy("id", members));
  // A deprecated member may share its value with the one that replaces it.
  const current = members.filter(({ deprecated, value }) => !deprecated && value !== undefined);
  declare("value", declaredBy("value", current));
  for (const member of members.filter(({ id, value = id }) => !canHold(attribute, value))) {
    placeOf(member, "value").report(
      "wrong-value",
      `The first member is of type ${attribute.type}. Write a value of that type.`,
    );
  }
}

/** Each deprecated attribute's new key must exist, and must not lead back to it. */
export function checkSuccessors(attributes: Authored<"attributes">[], context: Resolution): void {
  const renamed = attributes.flatMap(({ key, deprecated }) =>
    typeof deprecated === "object" && deprecated.reason === "renamed"
      ? [{ id: key, place: placeOf(deprecated), authored: deprecated.renamed_to }]
      : [],
  );
  inDependencyOrder(byId(renamed), ({ place, authored: successor }, need) => {
    if (successor === undefined) place.report("missing-key", '"renamed_to" is missing. Add the new key.');
    else if (context.find("attributes", successor, place.at("renamed_to"))) need(successor, place.at("renamed_to"));
  });
}

/** Ajv is slow to load and to compile with, so only registries that bring schemas of their own pay for it. */
export async function checkJsonSchemas(owners: SchemaOwner[]): Promise<void> {
  const structured = owners.filter(({ json_schema }) => isMapping(json_schema));
  if (structured.length === 0) return;
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const ajv = new Ajv2020({ strict: false, logger: false, addUsedSchema: false });
  for (const owner of structured) {
    const { $schema: _, ...schema } = owner.json_schema as Record<string, unknown>;
    try {
      ajv.compile(schema);
    } catch (error) {
      placeOf(owner, "json_schema").report(
        "wrong-value",
        `Write a valid JSON Schema 2020-12: ${(error as Error).message}.`,
      );
    }
  }
}

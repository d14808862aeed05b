import type { Attribute, Entry, Model } from "#model";
import { constant, docsOf, type Statement, typeAlias } from "./source.js";
import { pascalCase, quote, upperSnakeCase } from "./syntax.js";

type Claim = (wanted: string) => string;

export interface Constants {
  statements: Statement[];
  /** The type of each enum of strings, by its attribute's key. */
  enumTypes: Map<string, string>;
}

export function constantsOf(model: Model, claim: Claim): Constants {
  const enumTypes = new Map<string, string>();
  const named = (prefix: string, entry: Entry, value = entry.id, suffix = "") =>
    constant(claim(`${prefix}_${upperSnakeCase(entry.id)}${suffix}`), quote(value), { docs: docsOf(entry) });

  const statements = [
    ...model.attributes.flatMap((attribute) => [
      named("ATTR", attribute),
      ...memberConstants(attribute, claim),
      ...enumType(attribute, claim, enumTypes),
    ]),
    ...model.spans.map((span) => named("SPAN", span)),
    ...model.events.flatMap((event) => [
      named("EVENT", event),
      ...(event.name && event.name !== event.id ? [named("EVENT", event, event.name, "_NAME")] : []),
    ]),
    ...model.metrics.map((metric) => named("METRIC", metric)),
    ...model.entities.map((entity) => named("ENTITY", entity)),
  ];
  return { statements, enumTypes };
}

function memberConstants({ id, members = [] }: Attribute, claim: Claim): Statement[] {
  return members.map((member) =>
    constant(claim(`${upperSnakeCase(id)}_VALUE_${upperSnakeCase(member.id)}`), quote(member.value), {
      docs: docsOf(member),
    }),
  );
}

/** Enums are open, and `string & {}` allows any string without hiding the known ones from editors. */
function enumType(attribute: Attribute, claim: Claim, types: Map<string, string>): Statement[] {
  if (!attribute.members?.length || !attribute.type.startsWith("string")) return [];
  const name = claim(`${pascalCase(attribute.id)}Value`);
  types.set(attribute.id, name);
  const options = [...new Set(attribute.members.map(({ value }) => quote(value))), "(string & {})"];
  const line = options.join(" | ");
  return [typeAlias(name, line.length < 80 ? line : options.join("\n| "), docsOf(attribute))];
}

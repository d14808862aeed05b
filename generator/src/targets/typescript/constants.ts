import type { Attribute, Entry, Model } from "#model";
import { constant, docsOf, type Statement, unionAlias } from "./source.js";
import { pascalCase, quote, upperSnakeCase } from "./syntax.js";

type Claim = (wanted: string) => string;

/** The name of the type of each enum of strings, by its attribute's key. */
export function enumTypesOf({ attributes }: Model, claim: Claim): Map<string, string> {
  const enums = attributes.filter(({ members, type }) => members?.length && type.startsWith("string"));
  return new Map(enums.map(({ id }) => [id, claim(`${pascalCase(id)}Value`)]));
}

export function constantsOf(model: Model, claim: Claim, enumTypes = new Map<string, string>()): Statement[] {
  const named = (prefix: string, entry: Entry, value = entry.id, suffix = "") =>
    constant(claim(`${prefix}_${upperSnakeCase(entry.id)}${suffix}`), value, undefined, docsOf(entry));

  return [
    ...model.attributes.flatMap((attribute) => [
      named("ATTR", attribute),
      ...memberConstants(attribute, claim),
      ...enumType(attribute, enumTypes.get(attribute.id)),
    ]),
    ...model.spans.map((span) => named("SPAN", span)),
    ...model.events.flatMap((event) => [
      named("EVENT", event),
      ...(event.name && event.name !== event.id ? [named("EVENT", event, event.name, "_NAME")] : []),
    ]),
    ...model.metrics.map((metric) => named("METRIC", metric)),
    ...model.entities.map((entity) => named("ENTITY", entity)),
  ];
}

function memberConstants({ id, members = [] }: Attribute, claim: Claim): Statement[] {
  return members.map((member) =>
    constant(
      claim(`${upperSnakeCase(id)}_VALUE_${upperSnakeCase(member.id)}`),
      member.value,
      undefined,
      docsOf(member),
    ),
  );
}

/** In an open enum, `string & {}` allows any string without hiding the known ones from editors. */
function enumType(attribute: Attribute, name: string | undefined): Statement[] {
  const options = [...new Set(attribute.members?.map(({ value }) => quote(value)))];
  if (!attribute.closed) options.push("(string & {})");
  return name ? [unionAlias(name, options, docsOf(attribute))] : [];
}

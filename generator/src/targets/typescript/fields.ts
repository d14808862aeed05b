import { byId, groupBy } from "#common";
import { type Attribute, type AttributeUse, asUsed, type Model, type Signal } from "#model";
import { camelCase } from "#registry";
import { docsOf, interfaceOf, type Statement, typeAlias } from "./source.js";
import { propertyName } from "./syntax.js";

export interface Field {
  name: string;
  attribute: Attribute;
  use: AttributeUse;
}

/** A signal's fields. Two that would clash keep their full names, in camel case or else as the keys themselves. */
export function createFieldFinder({ attributes }: Model): (signal: Signal) => Field[] {
  const byKey = byId(attributes);
  return (signal) => {
    const fields = signal.attributes.flatMap((use) => {
      const attribute = byKey.get(use.key);
      return attribute ? [{ name: attribute.field, attribute, use }] : [];
    });
    for (const fuller of [camelCase, (key: string) => key, (key: string) => `${key}_`]) {
      for (const field of clashing(fields)) field.name = fuller(field.attribute.id);
    }
    return fields;
  };
}

export const STACK_TRACE = "exception.stacktrace";

/** A stack trace starts with the error's message. With capture off, the runtime keeps an event's frames. */
export function isContent({ id, content }: Attribute): boolean {
  return content || id === STACK_TRACE;
}

/** Every object has a `constructor` and a `toString`, so those clash too. */
function clashing(fields: Field[]): Field[] {
  const byName = groupBy(fields, ({ name }) => name);
  return fields.filter(({ name }) => byName.get(name)?.length !== 1 || name in Object.prototype);
}

export function fieldsType(name: string, fields: Field[], enumTypes: Map<string, string>): Statement {
  if (fields.length === 0) return typeAlias(name, "NoFields");
  const isRequired = ({ use }: Field) => use.level === "required";
  return interfaceOf(
    name,
    [...fields.filter(isRequired), ...fields.filter((field) => !isRequired(field))].map((field) => {
      const { attribute, use } = field;
      const type = typeOf(attribute, enumTypes);
      return {
        name: propertyName(field.name),
        hasQuestionToken: !isRequired(field),
        type: isRequired(field) || type === "unknown" ? type : `${type} | undefined`,
        docs: docsOf(asUsed(attribute, use), `\`${attribute.id}\`.`, ...remarksOn(field)),
      };
    }),
  );
}

function remarksOn({ attribute, use }: Field): (string | undefined)[] {
  return [
    use.level === "conditionally_required" && use.condition ? `Required: ${use.condition}` : undefined,
    attribute.content ? "Written only when content capture is on." : undefined,
    attribute.inherit ? "Handed down to the spans below." : undefined,
  ];
}

const SCALARS: Record<string, string> = { string: "string", int: "number", double: "number", boolean: "boolean" };

function typeOf(attribute: Attribute, enumTypes: Map<string, string>): string {
  const { id, type, template, jsonSchema } = attribute;
  if (template)
    return `{ readonly [name: string]: ${typeOf({ ...attribute, template: false }, enumTypes)} | undefined }`;
  if (type === "any") return jsonSchema?.type === "array" ? "readonly unknown[] | string" : "unknown";
  const item = enumTypes.get(id) ?? SCALARS[type.replace("[]", "")];
  return type.endsWith("[]") ? `readonly ${item}[]` : (item as string);
}

import { byId } from "#common";
import { asUsed, type Conventions, type Selection, schemaUrlOf, templateKeys, type ValueType } from "#model";
import { createFieldFinder } from "../targets/typescript/fields.js";
import { mapKeys, namesOf } from "../targets/typescript/names.js";
import { type OlderVersion, pastAttribute, pastOf, pastValues } from "../targets/typescript/versions.js";
import { attributeView, documented } from "./attributes.js";

/** Builders and fields have their newest names, as in TypeScript. All else is as `version` writes it. */
export function buildersView(conventions: Conventions, selection: Selection, version: OlderVersion) {
  const fieldsOf = createFieldFinder(conventions.model);
  const spansThen = byId(version.model.spans);
  return conventions.model.spans.flatMap((span) => {
    const { id, steps } = pastOf(version, "spans", span.id);
    // A span type that did not exist yet is written as it is now.
    const templates =
      spansThen.get(id)?.names ?? span.names.map((name) => mapKeys(name, (key) => pastAttribute(key, steps).key));
    const names = span.names.length > 0 ? namesOf(templates, span.id) : [];
    const fields = fieldsOf(span).map(({ name, attribute, use }) => {
      const { key, values, type = attribute.type } = pastAttribute(use.key, steps);
      const view = attributeView({ ...asUsed(attribute, use), id: key, type: type as ValueType });
      const inherit = Boolean(attribute.inherit) && !view.content && type !== "any";
      return {
        ...view,
        name,
        required: use.level === "required",
        values: values.map(([from, to]) => ({ from, to })),
        named: names.flatMap(templateKeys).includes(key),
        inherit,
        own: inherit && use.inherit === false,
      };
    });
    return span.builders.map((builder) => {
      const fixed = pastValues(builder.fixed, steps);
      const given = fields.filter(({ key }) => !Object.hasOwn(fixed, key));
      return {
        name: builder.name,
        type: id,
        registry: span.registry,
        ...documented({ ...span, brief: builder.brief ?? span.brief }),
        kind: (spansThen.get(id) ?? span).kinds[0],
        schemaUrl: schemaUrlOf(conventions, selection, span.registry) ?? "",
        names,
        fixed: Object.entries(fixed).map(([key, value]) => ({ key, value })),
        fields: given,
        required: given.filter(({ required }) => required),
        own: given.filter(({ own }) => own),
      };
    });
  });
}

import { ROLES } from "#model";
import { PLACE, type Placed, type Position } from "../source.js";
import {
  choice,
  described,
  dictionary,
  either,
  keyed,
  list,
  oneOrMore,
  type Read,
  refined,
  required,
  struct,
} from "./shape.js";
import {
  anything,
  condition,
  deprecation,
  flag,
  id,
  kind,
  mapping,
  number,
  prose,
  requirementLevel,
  scalar,
  schemaPattern,
  stability,
  text,
} from "./values.js";

export const VALUE_TYPES = [
  "string",
  "int",
  "double",
  "boolean",
  "string[]",
  "int[]",
  "double[]",
  "boolean[]",
  "any",
] as const;

const placed = <T extends object>(value: T, place: Position): T & Placed => ({ ...value, [PLACE]: place });

export const wording = { brief: prose, note: prose, stability, deprecated: deprecation, annotations: mapping };
const documented = { ...wording, brief: required(prose, ""), stability: required(stability, "development") };

export const member = struct({ id: required(id), value: scalar, ...wording });

export const attributeType = either(
  choice(...VALUE_TYPES, ...VALUE_TYPES.map((type) => `template[${type}]` as const)),
  struct({
    members: required(list(member), []),
    closed: described("No other value is legal.", flag),
    allow_custom_values: flag,
  }),
);

export const attributeExtensions = {
  field: described("Its name in builders.", id),
  content: described("Written only when content capture is on.", flag),
  inherit: described("Handed down to the spans below.", flag),
  minimum: number,
  maximum: number,
  pattern: described("A regular expression that the text must match, anywhere unless it has ^ and $.", schemaPattern),
  at_most: described("The key of an attribute on the same span that this one may not exceed.", id),
  json_schema: described("The shape of a structured value, or the path of a file with it.", either(mapping, id)),
};

export const attribute = struct({
  key: required(id),
  type: required(attributeType, "any"),
  ...documented,
  examples: anything,
  ...attributeExtensions,
});

export const useFields = {
  requirement_level: requirementLevel,
  when: described("When a conditionally required attribute must be present.", condition),
  sampling_relevant: flag,
  examples: anything,
  ...wording,
};

const uses = list(
  keyed({
    ref: struct({
      ref: required(id),
      ...useFields,
      inherit: described("`false` keeps a value from being handed down to this signal.", flag),
    }),
    ref_group: struct({ ref_group: required(id) }),
  }),
);

const attributeGroup = struct({
  id: required(id),
  visibility: choice("internal", "public"),
  attributes: uses,
  ...wording,
});

const signalFields = {
  attributes: uses,
  requirement_level: choice("recommended", "opt_in"),
  entity_associations: list(anything),
};

const refinementFields = { id: required(id), ref: required(id), ...wording, ...signalFields };

const template = either(
  refined(id, (pattern, place) => placed({ pattern }, place)),
  struct({ pattern: required(id), note: prose }),
);

const spanName = either(
  refined(id, (pattern, place) => ({ templates: [placed({ pattern }, place)] })),
  struct({ note: prose, templates: described("The first whose attributes are all present applies.", list(template)) }),
);

const link = struct({
  name: required(id),
  brief: prose,
  ref: described("The span types that it may point at.", oneOrMore(id)),
  requirement_level: requirementLevel,
  attributes: described("Written on the link, to tell it from the span's other links.", dictionary(scalar)),
  agrees_on: described("Keys whose value must be the same on both spans.", oneOrMore(id)),
});

export const eventReferences = list(
  either(
    refined(id, (ref, place) => placed({ ref }, place)),
    struct({ ref: required(id), note: prose }),
  ),
);

const role = described("The part that it plays in a run, for totals and the rules between spans.", choice(...ROLES));

const spanFields = {
  other_kinds: described("Kinds that are legal too.", oneOrMore(kind)),
  name: spanName,
  match: described("How a span of this type is recognised. Without it the name decides, or else the keys.", condition),
  parents: described("Span types, or `root`.", oneOrMore(id)),
  never_under: described("Span types that cannot be its parent.", oneOrMore(id)),
  role,
  role_when: list(struct({ role: required(role, "other"), when: required(condition) })),
  links: list(link),
  events: eventReferences,
  builders: list(struct({ name: required(id), brief: prose, fixed: dictionary(scalar) })),
};

const eventFields = {
  name_template: described("The name on the wire, where it holds attributes' values.", id),
  severity: described("An OpenTelemetry severity number.", number),
  json_schema: described("The shape of a log event's body, or the path of a file with it.", either(mapping, id)),
};

export const instrument = choice("counter", "updowncounter", "gauge", "histogram");
const entityFields = { identity: uses, description: uses };

export const span = struct({
  type: required(id),
  kind: required(kind, "internal"),
  ...documented,
  ...signalFields,
  ...spanFields,
});
export const event = struct({ name: required(id), ...documented, ...signalFields, ...eventFields });
export const metric = struct({
  name: required(id),
  instrument: required(instrument, "gauge"),
  unit: required(text, ""),
  buckets: list(number),
  ...documented,
  ...signalFields,
});
export const entity = struct({ type: required(id), ...documented, ...signalFields, ...entityFields });

export const spanRefinement = struct({ ...refinementFields, kind, ...spanFields });
export const eventRefinement = struct({ ...refinementFields, ...eventFields });
export const metricRefinement = struct({ ...refinementFields, buckets: list(number) });
export const entityRefinement = struct({ ...refinementFields, ...entityFields });

const amendment = struct({
  ref: required(id),
  note: prose,
  match: described("How to recognise a span type that has no match.", condition),
  attributes: uses,
  links: list(link),
  events: eventReferences,
});

const patterns = list(id);
export const imports = described(
  "The signals to take from Weaver dependencies. `*` stands for any text.",
  struct({ spans: patterns, events: patterns, metrics: patterns, entities: patterns, attribute_groups: patterns }),
);

export const definitionLists = {
  attributes: list(attribute),
  attribute_groups: list(attributeGroup),
  spans: list(span),
  span_refinements: list(spanRefinement),
  events: list(event),
  event_refinements: list(eventRefinement),
  metrics: list(metric),
  metric_refinements: list(metricRefinement),
  entities: list(entity),
  entity_refinements: list(entityRefinement),
  amendments: described("Add to or tighten a dependency's signal wherever it occurs.", list(amendment)),
};

/** All of a registry's definition files as one. As JSON it is valid input again, which is how a lock file keeps it. */
export const definitions = struct({ ...definitionLists, imports: list(imports) });

export type Definitions = Required<Omit<Read<typeof definitions>, typeof PLACE>>;
export type Authored<List extends keyof Definitions> = Definitions[List][number];
export type AuthoredUse = Read<typeof uses>[number];

export function mergeDefinitions(parts: Partial<Definitions>[]): Definitions {
  const lists = [...Object.keys(definitionLists), "imports"] as (keyof Definitions)[];
  return Object.fromEntries(
    lists.map((name) => [name, parts.flatMap((part): unknown[] => part[name] ?? [])]),
  ) as Definitions;
}

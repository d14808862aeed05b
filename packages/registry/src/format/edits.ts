import type { Section } from "#model";
import { instrument, VALUE_TYPES } from "./definitions.js";
import { choice, list, oneOrMore, required, type Shape } from "./shape.js";
import { anything, flag, id, kind, mapping, number, stability, text } from "./values.js";

type Fields = Record<string, Shape<unknown> & { required?: true }>;

const mappings = list(mapping);
const common = {
  brief: required(text),
  note: text,
  stability: required(stability),
  deprecated: mapping,
  registry: required(id),
};
const signal = { ...common, attributes: required(mappings), refines: id };

/** The model's fields that an `edit` may name, and what they hold. A required one is never unset. */
export const EDITABLE: Record<Section, Fields> = {
  attributes: {
    ...common,
    type: required(choice(...VALUE_TYPES)),
    template: flag,
    members: mappings,
    field: required(id),
    examples: anything,
    content: flag,
    inherit: flag,
    closed: flag,
    minimum: number,
    maximum: number,
    pattern: text,
    atMost: id,
    jsonSchema: mapping,
  },
  spans: {
    ...signal,
    kinds: required(oneOrMore(kind)),
    names: required(oneOrMore(id)),
    match: mapping,
    parents: oneOrMore(id),
    neverUnder: oneOrMore(id),
    links: required(mappings),
    events: required(oneOrMore(id)),
    builders: required(mappings),
  },
  events: { ...signal, name: id, severity: number, jsonSchema: mapping },
  metrics: { ...signal, instrument: required(instrument), unit: required(text), buckets: list(number) },
  entities: signal,
};

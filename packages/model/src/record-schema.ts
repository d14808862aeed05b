import { byId, escapeRegExp, fitsWildcard } from "#common";
import type {
  Attribute,
  Condition,
  EventType,
  JsonSchema,
  Level,
  Model,
  Scalar,
  ScalarType,
  SpanType,
} from "./definitions.js";
import type { Deviation } from "./history.js";
import { lineage } from "./lineage.js";
import { deepestFirst, namePattern, prefixOf } from "./matcher.js";
import { isNamespaced } from "./names.js";
import { RECORD_ENVELOPE } from "./record-envelope.js";
import { embedSchema } from "./value-schema.js";

const JSON_TYPES: Record<ScalarType, string> = {
  string: "string",
  int: "integer",
  double: "number",
  boolean: "boolean",
};

type Definitions = Map<string, Attribute>;

/** Adds a schema to the definitions, and gives a reference to it. */
type Define = (schema: JsonSchema) => JsonSchema;

const MAX_CHAIN = 12;

const spanDefinition = (id: string) => `span.${id}`;
const eventDefinition = (id: string) => `event.${id}`;
const valueDefinition = (key: string) => `value.${key}`;

function pointer(definition: string): string {
  return `#/$defs/${encodeURIComponent(definition.replaceAll("~", "~0").replaceAll("/", "~1"))}`;
}

const ref = (definition: string): JsonSchema => ({ $ref: pointer(definition) });

/** JSON Schema 2020-12 of one line of a mirror. A span of no known type need only have a record's shape. */
export function recordSchema(model: Model, deviations: Deviation[] = []): JsonSchema {
  const definitions = byId(model.attributes);
  const excusesOn = ({ id }: SpanType) =>
    deviations.filter(
      ({ rule, spans }) =>
        rule === "missing-attribute" && (spans?.some((one) => lineage(model.spans, id).includes(one)) ?? true),
    );
  const carried = new Set(model.spans.flatMap((span) => span.events));
  const events = model.events.filter(({ id }) => carried.has(id));
  const values = model.attributes.flatMap(({ id, jsonSchema }) =>
    jsonSchema ? [[valueDefinition(id), embedSchema(jsonSchema, pointer(valueDefinition(id)))]] : [],
  );
  const chains: JsonSchema[] = [];
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Span record",
    type: "object",
    ...ref("record"),
    ...chooseSpanType(model.spans, (chain) => ref(`chain.${chains.push(chain)}`)),
    $defs: {
      ...RECORD_ENVELOPE,
      attributes: knownAttributes(model.attributes.filter(({ id }) => isNamespaced(id))),
      ...Object.fromEntries(values),
      ...Object.fromEntries(chains.map((chain, index) => [`chain.${index + 1}`, chain])),
      ...Object.fromEntries(events.map((event) => [eventDefinition(event.id), eventSchema(event, definitions)])),
      ...Object.fromEntries(
        model.spans.map((span) => [spanDefinition(span.id), spanSchema(span, events, definitions, excusesOn(span))]),
      ),
    },
  };
}

/** In the span matcher's order, so that both give a span the same type. */
function chooseSpanType(spans: SpanType[], define: Define): JsonSchema {
  const types = deepestFirst(spans);
  const branches = [
    ...types.flatMap(({ id, match }) => (match ? [{ id, test: conditionSchema(match) }] : [])),
    ...types.toReversed().flatMap(({ id, match, names }) => {
      const patterns = match ? [] : names.flatMap((template) => namePattern(template)?.source ?? []);
      return patterns.length > 0 ? [{ id, test: object({ name: matching(patterns.join("|")) }) }] : [];
    }),
  ];
  return firstOf(
    branches.map(({ id, test }) => [
      test,
      { ...ref(spanDefinition(id)), ...object({ attributes: ref("attributes") }) },
    ]),
    define,
  );
}

/** Applies the schema of the first test that passes. A long chain takes Ajv minutes to compile, so it is made of short ones. */
function firstOf(branches: [test: JsonSchema, schema: JsonSchema][], define: Define): JsonSchema {
  if (branches.length <= MAX_CHAIN) {
    return branches.reduceRight(
      (rest, [test, schema]) => ({ ...implies(test, schema), ...("if" in rest && { else: rest }) }),
      {},
    );
  }
  const groups = Array.from({ length: Math.ceil(branches.length / MAX_CHAIN) }, (_, index) =>
    branches.slice(index * MAX_CHAIN, (index + 1) * MAX_CHAIN),
  );
  return firstOf(
    groups.map((group) => [define({ anyOf: group.map(([test]) => test) }), define(firstOf(group, define))]),
    define,
  );
}

function knownAttributes(attributes: Attribute[]): JsonSchema {
  const schemas = (template: boolean, name: (key: string) => string) =>
    Object.fromEntries(
      attributes
        .filter((attribute) => Boolean(attribute.template) === template)
        .map((attribute) => [name(attribute.id), { description: attribute.brief, ...valueSchema(attribute) }]),
    );
  return {
    description: "The attributes that the registries declare. Others are allowed.",
    ...object(schemas(false, (key) => key)),
    patternProperties: schemas(true, (prefix) => namePattern(`${prefix}.{name}`)?.source ?? prefix),
  };
}

function valueSchema({ id, type, minimum, maximum, pattern, closed, members, jsonSchema }: Attribute): JsonSchema {
  if (type === "any") {
    const asText = { type: "string", contentMediaType: "application/json" };
    return jsonSchema ? { anyOf: [asText, ref(valueDefinition(id))] } : {};
  }
  const scalarType = JSON_TYPES[type.replace("[]", "") as ScalarType];
  const limits = { minimum, maximum, pattern, enum: closed ? members?.map(({ value }) => value) : undefined };
  const scalar = {
    type: scalarType,
    ...Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit !== undefined)),
  };
  // OpenTelemetry keeps a null in an array, to preserve the other items' positions.
  return type.endsWith("[]") ? { type: "array", items: { ...scalar, type: [scalarType, "null"] } } : scalar;
}

function spanSchema(span: SpanType, events: EventType[], definitions: Definitions, excuses: Deviation[]): JsonSchema {
  const carried = events.filter(({ id }) => span.events.includes(id)).map(({ id }) => ref(eventDefinition(id)));
  const links = span.links
    .filter(({ level }) => level === "required")
    .map(({ attributes }) => ({ contains: object({ attributes: havingValues(singleValues(attributes)) }) }));
  const excusesFor = (key: string) => excuses.filter(({ attribute = "*" }) => fitsWildcard(attribute, key));
  const conditional = span.attributes.flatMap(({ key, level, when }) => {
    const excused = excusesFor(key).map((excuse) => conditionSchema(excuse.when ?? {}));
    const isChecked = level === "required" ? excused.length > 0 : level === "conditionally_required" && when;
    if (!isChecked || definitions.get(key)?.template) return [];
    return implies(conditionSchema(when ?? {}), { anyOf: [object({ attributes: having([key]) }), ...excused] });
  });
  const always = span.attributes.map((use) => (excusesFor(use.key).length > 0 ? { key: use.key } : use));
  return {
    description: span.brief,
    ...object({
      attributes: signalAttributes(always, definitions),
      ...(carried.length > 0 && { events: { type: "array", items: { allOf: carried } } }),
      ...(links.length > 0 && { links: { type: "array", allOf: links } }),
    }),
    ...allOf(conditional),
  };
}

function eventSchema(event: EventType, definitions: Definitions): JsonSchema {
  const name = matching(namePattern(event.name ?? event.id)?.source ?? "");
  const attributes = { ...ref("attributes"), ...signalAttributes(event.attributes, definitions) };
  return { description: event.brief, ...implies(object({ name }), object({ attributes })) };
}

/** A template is a prefix, and never itself a key of a span. */
function signalAttributes(uses: { key: string; level?: Level }[], definitions: Definitions): JsonSchema {
  const bare = uses.flatMap(({ key }) => (isNamespaced(key) ? [] : (definitions.get(key) ?? [])));
  const required = uses
    .filter(({ key, level }) => level === "required" && !definitions.get(key)?.template)
    .map(({ key }) => key);
  const properties = [...required.map((key) => [key, true]), ...bare.map((one) => [one.id, valueSchema(one)])];
  return object(Object.fromEntries(properties), required);
}

function conditionSchema({ attributes = {}, present = [], absent = [], kinds, status }: Condition): JsonSchema {
  const keys = [...Object.keys(attributes), ...present];
  const properties = Object.fromEntries([
    ...present.map((key) => [key, true]),
    ...Object.entries(attributes).map(([key, values]) => [key, oneOfValues(values)]),
    ...absent.map((key) => [key, false]),
  ]);
  return object({
    ...(keys.length + absent.length > 0 && { attributes: object(properties, keys) }),
    ...(kinds && { kind: { enum: kinds.map((kind) => kind.toUpperCase()) } }),
    ...(status && { status: { const: "ERROR" } }),
  });
}

/** The values that a condition lists for one key. */
export function oneOfValues(values: Scalar[]): JsonSchema {
  const patterns = values.flatMap((value) => prefixOf(value) ?? []).map((text) => matching(`^${escapeRegExp(text)}`));
  const exact = { enum: values.filter((value) => !prefixOf(value)) };
  if (patterns.length === 0) return exact;
  return { anyOf: exact.enum.length > 0 ? [exact, ...patterns] : patterns };
}

function object(properties: JsonSchema, required: string[] = []): JsonSchema {
  return { type: "object", properties, ...(required.length > 0 && { required: [...new Set(required)] }) };
}

// Strict Ajv wants every required key listed under `properties` too.
const having = (keys: string[]) => object(Object.fromEntries(keys.map((key) => [key, true])), keys);
const havingValues = (values: JsonSchema) => object(values, Object.keys(values));
const singleValues = (values: JsonSchema) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { const: value }]));
const matching = (pattern: string) => ({ type: "string", pattern });
const allOf = (schemas: JsonSchema[]) => (schemas.length > 0 ? { allOf: schemas } : {});
// biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
const implies = (test: JsonSchema, consequence: JsonSchema) => ({ if: test, then: consequence });

import { PLACE, placeOf } from "../source.js";
import {
  type Authored,
  attributeExtensions,
  attributeType,
  type Definitions,
  eventReferences,
  instrument,
  useFields,
  wording,
} from "./definitions.js";
import { choice, keyed, list, type Read, required, struct } from "./shape.js";
import { anything, id, kind, prose, text } from "./values.js";

const groupUseFields = { ...useFields, tag: text, role: choice("identifying", "descriptive") };
const reference = struct({ ref: required(id), ...groupUseFields });
const definition = struct({
  id: required(id),
  type: required(attributeType, "any"),
  ...groupUseFields,
  ...attributeExtensions,
});

/** An item of Weaver's older `groups:` form. */
export const group = struct({
  id: required(id),
  type: choice("attribute_group", "span", "event", "metric", "metric_group", "entity", "resource", "scope"),
  ...wording,
  display_name: prose,
  prefix: text,
  extends: id,
  attributes: list(keyed({ ref: reference, id: definition })),
  constraints: anything,
  entity_associations: list(anything),
  span_kind: kind,
  events: eventReferences,
  name: id,
  body: anything,
  metric_name: id,
  instrument,
  unit: text,
});

type Group = Read<typeof group>;

/** Any group can be extended, so each becomes an attribute group, which its signal, if it is one, then includes. */
export function convertGroup(source: Group): Partial<Definitions> {
  const attributes: Authored<"attributes">[] = [];
  const uses = (source.attributes ?? []).map((item) => {
    const { requirement_level = item.role === "identifying" ? "required" : undefined, when, sampling_relevant } = item;
    const use = { [PLACE]: item[PLACE], requirement_level, when, sampling_relevant };
    if ("ref" in item) return { ...use, ref: item.ref, brief: item.brief };
    const key = source.prefix ? `${source.prefix}.${item.id}` : item.id;
    attributes.push(convertAttribute(key, item));
    return { ...use, ref: key };
  });
  const base = source.extends === undefined ? [] : [{ [PLACE]: placeOf(source, "extends"), ref_group: source.extends }];
  return {
    attributes,
    attribute_groups: [{ [PLACE]: source[PLACE], id: source.id, attributes: [...base, ...uses] }],
    ...convertSignal(source),
  };
}

function convertAttribute(key: string, item: Read<typeof definition>): Authored<"attributes"> {
  const { id, tag, role, requirement_level, when, sampling_relevant, ...rest } = item;
  return { ...rest, key, brief: item.brief ?? "", stability: item.stability ?? "development" };
}

function convertSignal(source: Group): Partial<Definitions> {
  const { id, brief = "", note, stability = "development", deprecated, annotations } = source;
  const place = { [PLACE]: source[PLACE] };
  const signal = {
    ...place,
    brief,
    note,
    stability,
    deprecated,
    annotations,
    attributes: [{ ...place, ref_group: id }],
  };
  switch (source.type) {
    case "span":
      return {
        spans: [
          {
            ...signal,
            type: id.replace(/^span\./, ""),
            kind: source.span_kind ?? "internal",
            events: source.events?.map((event) => ({ ...event, ref: event.ref.replace(/^event\./, "") })),
          },
        ],
      };
    case "event":
      return { events: [{ ...signal, name: source.name ?? source.prefix ?? id }] };
    case "entity":
    case "resource":
      return { entities: [{ ...signal, type: source.name ?? id }] };
    case "metric": {
      const { metric_name: name, instrument, unit } = source;
      if (name && instrument && unit !== undefined) return { metrics: [{ ...signal, name, instrument, unit }] };
      placeOf(source).report(
        "missing-key",
        'A metric group needs "metric_name", "instrument" and "unit". Add those that it lacks.',
      );
      return {};
    }
    default:
      return {};
  }
}

import { CONVERTER_NAMES, SECTIONS } from "#model";
import {
  attribute,
  entity,
  entityRefinement,
  event,
  eventRefinement,
  member,
  metric,
  metricRefinement,
  span,
  spanRefinement,
} from "./definitions.js";
import { keyLists } from "./key-lists.js";
import { EXCUSABLE_RULES } from "./rules.js";
import { choice, described, dictionary, either, keyed, list, oneOrMore, type Read, required, struct } from "./shape.js";
import {
  anything,
  condition,
  conditionFields,
  explainedLevel,
  flag,
  id,
  LEVELS,
  mapping,
  prose,
  scalar,
  text,
} from "./values.js";

const section = required(choice(...SECTIONS));
const ids = oneOrMore(id);
const scope = described(
  "Signals by id, with their refinements.",
  struct({ spans: ids, events: ids, metrics: ids, entities: ids }),
);
const levelOrAbsent = required(either(choice(...LEVELS, "absent"), explainedLevel));
const note = prose;

/** What the `definition` of a removed entry is read as. */
export const REMOVED = {
  attributes: attribute,
  spans: keyed({ type: span, ref: spanRefinement }),
  events: keyed({ name: event, ref: eventRefinement }),
  metrics: keyed({ name: metric, ref: metricRefinement }),
  entities: keyed({ type: entity, ref: entityRefinement }),
};

const changes = list(
  keyed({
    add: struct({ add: section, ids: required(ids), note }),
    remove: struct({
      remove: section,
      definition: described("The entry as it was written.", mapping),
      resolved: described("The entry in the model's form, as `release` records it.", mapping),
      note,
    }),
    rename: struct({ rename: section, from: required(id), to: required(id), on: scope, down_when: condition, note }),
    map_values: struct({
      map_values: required(id),
      values: required(described("Old value to new value.", either(dictionary(scalar), list(list(scalar))))),
      note,
    }),
    add_values: struct({ add_values: required(id), values: required(oneOrMore(scalar)), note }),
    remove_values: struct({ remove_values: required(id), members: required(list(member)), note }),
    level: struct({
      level: required(ids),
      on: required(scope),
      from: levelOrAbsent,
      to: levelOrAbsent,
      from_when: condition,
      to_when: condition,
      note,
    }),
    edit: struct({ edit: section, id: required(id), field: required(id), from: anything, to: anything, note }),
    convert: struct({
      convert: required(choice(...CONVERTER_NAMES)),
      reversible: flag,
      on: scope,
      when: condition,
      options: mapping,
      note,
    }),
  }),
);

export const versionsFile = struct({
  default: described("What builders write unless told otherwise.", id),
  versions: described(
    "Oldest first, each with its changes from the one before.",
    list(struct({ version: required(id), schema_url: id, writable: flag, changes })),
  ),
  unreleased: described("What a comparison cannot know: renames and value maps since the last release.", changes),
});

const deviation = struct({
  rule: required(choice(...EXCUSABLE_RULES)),
  spans: ids,
  attribute: id,
  when: condition,
  note: required(prose, ""),
});

export const dialectsFile = struct({
  repairs: described("Converters for any span without a stamp, in the default version's keys.", changes),
  dialects: list(
    struct({
      name: required(id),
      brief: required(prose, ""),
      base: required(described("The version that its changes lead to, as `registry@version`.", id)),
      schema_url: id,
      writable: flag,
      match: required(oneOrMore(struct({ ...conditionFields, scope: text })), []),
      changes,
      deviations: list(deviation),
      never_under: list(struct({ spans: ids, parents: required(ids, []) })),
      keys: described("Its own keys, by what their text may hold.", keyLists),
      running_totals: described("Scopes whose turns may report all that their agent has spent so far.", ids),
      capture_off: described("How to make it leave content out.", prose),
    }),
  ),
});

export type AuthoredChange = Read<typeof changes>[number];
export type VersionsFile = Read<typeof versionsFile>;
export type AuthoredVersion = NonNullable<VersionsFile["versions"]>[number];
export type AuthoredDialect = NonNullable<Read<typeof dialectsFile>["dialects"]>[number];

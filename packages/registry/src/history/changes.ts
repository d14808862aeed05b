import { compact } from "#common";
import {
  type Change,
  type Dialect,
  type Model,
  NOUNS,
  type Requirement,
  type Scalar,
  type Scope,
  type Section,
  type SignalSection,
} from "#model";
import { suggest } from "../diagnostics.js";
import { inlineJsonSchema, readJsonSchema } from "../folder.js";
import { EDITABLE } from "../format/edits.js";
import { type AuthoredChange, type AuthoredDialect, REMOVED } from "../format/history.js";
import { read, type Shape } from "../format/shape.js";
import type { Resolution } from "../resolve/context.js";
import { type AuthoredSignals, CONVERTERS } from "../resolve/signals.js";
import { type AuthoredCondition, toAttribute, toCondition, toMember, toRequirement } from "../resolve/values.js";
import { type Position, placeOf } from "../source.js";
import { optionsOf } from "./options.js";

type Variant<Key extends string> = Extract<AuthoredChange, Record<Key, unknown>>;

/** `past` does not report unknown attributes: a removed signal may use some that have gone since. */
export function toChange(authored: AuthoredChange, past: Resolution): Change | undefined {
  const change = convert(authored, past);
  return change && compact({ ...change, note: authored.note });
}

function convert(change: AuthoredChange, past: Resolution): Change | undefined {
  if ("add" in change) return { op: "add", section: change.add, ids: change.ids };
  if ("remove" in change) {
    const definition = toRemoved(change, past);
    return definition && { op: "remove", section: change.remove, definition };
  }
  if ("rename" in change) {
    const { rename: section, from, to, on, down_when } = change;
    return { op: "rename", section, from, to, on: on && toScope(on), downWhen: down_when && toCondition(down_when) };
  }
  if ("map_values" in change) return { op: "map_values", key: change.map_values, values: toPairs(change) };
  if ("add_values" in change) return { op: "add_values", key: change.add_values, values: change.values };
  if ("remove_values" in change) {
    return {
      op: "remove_values",
      key: change.remove_values,
      members: change.members.map((item) => toMember(item, "development")),
    };
  }
  if ("level" in change) {
    const [from, to] = [toLevel(change.from, change.from_when), toLevel(change.to, change.to_when)];
    return { op: "level", keys: change.level, on: toScope(change.on), from, to };
  }
  if ("edit" in change) return toEdit(change);
  const { convert: converter, reversible = false, on, when } = change;
  const options = read(optionsOf(converter), change.options ?? {}, placeOf(change, "options"));
  const limits = { on: on && toScope(on), when: when && toCondition(when) };
  return options && { op: "convert", converter, reversible, ...limits, options: change.options && compact(options) };
}

function toEdit(change: Variant<"edit">): Change | undefined {
  const { edit: section, id, field } = change;
  const fields = Object.keys(EDITABLE[section]);
  const shape = fields.includes(field) ? EDITABLE[section][field] : undefined;
  if (!shape) {
    const advice = suggest(field, fields, `Write one of: ${fields.join(", ")}.`);
    return placeOf(change, "field").report("wrong-value", `No ${NOUNS[section]} has a field "${field}". ${advice}`);
  }
  const [from, to] = (["from", "to"] as const).map((side) => {
    const value = change[side];
    if (field === "jsonSchema" && typeof value === "string") return readJsonSchema(value, placeOf(change, side));
    if (value !== undefined) return read(shape, value, placeOf(change, side));
    if (!shape.required) return null;
    return placeOf(change).report("missing-key", `"${side}" is missing. Add it, as ${shape.expected}.`);
  });
  return from === undefined || to === undefined ? undefined : { op: "edit", section, id, field, from, to };
}

function toScope({ spans, events, metrics, entities }: Scope): Scope {
  return compact({ spans, events, metrics, entities });
}

function toLevel(level: Variant<"level">["from"], when?: AuthoredCondition): Requirement | null {
  return level === "absent" ? null : toRequirement(level, when);
}

function toPairs(change: Variant<"map_values">): [Scalar, Scalar][] {
  const { values } = change;
  // The keys of a mapping are always text, whatever the attribute's type.
  if (!Array.isArray(values)) return Object.entries(values).map(([from, to]) => [likeValue(from, to), to]);
  if (values.every((pair): pair is [Scalar, Scalar] => pair.length === 2)) return values;
  return placeOf(change, "values").report("wrong-value", "Write each pair as [old, new].") ?? [];
}

function likeValue(text: string, value: Scalar): Scalar {
  if (typeof value === "boolean") return text === "true";
  return typeof value === "number" && Number.isFinite(Number(text)) ? Number(text) : text;
}

function toRemoved(change: Variant<"remove">, past: Resolution): Model[Section][number] | undefined {
  const { remove: section, definition, resolved } = change;
  if (typeof resolved?.id === "string" && (section === "attributes" || Array.isArray(resolved.attributes))) {
    return resolved as unknown as Model[Section][number];
  }
  if (!definition)
    return placeOf(change).report("missing-key", '"definition" is missing. Add the entry as it was written.');
  const place = placeOf(change, "definition");
  if (section !== "attributes") return toRemovedSignal(section, definition, place, past);
  const authored = read(REMOVED.attributes, definition, place);
  if (authored) inlineJsonSchema(authored);
  return authored && toAttribute(authored, past);
}

function toRemovedSignal<S extends SignalSection>(section: S, definition: unknown, place: Position, past: Resolution) {
  const authored = read(REMOVED[section] as Shape<AuthoredSignals[S]>, definition, place);
  if (authored) inlineJsonSchema(authored);
  const base = authored && "ref" in authored ? past.find(section, authored.ref, place.at("ref")) : undefined;
  return authored && CONVERTERS[section](authored, base, past);
}

export function toDialect(authored: AuthoredDialect, changes: Change[]): Dialect {
  const { name, brief, base, schema_url, writable, match, deviations = [], keys, capture_off } = authored;
  return compact({
    name,
    brief,
    base,
    schemaUrl: schema_url,
    writable,
    match: match.map((part) => compact({ ...toCondition(part), scope: part.scope })),
    changes,
    deviations: deviations.map(({ rule, spans, attribute, when, note }) =>
      compact({ rule, spans, attribute, when: when && toCondition(when), note }),
    ),
    keys,
    neverUnder: authored.never_under?.map(({ spans, parents }) => compact({ spans, parents })),
    captureOff: capture_off,
    runningTotals: authored.running_totals,
  });
}

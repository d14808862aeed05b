import { sortedBy } from "#common";
import {
  type Condition,
  type Entry,
  type Model,
  type Scalar,
  SECTIONS,
  SIGNAL_SECTIONS,
  type Signal,
  type SpanType,
} from "./definitions.js";
import type { Change, ChangeOf, Conventions, Scope } from "./history.js";
import { withRefinements } from "./lineage.js";
import { findDialect, type Selection } from "./selection.js";

/** What the versions after the selected ones changed. A registry that is not named is at its newest. */
export function changesAfter({ registries }: Conventions, selection: Selection): Change[] {
  return registries.flatMap(({ name, versions }) => {
    const index = versions.findIndex(({ version }) => version === selection.versions[name]);
    return index < 0 ? [] : versions.slice(index + 1).flatMap(({ changes }) => changes);
  });
}

/** The definitions as they stood in the selected versions. A registry that is not named stays at its newest. */
export function modelAt(conventions: Conventions, selection: Selection): Model {
  return undoChanges(conventions.model, changesSince(conventions, selection));
}

/** The changes that lead from the selected versions to the newest, in order. */
export function changesSince(conventions: Conventions, selection: Selection): Change[] {
  const later = changesAfter(conventions, selection);
  const dialect = selection.dialect === undefined ? undefined : findDialect(conventions, selection.dialect);
  return [...(dialect?.changes ?? []), ...later];
}

/** The model before `changes`, which are given in the order in which they were made. `visit` sees it after each. */
export function undoChanges(
  model: Model,
  changes: readonly Change[],
  visit?: (after: Model, index: number) => void,
): Model {
  if (changes.length === 0) return model;
  const earlier = editableCopy(model);
  for (const [index, change] of [...changes.entries()].reverse()) {
    visit?.(earlier, index);
    undo(earlier, change);
  }
  for (const section of SECTIONS) earlier[section].sort((a, b) => (a.id < b.id ? -1 : 1));
  return earlier;
}

/** Copies only the objects that undoing writes to. The rest, which is most of a model, is shared. */
function editableCopy({ attributes, spans, events, metrics, entities }: Model): Model {
  const editable = <S extends Signal>(signal: S): S => ({
    ...signal,
    attributes: signal.attributes.map((use) => (use.when ? { ...use, when: copy(use.when) } : { ...use })),
  });
  return {
    attributes: attributes.map((attribute) => ({ ...attribute })),
    spans: spans.map((type) => {
      const { match, builders, links } = type;
      return { ...editable(type), ...copy({ match, builders, links }) };
    }),
    events: events.map(editable),
    metrics: metrics.map(editable),
    entities: entities.map(editable),
  };
}

// Through JSON, because `structuredClone` would keep objects that refinements share with their base shared.
function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

function undo(model: Model, change: Change): void {
  switch (change.op) {
    case "add":
      undoAdd(model, change);
      break;
    case "remove":
      (model[change.section] as Entry[]).push(copy(change.definition));
      break;
    case "rename":
      if (change.alias) break;
      if (change.section === "attributes") undoAttributeRename(model, change);
      else undoSignalRename(model, change);
      break;
    case "map_values":
      undoValueMap(model, change);
      break;
    case "add_values":
    case "remove_values":
      undoMemberChange(model, change);
      break;
    case "level":
      undoLevel(model, change);
      break;
    case "edit":
      undoEdit(model, change);
      break;
    case "convert":
      break;
  }
}

/** All of the signals, or those in a scope. */
export function signalsIn(model: Model, scope?: Scope): Signal[] {
  return SIGNAL_SECTIONS.flatMap((section) =>
    scope ? withRefinements<Signal>(model[section], scope[section] ?? []) : model[section],
  );
}

function isSpan(signal: Signal): signal is SpanType {
  return "kinds" in signal;
}

function conditionsOf(signal: Signal): Condition[] {
  const conditions = isSpan(signal) && signal.match ? [signal.match] : [];
  for (const { when } of signal.attributes) if (when) conditions.push(when);
  return conditions;
}

function undoAdd(model: Model, { section, ids }: ChangeOf<"add">): void {
  const added = new Set(ids);
  Object.assign(model, { [section]: model[section].filter(({ id }) => !added.has(id)) });
  if (section === "attributes") {
    for (const signal of signalsIn(model)) signal.attributes = signal.attributes.filter(({ key }) => !added.has(key));
  }
  if (section === "events") {
    for (const span of model.spans) span.events = span.events.filter((id) => !added.has(id));
  }
}

function undoAttributeRename(model: Model, { from, to, on }: ChangeOf<"rename">): void {
  const old = (key: string) => (key === to ? from : key);
  const oldKeys = <V>(record: Record<string, V>) =>
    to in record ? Object.fromEntries(Object.entries(record).map(([key, value]) => [old(key), value])) : record;
  const oldTemplate = (template: string) => template.replaceAll(`{${to}}`, () => `{${from}}`);

  // Another registry may still define the old key, as core does those that it has deprecated.
  if (!on && model.attributes.some(({ id }) => id === to))
    model.attributes = model.attributes.filter(({ id }) => id !== from);
  for (const attribute of on ? [] : model.attributes) {
    attribute.id = old(attribute.id);
    attribute.atMost &&= old(attribute.atMost);
  }
  for (const signal of signalsIn(model, on)) {
    const renamed = signal.attributes.filter(({ key }) => key === to);
    for (const use of renamed) use.key = from;
    if (renamed.length > 0) signal.attributes = sortedBy(signal.attributes, ({ key }) => key);
    for (const condition of conditionsOf(signal)) {
      condition.attributes &&= oldKeys(condition.attributes);
      condition.present &&= condition.present.map(old);
      condition.absent &&= condition.absent.map(old);
    }
    if ("name" in signal && typeof signal.name === "string") signal.name = oldTemplate(signal.name);
    if (!isSpan(signal)) continue;
    signal.names = signal.names.map(oldTemplate);
    for (const builder of signal.builders) builder.fixed = oldKeys(builder.fixed);
    for (const link of signal.links) {
      link.attributes = oldKeys(link.attributes);
      link.agreesOn &&= link.agreesOn.map(old);
    }
  }
}

function undoSignalRename(model: Model, { section, from, to }: ChangeOf<"rename">): void {
  const old = (id: string) => (id === to ? from : id);
  for (const signal of model[section] as Signal[]) {
    signal.id = old(signal.id);
    signal.refines &&= old(signal.refines);
  }
  for (const span of model.spans) {
    if (section === "events") span.events = span.events.map(old);
    if (section !== "spans") continue;
    span.parents &&= span.parents.map(old);
    span.neverUnder &&= span.neverUnder.map(old);
    for (const link of span.links) link.targets = link.targets.map(old);
  }
}

function undoValueMap(model: Model, { key, values }: ChangeOf<"map_values">): void {
  const oldValues = (value: Scalar): Scalar[] => {
    const sources = values.filter(([, to]) => to === value).map(([from]) => from);
    return sources.length > 0 ? sources : [value];
  };
  const attribute = model.attributes.find(({ id }) => id === key);
  if (attribute?.members) {
    const { members } = attribute;
    // An old value may have stayed beside its successor, as a deprecated one does.
    const stayed = (value: Scalar) =>
      members.some((other) => other.value === value) && oldValues(value).includes(value);
    attribute.members = members.flatMap((member) =>
      oldValues(member.value).flatMap((value) => {
        if (value === member.value) return member;
        return stayed(value) ? [] : { ...member, id: `${value}`, value };
      }),
    );
  }
  for (const { attributes = {} } of signalsIn(model).flatMap(conditionsOf)) {
    if (Object.hasOwn(attributes, key)) attributes[key] = (attributes[key] as Scalar[]).flatMap(oldValues);
  }
  const written = model.spans.flatMap(({ builders, links }) => [
    ...builders.map(({ fixed }) => fixed),
    ...links.map(({ attributes }) => attributes),
  ]);
  for (const fixed of written) {
    if (Object.hasOwn(fixed, key)) fixed[key] = oldValues(fixed[key] as Scalar)[0] as Scalar;
  }
}

function undoMemberChange(model: Model, change: ChangeOf<"add_values" | "remove_values">): void {
  const attribute = model.attributes.find(({ id }) => id === change.key);
  if (!attribute) return;
  const members = attribute.members ?? [];
  attribute.members =
    change.op === "add_values"
      ? members.filter(({ value }) => !change.values.includes(value))
      : [...members, ...copy(change.members)];
}

function undoLevel(model: Model, { keys, on, from }: ChangeOf<"level">): void {
  for (const signal of signalsIn(model, on)) {
    const restored = keys.flatMap((key) => {
      const { condition: _, when: __, ...use } = signal.attributes.find((other) => other.key === key) ?? {};
      return from ? [{ ...use, key, ...copy(from) }] : [];
    });
    const others = signal.attributes.filter(({ key }) => !keys.includes(key));
    signal.attributes = sortedBy([...others, ...restored], ({ key }) => key);
  }
}

function undoEdit(model: Model, { section, id, field, from, to }: ChangeOf<"edit">): void {
  const entries = section === "attributes" ? model.attributes : withRefinements<Signal>(model[section], [id]);
  for (const entry of entries as unknown as (Entry & Record<string, unknown>)[]) {
    // A refinement follows its base only in what it inherited.
    if (entry.id === id || (section !== "attributes" && same(entry[field], to))) {
      if (from === null) delete entry[field];
      else entry[field] = copy(from);
    } else if (section === "spans" && field === "match" && entry.match) {
      entry.match = rebase(entry.match as Condition, (to ?? {}) as Condition, (from ?? {}) as Condition);
    }
  }
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A refinement's match, with what it took from `base` exchanged for the same parts of `earlier`. */
function rebase(match: Condition, base: Condition, earlier: Condition): Condition {
  const keys = (part: "present" | "absent") => {
    const own = (match[part] ?? []).filter((key) => !base[part]?.includes(key));
    const all = [...new Set([...(earlier[part] ?? []), ...own])];
    return all.length > 0 ? all : undefined;
  };
  const own = Object.entries(match.attributes ?? {}).filter(([key, values]) => !same(values, base.attributes?.[key]));
  const attributes = { ...earlier.attributes, ...Object.fromEntries(own) };
  return copy({
    attributes: Object.keys(attributes).length > 0 ? attributes : undefined,
    present: keys("present"),
    absent: keys("absent"),
    kinds: same(match.kinds, base.kinds) ? earlier.kinds : match.kinds,
    status: base.status ? earlier.status : (match.status ?? earlier.status),
  });
}

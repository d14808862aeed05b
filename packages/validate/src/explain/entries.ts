import {
  type Attribute,
  allChanges,
  type Conventions,
  type Dialect,
  describeChange,
  describeCondition,
  describeLevel,
  type Entry,
  findDialect,
  keyNames,
  NOUNS,
  removedEntries,
  SECTIONS,
  type Section,
  type Signal,
  type SpanType,
  signalsIn,
} from "#model";
import { quote } from "../findings.js";
import type { Explanation } from "./explanation.js";
import { historyOf } from "./history.js";

type Facts = Explanation["facts"];

/** The section's present entries, then those that were removed. */
function entriesOf(conventions: Conventions, section: Section): Entry[] {
  const removed = removedEntries(allChanges(conventions), section);
  return [...conventions.model[section], ...removed.toReversed()];
}

export function knownNames(conventions: Conventions): string[] {
  return [
    ...SECTIONS.flatMap((section) => entriesOf(conventions, section).map(({ id }) => id)),
    ...conventions.model.spans.flatMap(({ builders }) => builders.map(({ name }) => name)),
    ...conventions.registries.flatMap(({ dialects }) => dialects.map(({ name }) => name)),
  ];
}

export function explainEntries(name: string, conventions: Conventions): Explanation[] {
  const entries = SECTIONS.flatMap((section) => {
    const entry = findEntry(name, section, conventions);
    return entry ? [explainEntry(entry, section, conventions)] : [];
  });
  const dialect = findDialect(conventions, name);
  return dialect ? [...entries, explainDialect(dialect)] : entries;
}

/** By its id, by an older id, or, for a span type, by its builder or operation. */
function findEntry(name: string, section: Section, conventions: Conventions): Entry | undefined {
  const entries = entriesOf(conventions, section);
  const newest = allChanges(conventions).reduce(
    (id, change) => (change.op === "rename" && change.section === section && change.from === id ? change.to : id),
    name,
  );
  const ids = [name, newest, ...(section === "attributes" ? keyNames(conventions, name) : [])];
  const byId = ids.map((id) => entries.find((entry) => entry.id === id)).find((entry) => entry !== undefined);
  if (byId || section !== "spans") return byId;
  const { spans } = conventions.model;
  return (
    spans.find(({ builders }) =>
      builders.some((builder) => builder.name === name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())),
    ) ??
    spans.find(
      ({ match, refines }) =>
        !refines &&
        Object.values(match?.attributes ?? {})
          .flat()
          .includes(name),
    )
  );
}

function explainEntry(entry: Entry, section: Section, conventions: Conventions): Explanation {
  const { id, brief, note, registry, stability, deprecated } = entry;
  const current = conventions.model[section].includes(entry as never);
  const facts = {
    note,
    registry,
    stability: current ? stability : "removed",
    deprecated:
      deprecated &&
      [deprecated.reason, deprecated.renamedTo && `to ${deprecated.renamedTo}`, deprecated.note]
        .filter(Boolean)
        .join(" "),
    ...(section === "attributes" ? attributeFacts(entry as Attribute, conventions) : signalFacts(entry as Signal)),
  };
  return { kind: NOUNS[section], name: id, brief, facts, history: historyOf(id, section, conventions) };
}

function attributeFacts(attribute: Attribute, conventions: Conventions): Facts {
  const { id, type, field, members, closed, minimum, maximum, pattern, atMost, content, inherit, jsonSchema } =
    attribute;
  const uses = signalsIn(conventions.model).flatMap((signal) =>
    signal.attributes.filter(({ key }) => key === id).map((use) => `${signal.id}: ${describeLevel(use, quote)}`),
  );
  return {
    type,
    field,
    [closed ? "only values" : "values"]: members?.map(({ value }) => value).join(", "),
    minimum: minimum?.toString(),
    maximum: maximum?.toString(),
    pattern,
    "at most": atMost,
    content: content ? "written only when content capture is on" : undefined,
    inherited: inherit ? "by the spans below" : undefined,
    schema: jsonSchema && JSON.stringify(jsonSchema),
    "other names": keyNames(conventions, id)
      .filter((name) => name !== id)
      .join(", "),
    "used on": uses,
  };
}

function signalFacts(signal: Signal): Facts {
  const attributes = signal.attributes.map((use) => `${use.key}: ${describeLevel(use, quote)}`);
  return { refines: signal.refines, ...("kinds" in signal ? spanFacts(signal as SpanType) : {}), attributes };
}

function spanFacts({ kinds, names, match, parents, builders, events, links }: SpanType): Facts {
  return {
    kind: kinds.map((kind) => kind.toUpperCase()).join(" or "),
    name: names.map(quote).join(", or else "),
    "recognised when": match && describeCondition(match, quote),
    parents: parents?.join(", "),
    builders: builders.map(({ name }) => name).join(", "),
    events: events.join(", "),
    links: links.map(
      ({ name, targets, level }) =>
        `${name}: to ${targets.join(" or ") || "any span"}, ${describeLevel({ level }, quote)}`,
    ),
  };
}

function explainDialect({ name, brief, base, changes, deviations }: Dialect): Explanation {
  const facts = {
    "departs from": base,
    "its shim": changes.map((change) => change.note ?? describeChange(change, quote)),
    "known deviations": deviations.map(
      ({ rule, attribute, note }) => `${rule}${attribute ? ` (${attribute})` : ""}: ${note}`,
    ),
  };
  return { kind: "dialect", name, brief, facts, history: [] };
}

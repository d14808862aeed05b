import { byId, compact } from "#common";
import { type Change, carries, isNamespaced, type Model, type Section, signalsIn, type Version } from "#model";
import type { SchemaFile } from "../format/schema-file.js";

type Rename = Extract<Change, { op: "rename" }>;
type SchemaChange = NonNullable<NonNullable<SchemaFile["versions"][string]["all"]>["changes"]>[number];

const RENAMED: Section[] = ["attributes", "events", "metrics"];

/** The versions that an OpenTelemetry schema file lists, oldest first. Their definitions are lost, so none is writable. */
export function schemaFileVersions({ versions }: SchemaFile, schemaUrlOf: (version: string) => string, model: Model) {
  const numerically = new Intl.Collator("en", { numeric: true }).compare;
  const names = Object.keys(versions).sort(numerically);
  return names.map((version, index): Version => {
    const { all, resources, spans, span_events, metrics, logs } = versions[version] ?? {};
    const written = [all, resources, spans, span_events, metrics, logs].flatMap((section) => section?.changes ?? []);
    const changes = written.flatMap(toRenames).flatMap((rename) => reconcile(rename, model) ?? []);
    const writable = index < names.length - 1 ? false : undefined;
    return compact({ version, schemaUrl: schemaUrlOf(version), writable, changes });
  });
}

function toRenames({ rename_attributes, rename_metrics, rename_events }: SchemaChange): Rename[] {
  const { attribute_map, apply_to_metrics: metrics, apply_to_events: events, apply_to_spans } = rename_attributes ?? {};
  const renames = (section: Section, names: Record<string, string> = {}, on?: Rename["on"]) =>
    Object.entries(names).map(([from, to]): Rename => compact({ op: "rename", section, from, to, on, alias: true }));
  return [
    // It picks spans by their exact names, which no span type stands for.
    ...(apply_to_spans
      ? []
      : renames("attributes", attribute_map, (metrics || events) && compact({ metrics, events }))),
    ...renames("metrics", rename_metrics),
    ...renames("events", rename_events?.name_map),
  ];
}

/** The definitions are newer than the schema file's entry, so they have the last word. */
function reconcile(rename: Rename, model: Model): Rename | undefined {
  const find = (id: string) => model[rename.section].find((entry) => entry.id === id);
  const old = find(rename.from);
  if (rename.on || !old) return rename;
  const to = old.deprecated?.renamedTo ?? rename.to;
  return old.deprecated && holdAlike(old, find(to) ?? old) ? { ...rename, to } : undefined;
}

/** A rename alone does not turn text into a list, or milliseconds into seconds. */
function holdAlike(a: object, b: object): boolean {
  return ["type", "unit", "instrument"].every((field) => Reflect.get(a, field) === Reflect.get(b, field));
}

/** The renames that `renamed_to` declares on a registry's entries, where `known` says nothing of the old name. */
export function deprecationAliases(model: Model, registry: string, known: Change[]): Rename[] {
  const told = new Set(known.flatMap((change) => (change.op === "rename" ? `${change.section} ${change.from}` : [])));
  const signals = signalsIn(model).filter((signal) => !signal.deprecated);
  return RENAMED.flatMap((section) => {
    const entries = byId<Model[Section][number]>(model[section]);
    return model[section].flatMap((old): Rename[] => {
      const from = old.id;
      let next = entries.get(old.deprecated?.renamedTo ?? "");
      if (!next || old.registry !== registry || !isNamespaced(from) || told.has(`${section} ${from}`)) return [];
      // A cycle is reported elsewhere.
      for (const seen = new Set([old]); next.deprecated?.renamedTo && !seen.has(next); seen.add(next)) {
        next = entries.get(next.deprecated.renamedTo) ?? next;
      }
      const to = next.id;
      const stillWritten =
        section === "attributes" && signals.some((signal) => carries(signal, from) && !carries(signal, to));
      return stillWritten || !holdAlike(old, next) ? [] : [{ op: "rename", section, from, to, alias: true }];
    });
  });
}

import {
  type Change,
  type Conventions,
  changesSince,
  formatStamp,
  lineage,
  type Model,
  newestVersion,
  parseSelection,
  type Registry,
  type Scalar,
  type Scope,
  type Signal,
  type SignalSection,
  schemaUrlOf,
  undoChanges,
} from "#model";
import { Code } from "./syntax.js";

export type Table = Record<string, unknown>;

/** A version or dialect, other than the newest, that builders can write. */
export interface OlderVersion {
  label: string;
  model: Model;
  /** What must be undone to get there from the newest, latest change first. */
  changes: Change[];
}

/** A registry that marks no version as writable can be written in all of them. */
function writableLabels(registry: Registry, { registries }: Conventions): string[] {
  const { name, versions, defaultVersion } = registry;
  const all = !versions.some(({ writable }) => writable);
  const dialects = registries.flatMap(({ dialects }) => dialects);
  return [
    ...versions
      .filter(
        (version) =>
          all || version.writable || version === newestVersion(registry) || version.version === defaultVersion,
      )
      .map(({ version }) => `${name}@${version}`),
    ...dialects.filter(({ writable, base }) => writable && base.startsWith(`${name}@`)).map((dialect) => dialect.name),
  ];
}

/** For each registry that appears in the stamp, the schema URL of each version that can be written, default first. */
export function registryVersions(conventions: Conventions): Record<string, Record<string, string>> {
  const entries = conventions.registries.flatMap((registry) => {
    const { name, defaultVersion = newestVersion(registry).version } = registry;
    if (formatStamp(conventions, { versions: { [name]: defaultVersion } }) === "") return [];
    const urls = [`${name}@${defaultVersion}`, ...writableLabels(registry, conventions)].map((label) => [
      label,
      schemaUrlOf(conventions, parseSelection(conventions, label), name) ?? "",
    ]);
    return [[name, Object.fromEntries(urls)]];
  });
  return Object.fromEntries(entries);
}

export function olderVersions(conventions: Conventions): OlderVersion[] {
  return conventions.registries
    .flatMap((registry) => writableLabels(registry, conventions))
    .map((label) => ({ label, changes: changesSince(conventions, parseSelection(conventions, label)) }))
    .filter(({ changes }) => changes.length > 0)
    .map(({ label, changes }) => ({
      label,
      model: undoChanges(conventions.model, changes),
      changes: changes.toReversed(),
    }));
}

/** A signal followed back through the changes. */
export interface Past {
  /** What it was called, or what it was split from. */
  id: string;
  /** The attribute values that told it from the others that were split from the same signal. */
  splitBy?: Record<string, Scalar>;
  /** The changes that reached it, latest first. */
  changes: Change[];
}

export function pastOf(version: OlderVersion, model: Model, section: SignalSection, signal: Signal): Past {
  let ids = lineage(model[section], signal.id);
  let splitBy: Past["splitBy"];
  const reaches = (on?: Scope) => !on || ids.some((id) => on[section]?.includes(id));
  const changes = version.changes.filter((change) => {
    if (!reaches("on" in change ? change.on : undefined)) return false;
    if (change.op === "rename" && change.section === section) {
      ids = ids.map((id) => (id === change.to ? change.from : id));
    } else if (change.op === "convert" && change.converter === "split_signal" && change.on) {
      ids = [String(change.options?.from)];
      splitBy = { ...(change.options?.attributes as Past["splitBy"]) };
    }
    return true;
  });
  return { id: ids[0] as string, splitBy, changes };
}

/** How an attribute was written before some changes. */
export interface PastAttribute {
  key: string;
  values: [newest: Scalar, written: Scalar][];
  /** Its type then, if that has changed. */
  type?: string;
}

export function pastAttribute(newestKey: string, changes: readonly Change[]): PastAttribute {
  const past: PastAttribute = { key: newestKey, values: [] };
  for (const change of changes) {
    // A rename with `downWhen` depends on each span's values, so it is left to the shims.
    if (change.op === "rename" && change.section === "attributes" && change.to === past.key && !change.downWhen) {
      past.key = change.from;
    } else if (change.op === "map_values" && change.key === past.key) {
      past.values = undoValueMap(past.values, change.values);
    } else if (change.op === "edit" && change.section === "attributes" && change.id === past.key) {
      if (change.field === "type") past.type = String(change.from);
    }
  }
  return past;
}

function undoValueMap(sofar: PastAttribute["values"], map: [from: Scalar, to: Scalar][]): PastAttribute["values"] {
  // A value into which several merged has no one old spelling.
  const back = new Map(
    map.filter(([, to]) => map.filter(([, other]) => other === to).length === 1).map(([from, to]) => [to, from]),
  );
  const followed = sofar.map(([newest, value]): [Scalar, Scalar] => [newest, back.get(value) ?? value]);
  return [...new Map([...back, ...followed])].filter(([newest, value]) => newest !== value);
}

/** What `table` says differently. A setting that it lacks is spelt out as `undefined`, to override the other's. */
export function differences(table: Table, other: Table): Table {
  const changed = Object.entries(table).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(other[key]));
  return Object.fromEntries(changed.map(([key, value]) => [key, value ?? new Code("undefined")]));
}

export function versionsOrNothing(versions: [label: string, differences: Table][]): Table | undefined {
  return entriesOrNothing(versions.filter(([, table]) => Object.keys(table).length > 0));
}

export function entriesOrNothing(entries: unknown[][]): Table | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

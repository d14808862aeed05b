import {
  type Conventions,
  changesSince,
  compile,
  formatSelection,
  formatStamp,
  type Model,
  modelAt,
  newestSelection,
  newestVersion,
  parseSelection,
  type Registry,
  type Scalar,
  type Selection,
  type SignalSection,
  type Step,
  schemaUrlOf,
} from "#model";
import { Code } from "./syntax.js";

export type Table = Record<string, unknown>;

/** A version or dialect, other than the newest, that builders can write. */
export interface OlderVersion {
  label: string;
  model: Model;
  /** The plan that leads there from the newest. */
  steps: Step[];
}

/** A registry that marks no version as writable can be written in all that are not ruled out. */
function writableLabels(registry: Registry, { registries }: Conventions): string[] {
  const { name, versions, defaultVersion } = registry;
  const all = !versions.some(({ writable }) => writable);
  const dialects = registries.flatMap(({ dialects }) => dialects);
  return [
    ...versions
      .filter(
        (version) =>
          (version.writable ?? all) || version === newestVersion(registry) || version.version === defaultVersion,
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
    .map((label) => parseSelection(conventions, label))
    .filter((selection) => changesSince(conventions, selection).length > 0)
    .map((selection) => versionAt(conventions, selection));
}

export function versionAt(conventions: Conventions, selection: Selection): OlderVersion {
  const steps = compile(conventions, newestSelection(conventions), selection).flatMap((leg) => leg.steps);
  return { label: formatSelection(conventions, selection), model: modelAt(conventions, selection), steps };
}

/** A signal followed back through the changes. */
export interface Past {
  /** What it was called, or what it was split from. */
  id: string;
  /** The attribute values that told it from the others that were split from the same signal. */
  splitBy?: Record<string, Scalar>;
  /** The steps that reach it. */
  steps: Step[];
}

export function pastOf(version: OlderVersion, section: SignalSection, newestId: string): Past {
  const past: Past = { id: newestId, steps: [] };
  for (const step of version.steps) {
    if (step.on && !step.on[section].some(({ id }) => id === past.id)) continue;
    past.steps.push(step);
    if (step.do !== "rename" || step.section !== section || step.from !== past.id) continue;
    past.id = step.to;
    past.splitBy ??= step.split;
  }
  return past;
}

/** How an attribute is written after some steps. */
export interface PastAttribute {
  key: string;
  values: [newest: Scalar, written: Scalar][];
  /** The attribute's type in that version, if it has changed since. */
  type?: string;
}

export function pastAttribute(newestKey: string, steps: readonly Step[]): PastAttribute {
  const past: PastAttribute = { key: newestKey, values: [] };
  for (const step of steps) {
    // A move that depends on each span's values is left to the shims.
    if (step.do === "move" && step.from === past.key && !step.when) past.key = step.to;
    if (step.do === "cast" && step.key === past.key) past.type = step.to;
    if (step.do !== "map" || step.key !== past.key) continue;
    const map = new Map(step.values);
    const followed = past.values.map(([newest, value]): [Scalar, Scalar] => [newest, map.get(value) ?? value]);
    past.values = [...new Map([...map, ...followed])].filter(([newest, value]) => newest !== value);
  }
  return past;
}

export function pastValues(attributes: Record<string, Scalar>, steps: Step[]): Record<string, Scalar> {
  return Object.fromEntries(
    Object.entries(attributes).map(([newestKey, value]) => {
      const { key, values } = pastAttribute(newestKey, steps);
      return [key, new Map(values).get(value) ?? value];
    }),
  );
}

export function calls(step: Step, converter: string): boolean {
  return step.do === "call" && step.converter === converter;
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

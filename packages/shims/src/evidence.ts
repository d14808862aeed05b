import { memoize } from "#common";
import {
  type Conventions,
  findDialect,
  findVersion,
  formatStamp,
  GEN_AI,
  parseSelection,
  type Registry,
  type Selection,
  type Version,
} from "#model";

/** The versions that a span follows. The same answer from the same evidence is the same object. */
export interface DetectedVersions {
  /** Names a version of every registry. */
  selection: Selection;
  label: string;
  /** The strongest evidence that was used. */
  by: "flag" | "stamp" | "dialect" | "schema-url" | "keys";
  /** Items of the stamp that name a registry or a version that is not known here. */
  unknown: string[];
  /** One of those is a version of a known registry, so the span cannot be converted. */
  unreadable: boolean;
  /** The span's schema URL, where that was passed over because its keys are a later version's. */
  staleUrl?: string;
}

type Known = Pick<DetectedVersions, "by" | "selection"> & { unknown?: string[] };

const MAX_VERSIONS = 1024;
const UNRELEASED = "+unreleased";

/** What is known of a span's versions so far. Weaker evidence can only decide the registries that are still open. */
export class Evidence {
  /** Set once no registry is open. */
  readonly source: DetectedVersions | undefined;
  readonly withStamp = memoize((stamp: string) => this.#with(readStamp(this.#conventions, stamp)));
  readonly withDialect = memoize((selection: Selection) => this.#with({ by: "dialect", selection }));
  readonly withSchemaUrl = memoize((url: string) => this.#with(readSchemaUrl(this.#conventions, url)));
  readonly #byVersions = new Map<number, Evidence>();
  readonly #conventions: Conventions;
  readonly #known: Known | undefined;

  constructor(conventions: Conventions, known?: Known) {
    this.#conventions = conventions;
    this.#known = known;
    this.source = known && complete(conventions, known);
  }

  /** Takes an index into each registry's versions. */
  withVersions(indexes: number[]): Evidence {
    const key = indexes.reduce((sum, index) => sum * MAX_VERSIONS + index, 0);
    let evidence = this.#byVersions.get(key);
    if (!evidence) {
      const versions = this.#conventions.registries.map(({ name, versions }, registry) => [
        name,
        versions[indexes[registry] as number]?.version,
      ]);
      evidence = this.#with({ by: "keys", selection: { versions: Object.fromEntries(versions) } });
      this.#byVersions.set(key, evidence);
    }
    return evidence;
  }

  #with(weaker: Known): Evidence {
    const known = this.#known;
    const unknown = weaker.unknown ?? [];
    if (Object.keys(weaker.selection.versions).length === 0 && unknown.length === 0) return this;
    if (!known) return new Evidence(this.#conventions, weaker);
    const isOpen = (name: string) => !Object.hasOwn(known.selection.versions, name);
    const selection = overlay(this.#conventions, weaker.selection, known.selection);
    const stillUnknown = [...(known.unknown ?? []), ...unknown.filter((item) => isOpen(splitItem(item).name))];
    return new Evidence(this.#conventions, { by: known.by, selection, unknown: stillUnknown });
  }
}

/** `top`'s versions over `base`'s. A dialect gives way when `top` names a version of what it departs from. */
export function overlay(conventions: Conventions, base: Selection, top: Selection): Selection {
  const departsFrom = base.dialect ? Object.keys(parseSelection(conventions, base.dialect).versions) : [];
  const overruled = departsFrom.some((name) => Object.hasOwn(top.versions, name));
  const dialect = top.dialect ?? (overruled ? undefined : base.dialect);
  return { versions: { ...base.versions, ...top.versions }, ...(dialect && { dialect }) };
}

function complete(
  conventions: Conventions,
  { by, selection: partial, unknown = [] }: Known,
): DetectedVersions | undefined {
  const { registries } = conventions;
  const open = registries.filter(({ name }) => !Object.hasOwn(partial.versions, name));
  if (open.some(({ versions }) => versions.length > 1)) return undefined;
  const only = Object.fromEntries(open.map(({ name, versions }) => [name, (versions[0] as Version).version]));
  const selection = { ...partial, versions: { ...only, ...partial.versions } };
  const unreadable = unknown.some((item) => registries.some(({ name }) => name === splitItem(item).name));
  return { selection, label: formatStamp(conventions, selection), by, unknown, unreadable };
}

function splitItem(item: string): { name: string; version: string } {
  const at = item.lastIndexOf("@");
  return { name: at < 0 ? GEN_AI : item.slice(0, at), version: item.slice(at + 1) };
}

function readStamp(conventions: Conventions, stamp: string): Known {
  let selection: Selection = { versions: {} };
  const unknown: string[] = [];
  for (const item of stamp.match(/[^,\s]+/g) ?? []) {
    const { name, version } = splitItem(item);
    const registry = conventions.registries.find((candidate) => candidate.name === name);
    const found = registry && stampedVersion(registry, version);
    if (found) selection.versions[name] = found.version;
    else if (findDialect(conventions, item))
      selection = overlay(conventions, selection, parseSelection(conventions, item));
    else unknown.push(item);
  }
  return { by: "stamp", selection, unknown };
}

/** Spans written between two releases already had the later one's changes. */
function stampedVersion(registry: Registry, name: string): Version | undefined {
  const exact = findVersion(registry, name);
  if (exact || !name.endsWith(UNRELEASED)) return exact;
  const released = findVersion(registry, name.slice(0, -UNRELEASED.length));
  return released && (registry.versions[registry.versions.indexOf(released) + 1] ?? released);
}

export function readSchemaUrl({ registries }: Conventions, url: string): Known {
  const folder = url.slice(0, url.lastIndexOf("/") + 1);
  const versions = registries.flatMap((registry) => {
    const exact = registry.versions.find(({ schemaUrl }) => schemaUrl === url);
    const patched = findVersion(registry, url.slice(folder.length));
    const found = exact ?? (folder && patched?.schemaUrl.startsWith(folder) ? patched : undefined);
    return found ? [[registry.name, found.version]] : [];
  });
  return { by: "schema-url", selection: { versions: Object.fromEntries(versions) } };
}

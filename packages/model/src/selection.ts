import { closest, UserError } from "#common";
import type { Conventions, Dialect, Registry, Version } from "./history.js";

/** The registry that a bare version belongs to. */
export const GEN_AI = "gen-ai";
export const BUILT_IN_REGISTRIES = [GEN_AI, "ag2"];

/** Versions of some registries, such as `1.41,acme@2.0.0` or `ag2-python`. */
export interface Selection {
  /** By registry name, a dialect's base included. */
  versions: Record<string, string>;
  dialect?: string;
}

export function findDialect({ registries }: Pick<Conventions, "registries">, name: string): Dialect | undefined {
  return registries.flatMap((registry) => registry.dialects).find((dialect) => dialect.name === name);
}

/** A patch release that is not listed changed only wording, so `1.41.1` finds `1.41`, and `1.0.2` finds `1.0.1`. */
export function findVersion({ versions }: Registry, name: string): Version | undefined {
  const named = (wanted: string) => versions.find(({ version }) => version === wanted);
  const [, minor, patch] = /^v?(\d+\.\d+)\.(\d+)$/.exec(name) ?? [];
  const isPatched = ({ version }: Version) =>
    version === minor || (version.startsWith(`${minor}.`) && Number(version.slice(`${minor}.`.length)) < Number(patch));
  return named(name) ?? named(name.replace(/^v/, "")) ?? versions.findLast(isPatched);
}

export function newestVersion({ versions }: Registry): Version {
  return versions.at(-1) as Version;
}

export function newestSelection({ registries }: Conventions): Selection {
  return {
    versions: Object.fromEntries(registries.map((registry) => [registry.name, newestVersion(registry).version])),
  };
}

/** Reads a comma-separated list of `registry@version`, bare `gen-ai` versions and at most one dialect. */
export function parseSelection(conventions: Pick<Conventions, "registries">, text: string): Selection {
  const selection: Selection = { versions: {} };
  for (const item of text.split(",").map((part) => part.trim())) {
    const dialect = findDialect(conventions, item.toLowerCase());
    if (dialect) {
      if (selection.dialect) throw new UserError(`"${text}" names two dialects. Choose one.`);
      selection.dialect = dialect.name;
    }
    for (const name of dialect?.base.split(",") ?? [item]) {
      const [registry, version] = resolveVersion(conventions.registries, name);
      if (Object.hasOwn(selection.versions, registry) && selection.versions[registry] !== version) {
        throw new UserError(`"${text}" names two versions of ${registry}. Choose one.`);
      }
      selection.versions[registry] = version;
    }
  }
  return selection;
}

function resolveVersion(registries: Registry[], item: string): [registry: string, version: string] {
  const at = item.lastIndexOf("@");
  const name = at < 0 ? GEN_AI : item.slice(0, at);
  const registry = registries.find((candidate) => candidate.name === name);
  const version = registry && findVersion(registry, item.slice(at + 1));
  if (version) return [name, version.version];

  const known = registries.flatMap(({ name, versions, dialects }) => [
    ...versions.map(({ version }) => (name === GEN_AI ? version : `${name}@${version}`)),
    ...dialects.map((dialect) => dialect.name),
  ]);
  const likely = known.find((candidate) => candidate.endsWith(`@${item}`)) ?? closest(item, known, item.length >> 3);
  const hint = likely ? ` Did you mean "${likely}"?` : "";
  throw new UserError(`Unknown convention version "${item}".${hint} Known: ${known.join(", ")}.`);
}

/** The form that `parseSelection` reads and spans are stamped with. */
export function formatSelection(conventions: Pick<Conventions, "registries">, selection: Selection): string {
  const dialect = selection.dialect === undefined ? undefined : findDialect(conventions, selection.dialect);
  const implied = dialect?.base.split(",") ?? [];
  const versions = conventions.registries
    .filter(({ name }) => Object.hasOwn(selection.versions, name))
    .map(({ name }) => `${name}@${selection.versions[name]}`)
    .filter((item) => !implied.includes(item));
  return (dialect ? [dialect.name, ...versions] : versions).join(",");
}

/** The attribute that says which versions a span follows, since many pipelines drop the schema URL. */
export const STAMP = "spanwright.conventions";

/** The attribute that keeps the name of a span that a conversion renamed. */
export const ORIGINAL_NAME = "spanwright.original_name";

const AG2 = "ag2";

/** The stamp of spans in these versions. It leaves out `ag2` while that has only one version to be in. */
export function formatStamp(conventions: Pick<Conventions, "registries">, selection: Selection): string {
  const versions = { ...selection.versions };
  if (conventions.registries.some(({ name, versions }) => name === AG2 && versions.length === 1)) delete versions[AG2];
  return formatSelection(conventions, { ...selection, versions });
}

/** The schema URL of a span whose type `owner` defines: a user's registry has its own, and ours share GenAI's. */
export function schemaUrlOf(
  conventions: Pick<Conventions, "registries">,
  selection: Selection,
  owner: string,
): string | undefined {
  const name = owner === AG2 ? GEN_AI : owner;
  const dialect = name === GEN_AI && selection.dialect ? findDialect(conventions, selection.dialect) : undefined;
  const registry = conventions.registries.find((candidate) => candidate.name === name);
  const version = registry && findVersion(registry, selection.versions[name] ?? "");
  return dialect?.schemaUrl || version?.schemaUrl || undefined;
}

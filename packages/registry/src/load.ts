import type { Conventions, Registry } from "#model";
import { type LoadOptions, locateAll } from "./dependencies.js";
import { type Diagnostic, RegistryError } from "./diagnostics.js";
import { readFolder } from "./folder.js";
import type { AuthoredChange } from "./format/history.js";
import { toChange, toDialect } from "./history/changes.js";
import { compact } from "./json.js";
import { Context, NOTHING } from "./resolve/context.js";
import { resolveDefinitions } from "./resolve/index.js";

export async function loadRegistry(registry: string, options: LoadOptions = {}): Promise<Conventions> {
  const diagnostics: Diagnostic[] = [];
  const all = locateAll(registry, options, diagnostics);
  const registries: Registry[] = [];
  let resolved = NOTHING;
  for (const { path, name, manifest, schemaUrl, incomplete } of all) {
    const folder = readFolder(
      path,
      manifest,
      all.map((other) => other.path),
      diagnostics,
    );
    const prefixes = manifest?.prefixes ?? [];
    const mayBeDefined = (id: string) => incomplete || folder.unparsed.some((text) => text.includes(id));
    resolved = resolveDefinitions(folder.definitions, { name, prefixes, mayBeDefined }, resolved);
    const past = new Context({ name, prefixes, mayBeDefined: () => true }, resolved);
    past.find = (section, id) =>
      past.tables[section].get(id) ?? (section === "attributes" ? ({ id, type: "any" } as never) : undefined);
    const changes = (authored: AuthoredChange[] = []) => authored.flatMap((change) => toChange(change, past) ?? []);
    const versions = folder.history?.versions?.map((item) =>
      compact({
        version: item.version,
        schemaUrl: item.schema_url ?? schemaUrl.replace(/[^/]+$/, item.version),
        writable: item.writable,
        changes: changes(item.changes),
      }),
    ) ?? [{ version: schemaUrl.split("/").at(-1) || "0.0.0", schemaUrl, changes: [] }];
    const dialects = folder.dialects.map((dialect) => toDialect(dialect, changes(dialect.changes)));
    registries.push(
      compact({
        name,
        description: manifest?.description,
        prefixes,
        versions,
        defaultVersion: folder.history?.default,
        dialects,
      }),
    );
  }
  if (diagnostics.length > 0) throw new RegistryError(diagnostics);
  return { registries, model: resolved.model };
}

/** The folders of a registry and its dependencies. */
export async function registryFolders(registry: string, options: LoadOptions = {}): Promise<string[]> {
  return locateAll(registry, options, []).map(({ path }) => path);
}

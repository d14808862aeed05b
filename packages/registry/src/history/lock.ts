import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Model, newestVersion, type Registry } from "#model";
import type { Located } from "../dependencies.js";
import type { Diagnostic } from "../diagnostics.js";
import { openSource } from "../folder.js";
import { type Definitions, definitions, mergeDefinitions } from "../format/definitions.js";
import type { AuthoredVersion } from "../format/history.js";
import { dictionary, list, type Read, read, required, struct } from "../format/shape.js";
import { mapping, text } from "../format/values.js";
import { canonical, sortedBy } from "../json.js";
import { Place, placeOf, unreported } from "../source.js";

export const LOCK_FILE = "registry.lock.json";
const RESTORE = "Restore it from version control.";

const lockFile = struct({
  name: required(text),
  package_version: required(text),
  dependencies: required(dictionary(text)),
  versions: required(list(struct({ version: required(text), hash: required(text) }))),
  prefixes: required(list(text)),
  model: required(mapping),
  hash: required(text),
});

export type Lock = Read<typeof lockFile>;

function hash(value: unknown): string {
  return createHash("sha256").update(canonical(value)).digest("hex").slice(0, 32);
}

/** `writable` is left out: it is a choice about today's builders, not history. */
function hashVersion({ version, schema_url, changes }: AuthoredVersion): string {
  return hash({ version, schema_url, changes });
}

/** The definitions as plain data, the same however they are spread over files. */
export function snapshot(authored: Definitions): Record<string, unknown> {
  const lists = Object.entries(authored).filter(([, items]) => items.length > 0);
  const name = (item: Partial<Record<"key" | "id" | "type" | "name", unknown>>) =>
    String(item.key ?? item.id ?? item.type ?? item.name ?? canonical(item));
  return Object.fromEntries(lists.map(([key, items]) => [key, sortedBy<object>(items, name)]));
}

interface Released {
  name: string;
  packageVersion: string;
  dependencies: Registry[];
  versions: AuthoredVersion[];
  prefixes: string[];
  definitions: Definitions;
}

/**
 * The released model is kept as it was written, not resolved. Resolved again over today's dependencies, it differs
 * from the present one only by the registry's own changes, even after an upgrade.
 */
export function formatLock(released: Released): string {
  const content = {
    name: released.name,
    package_version: released.packageVersion,
    dependencies: Object.fromEntries(
      released.dependencies.map((registry) => [registry.name, newestVersion(registry).version]),
    ),
    versions: released.versions.map((item) => ({ version: item.version, hash: hashVersion(item) })),
    prefixes: released.prefixes,
    model: snapshot(released.definitions),
  };
  return `${JSON.stringify({ ...content, hash: hash(content) }, null, 2)}\n`;
}

export function readLock(folder: string, diagnostics: Diagnostic[]): Lock | undefined {
  const path = join(folder, LOCK_FILE);
  if (!existsSync(path)) return undefined;
  const source = openSource(path, diagnostics);
  let value: unknown;
  try {
    value = JSON.parse(source.text);
  } catch {
    return source.report(
      "syntax",
      `The lock file is not JSON. ${RESTORE}`,
      Math.max(0, source.text.indexOf("<<<<<<<")),
    );
  }
  const lock = read(lockFile, value, new Place(source));
  if (!lock) return undefined;
  const { hash: recorded, ...content } = lock;
  if (hash(content) === recorded) return lock;
  return placeOf(lock, "hash").report(
    "edited-history",
    `The lock file was edited after \`spanwright release\` wrote it. ${RESTORE}`,
  );
}

/** The registry must keep its name, and the released versions must still open the list, unchanged. */
export function checkReleased(lock: Lock, { name, manifest }: Located, versions: AuthoredVersion[]): void {
  if (name !== lock.name) {
    placeOf(manifest ?? lock, "name").report(
      "edited-history",
      `The registry was released as "${lock.name}", and spans are stamped with that name. Write \`name: ${lock.name}\`.`,
    );
  }
  for (const [index, released] of lock.versions.entries()) {
    const found = versions[index];
    if (found?.version !== released.version) {
      const message = `The released version ${released.version} is no longer in its place in versions.yaml. ${RESTORE}`;
      placeOf(found ?? released, "version").report("edited-history", message);
      return;
    }
    if (hashVersion(found) === released.hash) continue;
    const advice = 'Restore it, and declare new changes under "unreleased".';
    placeOf(found, "version").report(
      "edited-history",
      `Version ${released.version} was edited after its release. ${advice}`,
    );
  }
}

/** The released definitions, with their references following what dependencies have renamed since. */
export function releasedDefinitions(lock: Lock, dependencies: Registry[], base: Model): Definitions {
  let json = JSON.stringify(lock.model);
  for (const { name, versions } of dependencies) {
    const since = versions.findIndex(
      ({ version }) => version === lock.dependencies[name]?.replace(/\+unreleased$/, ""),
    );
    for (const change of versions.slice(since + 1).flatMap(({ changes }) => changes)) {
      if (change.op !== "rename" || base[change.section].some(({ id }) => id === change.from)) continue;
      const [from, to] = [change.from, change.to].map((id) => JSON.stringify(id).slice(1, -1));
      json = json.replaceAll(`"${from}"`, () => `"${to}"`).replaceAll(`{${from}}`, () => `{${to}}`);
    }
  }
  // They were sound when released, so what no longer resolves is not a fault to report.
  return mergeDefinitions([read(definitions, JSON.parse(json), unreported()) ?? {}]);
}

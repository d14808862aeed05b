import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isMapping, sortedBy, tried, writing } from "#common";
import { BUILT_IN_REGISTRIES, type Model, newestVersion, type Registry, type Version } from "#model";
import type { Located } from "../dependencies.js";
import type { Diagnostic } from "../diagnostics.js";
import { openSource } from "../folder.js";
import { type Definitions, definitions, mergeDefinitions } from "../format/definitions.js";
import type { AuthoredVersion } from "../format/history.js";
import { dictionary, list, type Read, read, required, struct } from "../format/shape.js";
import { mapping, text } from "../format/values.js";
import { canonical, same } from "../json.js";
import { Position, placeOf, unreported } from "../source.js";

export const LOCK_FILE = "registry.lock.json";
const RESTORE = "Restore it from version control.";

const lockFile = struct({
  name: required(text),
  package_version: required(text),
  dependencies: required(dictionary(text)),
  versions: required(list(struct({ version: required(text), hash: required(text) }))),
  prefixes: required(list(text)),
  model: required(mapping),
  reach: mapping,
  hash: required(text),
});

export type Lock = Read<typeof lockFile>;
/** The commit or checksum of each fetched dependency. They change between releases, so the hash leaves them out. */
type Pins = Record<string, string>;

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
  /** What its signals have from dependencies, resolved. */
  reach: Model;
  pins: Pins;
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
    reach: released.dependencies.every(({ name }) => BUILT_IN_REGISTRIES.includes(name)) ? undefined : released.reach,
  };
  return lockText({ ...content, hash: hash(content) }, released.pins);
}

function lockText(release: object, pins: Pins): string {
  const sorted = sortedBy(Object.entries(pins), ([source]) => source);
  return `${JSON.stringify({ ...release, pins: sorted.length > 0 ? Object.fromEntries(sorted) : undefined }, null, 2)}\n`;
}

/** Records the pins if there is a new one. Before the first release they are all that the lock holds. */
export function savePins(folder: string, pins: Pins): void {
  if (Object.keys(pins).length === 0 || !statSync(folder).isDirectory()) return;
  const path = join(folder, LOCK_FILE);
  const lock = existsSync(path) ? JSON.parse(new TextDecoder().decode(readFileSync(path))) : {};
  if (!same({ ...lock.pins, ...pins }, lock.pins)) writing(path, () => writeFileSync(path, lockText(lock, pins)));
}

export function readLock(folder: string, diagnostics: Diagnostic[]): { lock?: Lock; pins?: Pins } {
  const path = join(folder, LOCK_FILE);
  if (!existsSync(path)) return {};
  const source = openSource(path, diagnostics);
  const value: unknown = tried(() => JSON.parse(source.text));
  if (value === undefined) {
    source.report("syntax", `The lock file is not JSON. ${RESTORE}`, Math.max(0, source.text.indexOf("<<<<<<<")));
    return {};
  }
  const place = new Position(source);
  if (!isMapping(value) || !("pins" in value)) return { lock: readRelease(value, place) };
  const { pins, ...release } = value;
  return {
    lock: Object.keys(release).length > 0 ? readRelease(release, place) : undefined,
    pins: read(dictionary(text), pins, place.at("pins")),
  };
}

function readRelease(value: unknown, place: Position): Lock | undefined {
  const lock = read(lockFile, value, place);
  if (!lock) return undefined;
  const { hash: recorded, ...content } = lock;
  if (hash(content) === recorded) return lock;
  return placeOf(lock, "hash").report(
    "edited-history",
    `The lock file was edited after \`spanwright release\` wrote it. ${RESTORE}`,
  );
}

/** How many of the listed versions the last release closes. */
export function countReleased(lock: Lock, versions: AuthoredVersion[]): number {
  const last = versions.findIndex(({ version }) => version === lock.versions.at(-1)?.version);
  return Math.max(last + 1, lock.versions.length);
}

/** A dependency's versions after the one that the release was built on. */
export function versionsSince(lock: Lock, { name, versions }: Registry): Version[] {
  const then = lock.dependencies[name]?.replace(/\+unreleased$/, "");
  const index = versions.findIndex(({ version }) => version === then);
  return then === undefined || (index < 0 && versions.length === 1) ? [] : versions.slice(index + 1);
}

/** The registry must keep its name, and the released versions must still open the list, unchanged.
 * A version without changes may come between them: a hotfix that was released from another branch. */
export function checkReleased(lock: Lock, { name, manifest }: Located, versions: AuthoredVersion[]): void {
  if (name !== lock.name) {
    placeOf(manifest ?? lock, "name").report(
      "edited-history",
      `The registry was released as "${lock.name}", and spans are stamped with that name. Write \`name: ${lock.name}\`.`,
    );
  }
  const isReleased = (item: AuthoredVersion) => lock.versions.some(({ version }) => version === item.version);
  const withoutHotfixes = versions.filter((item) => isReleased(item) || item.changes?.length);
  for (const [index, released] of lock.versions.entries()) {
    const found = withoutHotfixes[index];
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

/** Part of a lock, with its references following what dependencies have renamed since. */
export function followRenames(part: object, lock: Lock, dependencies: Registry[], base: Model): unknown {
  let json = JSON.stringify(part);
  for (const { changes } of dependencies.flatMap((registry) => versionsSince(lock, registry))) {
    for (const change of changes) {
      if (change.op !== "rename" || base[change.section].some(({ id }) => id === change.from)) continue;
      const [from, to] = [change.from, change.to].map((id) => JSON.stringify(id).slice(1, -1));
      json = json.replaceAll(`"${from}"`, () => `"${to}"`).replaceAll(`{${from}}`, () => `{${to}}`);
    }
  }
  return JSON.parse(json);
}

export function releasedDefinitions(lock: Lock, dependencies: Registry[], base: Model): Definitions {
  const written = followRenames(lock.model, lock, dependencies, base);
  // They were sound when released, so what no longer resolves is not a fault to report.
  return mergeDefinitions([read(definitions, written, unreported()) ?? {}]);
}

import { UserError } from "#common";
import { type Change, type Model, parseSelection, type Registry, type Version } from "#model";
import type { Located } from "../dependencies.js";
import { suggest } from "../diagnostics.js";
import { diffModels } from "../diff/models.js";
import { isWording } from "../diff/wording.js";
import type { Folder } from "../folder.js";
import type { AuthoredChange, AuthoredDialect, AuthoredVersion } from "../format/history.js";
import { compact } from "../json.js";
import { Context, type Owner, type Resolved } from "../resolve/context.js";
import { declare } from "../resolve/declarations.js";
import { placeOf } from "../source.js";
import { toChange, toDialect } from "./changes.js";
import { checkAgainstRelease, Inventory, type PlacedChange } from "./check.js";
import { checkReleased, type Lock } from "./lock.js";

interface HistoryInput {
  located: Located;
  folder: Folder;
  owner: Owner;
  resolved: Resolved;
  model: Model;
  release?: { lock: Lock; model: Model };
}

/** A registry's versions and dialects, and what its author has declared since the last release. */
export function resolveHistory(input: HistoryInput): { registry: Registry; declared: Change[] } {
  const { located, folder, owner, model, release } = input;
  const { versions: authored = [], unreleased, default: defaultVersion } = folder.history ?? {};
  const past = new Context({ ...owner, mayBeDefined: () => true }, input.resolved);
  const convert = (changes: AuthoredChange[] = []) =>
    changes.flatMap((item): PlacedChange[] => {
      const change = toChange(item, past);
      return change ? [{ change, place: placeOf(item) }] : [];
    });

  const listed = authored.map((item) => convert(item.changes));
  const pending = convert(unreleased);
  // Released versions were checked at the time, against the dependencies of the time.
  const sinceRelease = [...listed.slice(release?.lock.versions.length).flat(), ...pending];
  const inventory = new Inventory(model, owner);
  for (const change of sinceRelease.toReversed()) inventory.undo(change);
  checkVersions(folder);
  if (release) {
    checkReleased(release.lock, authored);
    if (authored.length === release.lock.versions.length) checkAgainstRelease(pending, release.model, owner);
  }

  const versions = authored.map((item, index) => toVersion(item, bare(listed[index]), located));
  if (versions.length === 0)
    versions.push({ version: lastSegment(located.schemaUrl) || "0.0.0", schemaUrl: located.schemaUrl, changes: [] });
  const registry = compact({
    name: owner.name,
    description: located.manifest?.description,
    prefixes: owner.prefixes,
    versions: withUnreleased(versions, bare(pending), input),
    defaultVersion,
    dialects: folder.dialects.map((dialect) => toDialect(dialect, bare(convert(dialect.changes)))),
  });
  return { registry, declared: bare(sinceRelease) };
}

const bare = (changes: PlacedChange[] = []) => changes.map(({ change }) => change);
const lastSegment = (url: string) => /[^/]*(?=\/*$)/.exec(url)?.[0];

/** The schema URL of another version of the same registry. */
export function schemaUrlFor(schemaUrl: string, version: string): string {
  return schemaUrl.replace(/[^/]+\/*$/, () => version);
}

function toVersion(
  { version, schema_url, writable }: AuthoredVersion,
  changes: Change[],
  { schemaUrl }: Located,
): Version {
  return compact({ version, schemaUrl: schema_url ?? schemaUrlFor(schemaUrl, version), writable, changes });
}

function withUnreleased(versions: Version[], declared: Change[], { located, model, release }: HistoryInput): Version[] {
  const manual = located.manifest?.versioning === "manual";
  // Versions that were added by hand since the release are trusted to list their own changes.
  const comparable = release && !manual && release.lock.versions.length === versions.length;
  const changes = comparable
    ? diffModels(release.model, model, declared).filter((change) => !isWording(change))
    : declared;
  const version = `${versions.at(-1)?.version}+unreleased`;
  const unreleased = { version, schemaUrl: schemaUrlFor(located.schemaUrl, version), unreleased: true, changes };
  const all = changes.length > 0 ? [...versions, unreleased] : versions;
  if (manual) return all;
  // Builders can write any older version that no converter stands in the way of.
  const oldestPlain = all.findLastIndex((item) => item.changes.some(({ op }) => op === "convert"));
  return all.map((item, index) =>
    index >= oldestPlain && index < all.length - 1 ? { writable: true, ...item } : item,
  );
}

function checkVersions({ history }: Folder): void {
  const declarations = (history?.versions ?? []).map((item) => ({
    id: item.version,
    place: placeOf(item, "version"),
    authored: item,
  }));
  const versions = declare("version", declarations);
  for (const { id, place } of declarations.filter(({ id }) => /[\s,@/\\]/.test(id))) {
    place.report(
      "wrong-value",
      `"${id}" cannot go into a stamp or a URL. Write it without spaces, commas, slashes or @.`,
    );
  }
  if (history?.default === undefined || versions.has(history.default)) return;
  const advice = suggest(history.default, versions.keys(), `Write one of: ${[...versions.keys()].join(", ")}.`);
  placeOf(history, "default").report("unknown-reference", `There is no version "${history.default}". ${advice}`);
}

/** `registries` ends with the one that defines these dialects. */
export function checkDialects(dialects: AuthoredDialect[], registries: Registry[], model: Model, owner: Owner): void {
  const inventory = new Inventory(model, owner);
  const taken = registries.slice(0, -1).flatMap((registry) => registry.dialects.map(({ name }) => name));
  declare(
    "dialect",
    dialects.map((authored) => ({ id: authored.name, place: placeOf(authored, "name"), authored })),
  );
  for (const dialect of dialects) {
    if (taken.includes(dialect.name))
      placeOf(dialect, "name").report("conflict", `A dependency defines "${dialect.name}". Rename yours.`);
    for (const deviation of dialect.deviations ?? [])
      inventory.expectScope({ spans: deviation.spans }, placeOf(deviation));
    try {
      parseSelection({ registries: registries.map((registry) => ({ ...registry, dialects: [] })) }, dialect.base);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      placeOf(dialect, "base").report("unknown-reference", error.message);
    }
  }
}

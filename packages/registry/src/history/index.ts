import { compact, unlessEmpty } from "#common";
import type { Change, Model, Registry, Version } from "#model";
import type { Located } from "../dependencies.js";
import { suggest } from "../diagnostics.js";
import { diffModels } from "../diff/models.js";
import { isWording } from "../diff/wording.js";
import type { Folder } from "../folder.js";
import type { AuthoredChange, AuthoredVersion } from "../format/history.js";
import { type Owner, Resolution, type Resolved } from "../resolve/context.js";
import { declare, declaredBy } from "../resolve/declarations.js";
import { placeOf } from "../source.js";
import { toChange, toDialect } from "./changes.js";
import { checkAgainstRelease, checkSplits, Inventory, type PlacedChange } from "./check.js";
import { checkDialects } from "./dialects.js";
import { checkReleased, countReleased, type Lock } from "./lock.js";
import { deprecationAliases, schemaFileVersions } from "./upstream.js";

interface HistoryInput {
  located: Located;
  folder: Folder;
  owner: Owner;
  dependencies: Registry[];
  resolved: Resolved;
  model: Model;
  release?: { lock: Lock; model: Model };
}

/** A registry's versions and dialects, and what its author has declared since the last release. */
export function resolveHistory(input: HistoryInput): { registry: Registry; declared: Change[] } {
  const { located, folder, owner, model, release } = input;
  const { versions: authored = [], unreleased, default: defaultVersion } = folder.history ?? {};
  const past = new Resolution({ ...owner, mayBeDefined: () => true }, input.resolved);
  const convert = (changes: AuthoredChange[] = []) =>
    changes.flatMap((item): PlacedChange[] => {
      const change = toChange(item, past);
      return change ? [{ change, place: placeOf(item) }] : [];
    });

  const listed = authored.map((item) => convert(item.changes));
  const pending = withKeysInPlace(convert(unreleased));
  // Released versions were checked at the time, against the dependencies of the time.
  const released = release ? countReleased(release.lock, authored) : 0;
  const sinceRelease = [...listed.slice(released).flat(), ...pending];
  new Inventory(model, owner).undo(sinceRelease);
  checkVersions(folder);
  for (const changes of [...listed.slice(released), pending]) checkSplits(changes);
  if (release) {
    checkReleased(release.lock, located, authored);
    if (authored.length === released) checkAgainstRelease(pending, release.model, owner);
  }

  const versions = authored.map((item, index) => toVersion(item, bare(listed[index]), located));
  if (versions.length === 0) versions.push(...impliedVersions(input));
  const all = withAliases(withUnreleased(versions, bare(pending), input), input);
  const dialects = (folder.dialects ?? []).map((dialect) => ({ authored: dialect, changes: convert(dialect.changes) }));
  const registry = compact({
    name: owner.name,
    description: located.manifest?.description,
    prefixes: owner.prefixes,
    versions: located.manual ? all : markWritable(all),
    defaultVersion,
    dialects: dialects.map(({ authored, changes }) => toDialect(authored, bare(changes))),
    repairs: unlessEmpty(bare(convert(folder.repairs).filter(isRepair))),
    providers: unlessEmpty(folder.providers.map(compact)),
    finishReasons: unlessEmpty(folder.finishReasons.map(compact)),
    otherKeys: unlessEmpty(folder.otherKeys),
  });
  checkDialects(dialects, { registries: [...input.dependencies, registry], model }, owner);
  return { registry, declared: bare(sinceRelease) };
}

const bare = (changes: PlacedChange[] = []) => changes.map(({ change }) => change);

/** Any other change would also change the definitions, which are the same for every emitter. */
function isRepair({ change, place }: PlacedChange): boolean {
  if (change.op !== "convert") place.report("wrong-value", 'A repair is a converter. Write "convert: NAME".');
  return change.op === "convert";
}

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

/** Without a versions.yaml, they are those of its schema file, or else the one in its manifest. */
function impliedVersions({ located: { schemaUrl }, folder, model }: HistoryInput): Version[] {
  const listed =
    folder.schemaFile && schemaFileVersions(folder.schemaFile, (version) => schemaUrlFor(schemaUrl, version), model);
  return listed?.length ? listed : [{ version: lastSegment(schemaUrl) || "0.0.0", schemaUrl, changes: [] }];
}

/** A `renamed_to` that no version accounts for is as old as the first, for all that is known. */
function withAliases(versions: Version[], { located, model }: HistoryInput): Version[] {
  const [first, ...rest] = versions as [Version, ...Version[]];
  const aliases = located.builtIn
    ? []
    : deprecationAliases(
        model,
        located.name,
        versions.flatMap(({ changes }) => changes),
      );
  return [{ ...first, changes: [...first.changes, ...aliases] }, ...rest];
}

/** Adds what has changed since the release: as a version of its own, or to the one that was listed ahead of time. */
function withUnreleased(
  versions: Version[],
  declared: Change[],
  { located, folder, model, release }: HistoryInput,
): Version[] {
  const newest = versions.at(-1) as Version;
  const append = (changes: Change[]) => {
    const version = `${newest.version}+unreleased`;
    const schemaUrl = schemaUrlFor(located.schemaUrl, version);
    return changes.length > 0 ? [...versions, { version, schemaUrl, unreleased: true, changes }] : versions;
  };
  if (!release || located.manual) return append(declared);
  const complete = (known: Change[]) => diffModels(release.model, model, known).filter((change) => !isWording(change));
  const ahead = (folder.history?.versions?.length ?? 1) - countReleased(release.lock, folder.history?.versions ?? []);
  if (ahead === 0) return append(complete(declared));
  if (ahead === 1 && declared.length === 0) return versions.with(-1, { ...newest, changes: complete(newest.changes) });
  return append(declared);
}

/** Builders can write any older version that no converter stands in the way of. */
function markWritable(versions: Version[]): Version[] {
  const oldestPlain = versions.findLastIndex(({ changes }) => changes.some(({ op }) => op === "convert"));
  return versions.map((item, index) =>
    index >= oldestPlain && index < versions.length - 1 ? { writable: true, ...item } : item,
  );
}

/** A value map may give either name of an attribute that is renamed beside it, and gets the one that holds there. */
function withKeysInPlace(declared: PlacedChange[]): PlacedChange[] {
  const renames = declared.flatMap(({ change }, index) =>
    change.op === "rename" && change.section === "attributes" && !change.on ? [{ ...change, index }] : [],
  );
  return declared.map(({ change, place }, index) => {
    if (change.op !== "map_values") return { change, place };
    const [rename, another] = renames.filter(({ from, to }) => change.key === from || change.key === to);
    if (!rename || another) return { change, place };
    return { change: { ...change, key: rename.index < index ? rename.to : rename.from }, place };
  });
}

function checkVersions({ history }: Folder): void {
  const declarations = declaredBy("version", history?.versions ?? []);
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

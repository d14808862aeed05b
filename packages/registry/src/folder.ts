import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { closest, isMapping, UserError } from "#common";
import type { JsonSchema, KeyLists, Vocabulary } from "#model";
import type { Located } from "./dependencies.js";
import { type Diagnostic, RegistryError } from "./diagnostics.js";
import { type Definitions, mergeDefinitions } from "./format/definitions.js";
import { DEFINITION_KEYS, definitionFile, type Manifest, manifestFile } from "./format/files.js";
import { convertGroup } from "./format/groups.js";
import {
  type AuthoredChange,
  type AuthoredDialect,
  dialectsFile,
  type VersionsFile,
  versionsFile,
} from "./format/history.js";
import { fromResolved, isResolved } from "./format/resolved.js";
import { type SchemaFile, schemaFile } from "./format/schema-file.js";
import { read, type Shape } from "./format/shape.js";
import { type Placed, Position, placeOf, SourceFile } from "./source.js";

const MANIFEST = /^(registry_)?manifest\.ya?ml$/;
const VERSIONS = /^versions\.ya?ml$/;
const DIALECTS = /^dialects\.ya?ml$/;
const CONFIG = /^spanwright\.config\.ya?ml$/;
const NOT_SEARCHED = /^(\..*|node_modules|generated)$/;
/** The generator leaves this in each folder that it writes. */
const GENERATED = ".spanwright-files.json";
const MAX_FILE_MIB = 16;
const utf8 = new TextDecoder();

/** A registry's files, read and checked one by one. */
export interface Folder extends Required<Vocabulary> {
  definitions: Definitions;
  history?: VersionsFile;
  dialects?: AuthoredDialect[];
  repairs?: AuthoredChange[];
  /** They change how spans are read, not what is written, so they are no part of a release. */
  otherKeys: KeyLists[];
  /** Keys that a resolved file has from its dependencies. */
  copies: string[];
  /** OpenTelemetry's list of renames, for a registry without a versions.yaml. */
  schemaFile?: SchemaFile;
  /** The text of files that could not be parsed. What they mention may well be defined there. */
  unparsed: string[];
}

/** The registry at `path`: that file or folder, or the only one below it that has a manifest. */
export function locateRegistry(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && MANIFEST.test(basename(path))) return dirname(path);
  if (stats?.isFile() && /\.(ya?ml|json)$/i.test(path)) return path;
  if (!stats?.isDirectory()) throw new UserError(`There is no folder ${path}.`);
  if (hasManifest(path)) return path;
  const nested: string[] = [];
  const files = yamlFiles(path, [], nested);
  if (nested.length === 1 && (files.length === 0 || isProject(path))) return nested[0] as string;
  if (files.length > 0) return path;
  const advice = nested.length > 0 ? `Choose one of: ${nested.join(", ")}` : "`spanwright init` starts one";
  throw new UserError(`There is no registry at ${path}: it has no YAML files of its own. ${advice}.`);
}

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
export const folderOf = (path: string) => (isFile(path) ? dirname(path) : path);
export const hasDefinitions = (path: string) => !isFile(path) && yamlFiles(path, []).length > 1;
const hasManifest = (folder: string) => readdirSync(folder).some((name) => MANIFEST.test(name));
const isProject = (folder: string) => existsSync(join(folder, "package.json"));

/** Leaves out generated folders and other registries, and adds those with a manifest to `nested`. */
function yamlFiles(folder: string, excluded: string[], nested: string[] = [], top = true): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  if (!top && entries.some(({ name }) => name === GENERATED)) return [];
  if (!top && entries.some(({ name }) => MANIFEST.test(name))) {
    nested.push(folder);
    return [];
  }
  return entries.flatMap((entry) => {
    const path = folder + sep + entry.name;
    if (NOT_SEARCHED.test(entry.name) || CONFIG.test(entry.name) || excluded.includes(path)) return [];
    if (entry.isDirectory()) return yamlFiles(path, excluded, nested, false);
    return /\.ya?ml$/i.test(entry.name) ? [path] : [];
  });
}

export function openSource(path: string, diagnostics: Diagnostic[]): SourceFile {
  const here = process.cwd() + sep;
  const shown = path.startsWith(here) ? path.slice(here.length) : path;
  if (statSync(path).size > MAX_FILE_MIB * 2 ** 20)
    throw new UserError(`${shown} is over ${MAX_FILE_MIB} MiB. Split it.`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UserError(`${shown} is not UTF-8. Save it in that encoding.`);
  // YAML ends a line at a lone CR too, but its parser does not.
  return new SourceFile(shown, utf8.decode(bytes).replace(/\r(?!\n)/g, "\n"), diagnostics);
}

/** `path` is a folder, a manifest, or a resolved file, which starts as a manifest does. */
export function readManifest(path: string, diagnostics: Diagnostic[]): Manifest | undefined {
  const name = isFile(path) ? "" : readdirSync(path).find((other) => MANIFEST.test(other));
  if (name === undefined) return undefined;
  const source = openSource(join(path, name), diagnostics);
  const value = source.parse();
  // Nothing else can be judged without knowing what the registry depends on.
  if (value === undefined) throw new RegistryError(diagnostics);
  return read(manifestFile, isResolved(value) ? { schema_url: value.schema_url } : (value ?? {}), new Position(source));
}

/** Reads all but the manifest. `excluded` are the folders of its dependencies, which may lie inside it. */
export function readFolder(
  { definitionsPath: path, schemaUrl }: Located,
  excluded: string[],
  diagnostics: Diagnostic[],
): Folder {
  const folder: Omit<Folder, "definitions"> = {
    otherKeys: [],
    providers: [],
    finishReasons: [],
    copies: [],
    unparsed: [],
  };
  const parts: Partial<Definitions>[] = [];
  const project = isProject(path);
  for (const file of isFile(path) ? [path] : yamlFiles(path, excluded).sort()) {
    const name = file.slice(path.length + 1);
    if (MANIFEST.test(name)) continue;
    const source = openSource(file, diagnostics);
    if (project && !VERSIONS.test(name) && !DIALECTS.test(name) && !mentionsDefinitions(source.text)) continue;
    const parsed = source.parse();
    if (parsed === undefined) folder.unparsed.push(source.text);
    const { definitions: value = parsed, copies = [] } = isResolved(parsed)
      ? fromResolved(parsed, new Position(source))
      : {};
    folder.copies.push(...copies);
    const readAs = <T>(shape: Shape<T>) => read(shape, value ?? {}, new Position(source));
    if (VERSIONS.test(name)) folder.history = readAs(versionsFile);
    else if (DIALECTS.test(name)) Object.assign(folder, readAs(dialectsFile));
    else if (!project || looksLikeDefinitions(value)) {
      const {
        groups = [],
        imports,
        other_keys = [],
        providers = [],
        finish_reasons = [],
        ...lists
      } = readAs(definitionFile) ?? {};
      folder.otherKeys.push(...other_keys);
      folder.providers.push(...providers);
      folder.finishReasons.push(...finish_reasons);
      parts.push({ ...lists, imports: imports && [imports] }, ...groups.map(convertGroup));
    }
  }
  const definitions = mergeDefinitions(parts);
  for (const owner of ownersOfSchemas(definitions)) inlineJsonSchema(owner);
  return {
    ...folder,
    definitions,
    schemaFile: folder.history ? undefined : readSchemaFile(path, schemaUrl, diagnostics),
  };
}

/** OpenTelemetry keeps it in `schemas`, beside `model`, under the name of the version. */
function readSchemaFile(path: string, schemaUrl: string, diagnostics: Diagnostic[]): SchemaFile | undefined {
  const file = [path, dirname(path)].map((folder) => join(folder, "schemas", basename(schemaUrl))).find(isFile);
  if (file === undefined) return undefined;
  const source = openSource(file, diagnostics);
  const value = source.parse();
  return isMapping(value) && value.schema_url === schemaUrl ? read(schemaFile, value, new Position(source)) : undefined;
}

const isDefinitionKey = (key: string) => closest(key, DEFINITION_KEYS, 1) !== undefined;

/** A registry at the root of a project shares its folder with other programs' YAML, which need not even parse. */
function mentionsDefinitions(text: string): boolean {
  return text.includes("definition/") || (text.match(/\b\w+(?=["']? *:)/g) ?? []).some(isDefinitionKey);
}

function looksLikeDefinitions(value: unknown): boolean {
  if (!isMapping(value)) return false;
  return "file_format" in value ? !/^\d/.test(String(value.file_format)) : Object.keys(value).some(isDefinitionKey);
}

export type SchemaOwner = Placed & { json_schema?: JsonSchema | string };

/** What may have a `json_schema`. */
export function ownersOfSchemas({ attributes, events, event_refinements }: Definitions): SchemaOwner[] {
  return [...attributes, ...events, ...event_refinements];
}

/** Puts the schema in the place of its path. */
export function inlineJsonSchema(owner: SchemaOwner): void {
  const { json_schema: path } = owner;
  if (typeof path === "string") owner.json_schema = readJsonSchema(path, placeOf(owner, "json_schema"));
}

/** Reads the file that a `json_schema` names. */
export function readJsonSchema(name: string, place: Position): Record<string, unknown> | undefined {
  const path = resolve(dirname(place.source.path), name);
  if (!isFile(path)) {
    return place.report("unknown-reference", `There is no file ${path}. Write its path from this file's folder.`);
  }
  const faults: Diagnostic[] = [];
  const value = openSource(path, faults).parse();
  if (isMapping(value) && faults.length === 0) return value;
  const cause = faults[0] ? `line ${faults[0].line}: ${faults[0].message}` : "Write a mapping there.";
  return place.report("wrong-value", `${name} is not a JSON Schema: ${cause}`);
}

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { UserError } from "#common";
import { FORMAT_SCHEMA_FILE } from "#registry";
import { findUp, shown } from "../files.js";
import { CHANGESETS_CONFIG, CONFIG, exampleSpans, manifest, packageFile, toYaml } from "./files.js";

export interface InitResult {
  name: string;
  written: string[];
  /** Files that were there already, and are untouched. */
  kept: string[];
  /** What the user should know about the draft. */
  notes: string[];
}

/** Starts a registry in `folder`, drafted from the spans in `from` if that is given. It never overwrites a file. */
export async function initRegistry(folder: string, { from }: { from?: string[] } = {}): Promise<InitResult> {
  const taken = ["manifest.yaml", "manifest.yml", "registry_manifest.yaml", "spans.yaml"]
    .map((file) => join(folder, file))
    .find(existsSync);
  if (taken) throw new UserError(`${shown(taken)} exists already, so nothing was written. Choose another folder.`);

  const name = nameFor(folder);
  const prefix = `${name.replaceAll("-", "_")}.`;
  const draft = from && (await (await import("./draft.js")).draftRegistry(from, prefix));
  const header = `# yaml-language-server: $schema=${schemaPath(folder)}\n`;
  const changesets = findUp(folder, ".changeset");
  const shared = changesets !== undefined && dirname(changesets) !== resolve(folder);
  const notes = shared
    ? [`The changesets in ${shown(changesets)} serve this package too, once it is one of the workspaces.`]
    : [];
  const files = {
    "manifest.yaml": header + manifest(name, draft?.prefixes ?? [prefix]),
    "spans.yaml": header + (draft ? toYaml(draft.definitions) : exampleSpans(prefix)),
    "spanwright.config.yaml": CONFIG,
    "package.json": packageFile(name),
    ...(!shared && { ".changeset/config.json": CHANGESETS_CONFIG }),
  };
  const result: InitResult = { name, written: [], kept: [], notes: [...(draft?.notes ?? []), ...notes] };
  for (const [file, text] of Object.entries(files)) {
    const path = join(folder, file);
    result[create(path, text) ? "written" : "kept"].push(shown(path));
  }
  return result;
}

function create(path: string, text: string): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function nameFor(folder: string): string {
  const name = basename(resolve(folder))
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^[^a-z]+|-+$/g, "");
  return ["", "gen-ai", "ag2", "mcp", "a2a", "spanwright"].includes(name) ? `my-${name || "spans"}` : name;
}

/** Where the installed package has the format's schema, or will have once it is installed here. */
function schemaPath(folder: string): string {
  const installed = findUp(folder, "node_modules/spanwright") ?? join(folder, "node_modules/spanwright");
  return relative(folder, join(installed, "schema", FORMAT_SCHEMA_FILE))
    .replaceAll(sep, "/")
    .replace(/^(?!\.)/, "./");
}

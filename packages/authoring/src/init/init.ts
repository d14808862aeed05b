import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { UserError, writeFailure } from "#common";
import { FORMAT_SCHEMA_FILE } from "#registry";
import { findUp, readJson, shown } from "../files.js";
import { git } from "../git.js";
import { CONFIG, changesetsConfig, exampleSpans, manifest, packageFile, toYaml } from "./files.js";

export interface InitResult {
  name: string;
  written: string[];
  /** Files that were there already, and are untouched. */
  kept: string[];
  /** What the user should know about the draft. */
  notes: string[];
}

/** Starts a registry in `folder`, drafted from the spans in `from` if that is given. It never overwrites a file. */
export async function initRegistry(folder: string, options: { from?: string[] } = {}): Promise<InitResult> {
  const { from } = options;
  const taken = ["manifest.yaml", "manifest.yml", "registry_manifest.yaml", "spans.yaml"]
    .map((file) => join(folder, file))
    .find(existsSync);
  if (taken) throw new UserError(`${shown(taken)} exists already, so nothing was written. Choose another folder.`);

  const name = nameFor(folder);
  const prefix = `${name.replaceAll("-", "_")}.`;
  const draft = from && (await (await import("./draft.js")).draftRegistry(from, prefix));
  const header = `# yaml-language-server: $schema=${schemaPath(folder)}\n`;
  const shared = monorepoChangesets(folder);
  const notes = shared
    ? [`The changesets in ${shown(shared)} serve this package too, once it is one of the workspaces.`]
    : [];
  const files = {
    "manifest.yaml": header + manifest(name, draft?.prefixes ?? [prefix]),
    "spans.yaml": header + (draft ? toYaml(draft.definitions) : exampleSpans(prefix)),
    "spanwright.config.yaml": CONFIG,
    "package.json": packageFile(name),
    ...(!shared && { ".changeset/config.json": changesetsConfig(baseBranch(folder)) }),
  };
  const result: InitResult = { name, written: [], kept: [], notes: [...(draft?.notes ?? []), ...notes] };
  for (const [file, text] of Object.entries(files)) {
    const path = shown(join(folder, file));
    try {
      result[create(path, text) ? "written" : "kept"].push(path);
    } catch (error) {
      // Half a registry would stand in the way of the next try.
      for (const written of [...result.written, path].filter(existsSync)) rmSync(written);
      throw writeFailure(path, error);
    }
  }
  return result;
}

/** Changesets above the folder can version its package only as one of their workspaces. */
function monorepoChangesets(folder: string): string | undefined {
  const changesets = findUp(folder, ".changeset");
  const root = changesets && dirname(changesets);
  if (!root || root === resolve(folder)) return undefined;
  const has = (file: string) => existsSync(join(root, file));
  const hasWorkspaces = has("package.json") && "workspaces" in readJson(join(root, "package.json"));
  return hasWorkspaces || has("pnpm-workspace.yaml") || has("lerna.json") ? changesets : undefined;
}

/** `changeset status` and `changeset add` fail if this branch does not exist. */
function baseBranch(folder: string): string {
  const repository = findUp(folder, ".git");
  const branches = (...args: string[]) => (repository && git(["branch", ...args], { cwd: dirname(repository) })) ?? "";
  const usual = branches("--list", "--format=%(refname:short)", "main", "master");
  return (usual || branches("--show-current")).split("\n")[0] || "main";
}

function create(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: "wx" });
  return true;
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

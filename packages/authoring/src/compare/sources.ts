import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, relative, resolve, sep } from "node:path";
import { UserError } from "#common";
import type { Conventions } from "#model";
import { type LoadOptions, loadRegistry, RegistryError, resolveRegistryPath } from "#registry";
import { git } from "../git.js";

const REGISTRY_FILES = ["*.yaml", "*.yml", "*.json", "*.zip", "*.tar.gz", "*.tgz", ":(glob)**/schemas/*"];

/**
 * Loads a folder, `REF:FOLDER`, or `registry` as it was at the git ref `REF`.
 * A folder wins over a ref of the same name, which `REF:` then selects.
 */
export async function loadFolderOrRef(
  source: string,
  registry: string,
  options: LoadOptions = {},
): Promise<Conventions> {
  if (statSync(source, { throwIfNoEntry: false })) return loadRegistry(source, options);
  const [, ref = source, path] = /^([^:]+):(.*)$/.exec(source) ?? [];
  const folder = path ? resolve(path) : existsSync(registry) ? realpathSync(registry) : resolveRegistryPath(registry);
  const cwd = existsSync(folder) ? folder : ".";
  const tree = git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`], { cwd })?.trim();
  const top = git(["rev-parse", "--show-toplevel"], { cwd })?.trim();
  if (!tree || !top)
    throw new UserError(`"${source}" is neither a folder nor a git ref in the repository of ${folder}.`);

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "spanwright-")));
  // The copy mirrors absolute paths, so that a dependency which git does not hold can be found where it is today.
  const { root } = parse(folder);
  const copyOf = (real: string) => join(scratch, "tree", relative(root, real));
  const fallback = (missing: string) => join(root, relative(join(scratch, "tree"), missing));
  try {
    copyTree(tree, top, copyOf(top), join(scratch, "index"));
    if (!existsSync(copyOf(folder))) throw new UserError(`There is no registry in ${folder} at ${ref}.`);
    const load = (asReleased: boolean) => loadRegistry(copyOf(folder), { ...options, fallback, asReleased });
    // Such a dependency may have moved on since, and no longer have what the registry then used.
    return await load(false).catch((error) => load(true).catch(() => Promise.reject(error)));
  } catch (error) {
    const named = (text: string) => text.replaceAll(copyOf(top) + sep, `${ref}:`).replaceAll(copyOf(top), ref);
    if (!(error instanceof RegistryError))
      throw error instanceof UserError ? new UserError(named(error.message)) : error;
    throw new RegistryError(
      error.diagnostics.map((fault) => ({ ...fault, file: named(resolve(fault.file)), message: named(fault.message) })),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Through an index of its own, which leaves the user's index and working tree alone. */
function copyTree(tree: string, cwd: string, destination: string, index: string): void {
  const env = { ...process.env, GIT_INDEX_FILE: index };
  const run = (args: string[], input?: string) => {
    const output = git(args, { cwd, env, input });
    if (output === undefined) throw new UserError(`git ${args[0]} failed in ${cwd}.`);
    return output;
  };
  run(["read-tree", tree]);
  run(
    ["checkout-index", "-z", "--stdin", `--prefix=${destination}/`],
    run(["ls-files", "-z", "--", ...REGISTRY_FILES]),
  );
}

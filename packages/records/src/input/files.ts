import { fstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { memoize, UserError } from "#common";
import { type Access, accessOf } from "../permissions.js";

export interface Source {
  /** As the user would write it. `-` is standard input. */
  path: string;
  /** Where the bytes are, if not at `path`. */
  copy?: string;
  /** Known for regular files. Reading stops there, so that a mirror that is being written reads the same twice. */
  size?: number;
  /** Met in a folder or through a glob, so it may be any kind of file. */
  found: boolean;
  /** In a hub's store, where files other than the mirror are nothing to remark on. */
  inStore: boolean;
  access: Access;
}

/** The older parts of a mirror are `spans.000001.jsonl` and so on, beside `spans.jsonl`. */
const ROTATION = /\.0\d{5}\.jsonl(\.gz)?$/;
const IN_TELEMETRY = /^(|.*[\\/])telemetry[\\/]spans[.\d]*\.jsonl$/;

/** Files, folders, globs and `-`, or what `withRereadable` made of them. */
export type Inputs = readonly string[] | { sources: readonly Source[] };

/** Expands the inputs into files, each once. */
export async function listSources(inputs: Inputs): Promise<readonly Source[]> {
  if ("sources" in inputs) return inputs.sources;
  const sources = new Map<string, Source>();
  const add = (path: string, found: boolean, inStore: boolean) => {
    const stats = path === "-" ? undefined : statSync(path, { bigint: true });
    const identity = stats?.ino ? `${stats.dev}:${stats.ino}` : path;
    const source = sources.get(identity) ?? {
      path,
      size: stats?.isFile() ? Number(stats.size) : undefined,
      found,
      inStore,
      access: accessOf(stats ?? fstatSync(0, { bigint: true })),
    };
    sources.set(identity, { ...source, found: source.found && found });
  };
  // A shell may have expanded a glob into thousands of files of one folder.
  const rotatedIn = memoize(rotatedNames);
  for (const input of inputs) {
    const { paths, found } = await expand(input, rotatedIn);
    const stores = [...new Set(paths.flatMap((path) => IN_TELEMETRY.exec(path)?.[1] ?? []))];
    for (const path of paths)
      add(
        path,
        found,
        stores.some((store) => path.startsWith(store)),
      );
  }
  return [...sources.values()];
}

async function expand(input: string, rotatedIn: typeof rotatedNames): Promise<{ paths: string[]; found: boolean }> {
  if (input === "-") return { paths: [input], found: false };
  const stats = statSync(input, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { paths: filesOfFolder(input), found: true };
  const rotated = rotatedIn(dirname(input)).filter((name) => name.replace(ROTATION, ".jsonl") === basename(input));
  // Just after a rotation, the rotated files may be all there is.
  const paths = [...rotated.map((name) => join(dirname(input), name)), ...(stats ? [input] : [])];
  return paths.length > 0 ? { paths, found: false } : { paths: await filesOfGlob(input), found: true };
}

function rotatedNames(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => ROTATION.test(name))
      .sort();
  } catch {
    // It is part of a glob, or we may read a file in it but not list it.
    return [];
  }
}

function filesOfFolder(folder: string): string[] {
  const files = filesBelow(folder);
  if (files.length === 0) throw new UserError(`There are no files in ${folder}.`);
  return files;
}

/** Links to folders are not followed, since they may loop. */
function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesBelow(path);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    });
}

async function filesOfGlob(pattern: string): Promise<string[]> {
  const { glob, isDynamicPattern } = await import("tinyglobby");
  if (!isDynamicPattern(pattern)) throw new UserError(`There is no file or folder ${pattern}.`);
  const options = { absolute: isAbsolute(pattern), onlyFiles: false, expandDirectories: false };
  const paths = await glob(pattern, {
    ...options,
    ignore: pattern.includes("node_modules") ? [] : "**/node_modules/**",
  });
  const files = paths.sort().flatMap((path) => (path.endsWith("/") ? filesBelow(path) : [path]));
  if (files.length === 0) throw new UserError(`No file matches ${pattern}.`);
  return files;
}

export function nameOf({ path }: { path: string }): string {
  return path === "-" ? "standard input" : path;
}

import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { groupBy, memoize, tried } from "#common";
import { CURRENT_NAME, parseRotatedName } from "../rotation/names.js";
import type { Listed } from "./source.js";

/** Captures the folder of a hub's store from the path of its mirror. */
const IN_STORE = /^(|.*[\\/])telemetry[\\/]spans\.[^\\/]*jsonl[^\\/]*$/;
const MIRROR_FOLDER = "telemetry";

/** Expands inputs into paths. It reads a folder only once, since a shell may have named thousands of its files. */
export class Listing {
  readonly #namesIn = memoize(namesIn);
  readonly #rotatedIn = memoize((folder: string) => rotatedByCurrent(this.#namesIn(folder) ?? []));

  /** Gives nothing if there is no such file, the folder is empty or the glob matches nothing. */
  async of(input: string): Promise<Listed[]> {
    if (input === "-") return [{ path: input, origin: "named" }];
    const stats = statSync(input, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return markHubFiles(filesBelow(input, new Set()));
    // Just after a rotation, the rotated files may be all there is.
    const mirror = this.#restOfMirror(input);
    if (stats) return [...mirror, { path: input, origin: "named" }];
    return mirror.some(({ origin }) => origin === "rotated") ? mirror : markHubFiles(await this.#matching(input));
  }

  /** The rotated files of the file at `path`, and what looks as if it might be one. */
  #restOfMirror(path: string): Listed[] {
    const current = followLink(path);
    const [folder, name] = [dirname(current), basename(current)];
    if (!name.endsWith(".jsonl")) return [];
    const rotated = this.#rotatedIn(folder).get(name) ?? [];
    const parts = rotated.map((part): Listed => ({ path: join(folder, part), origin: "rotated" }));
    if (name !== CURRENT_NAME || basename(folder) !== MIRROR_FOLDER) return parts;
    const names = this.#namesIn(folder);
    if (!names) return [skipped(folder, "cannot be listed, so any rotated files in it are missed")];
    const strays = names.filter((other) => other.startsWith("spans.") && other !== name && !parseRotatedName(other));
    return [...parts, ...strays.map((stray) => skipped(join(folder, stray), "is not named as a rotated file is"))];
  }

  async #matching(pattern: string): Promise<Listed[]> {
    const { glob, isDynamicPattern } = await import("tinyglobby");
    if (!isDynamicPattern(pattern)) return [];
    const paths = await glob(pattern, {
      absolute: isAbsolute(pattern),
      onlyFiles: false,
      expandDirectories: false,
      ignore: pattern.includes("node_modules") ? [] : "**/node_modules/**",
    });
    const visited = new Set<string>();
    const files = inOrder(paths).flatMap((path) => [...this.#restOfMirror(path), ...filesAt(path, visited)]);
    return files.map((file) => ({ ...file, origin: "found" }));
  }
}

const skipped = (path: string, whySkipped: string): Listed => ({ path, origin: "found", whySkipped });

function followLink(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink && statSync(path, { throwIfNoEntry: false })?.isFile() ? realpathSync(path) : path;
}

/** Gives `null` if the folder is part of a glob, or we may read a file in it but not list it. */
export function namesIn(folder: string): string[] | null {
  return tried(() => readdirSync(folder)) ?? null;
}

function rotatedByCurrent(names: string[]): Map<string, string[]> {
  return groupBy(inOrder(names.filter(parseRotatedName)), (name) => parseRotatedName(name)?.current as string);
}

/** By name, except that a rotated file's number counts by its value once it outgrows six digits. */
function inOrder(names: string[]): string[] {
  const sortable = (name: string) => name.replace(/(?<=\.)\d{6,}(?=\.jsonl)/, (digits) => digits.padStart(16, "0"));
  const keyed = names.map((name) => ({ name, key: sortable(name) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ name }) => name);
}

/** `visited` holds the folders seen so far, since links may loop. */
function filesBelow(folder: string, visited: Set<string>): Listed[] {
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  const isLink = lstatSync(folder).isSymbolicLink();
  if (isLink && visited.size > 0 && realpathSync(dirname(folder)).startsWith(join(real, sep))) {
    return [skipped(folder, "is a link to a folder that contains it")];
  }
  visited.add(real);
  const names = readdirSync(folder).filter((name) => !name.startsWith(".") && name !== "node_modules");
  return inOrder(names).flatMap((name) => filesAt(join(folder, name), visited));
}

function filesAt(path: string, visited: Set<string>): Listed[] {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return [{ path, origin: "found" }];
    // Reading a pipe that nobody writes to would never end.
    if (!stats.isDirectory()) return [skipped(path, "is not a regular file")];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ELOOP") throw error;
    return lstatSync(path, { throwIfNoEntry: false }) ? [skipped(path, "is a link to nothing")] : [];
  }
  return filesBelow(path, visited);
}

function markHubFiles(files: Listed[]): Listed[] {
  const stores = [...new Set(files.flatMap(({ path }) => IN_STORE.exec(path)?.[1] ?? []))];
  const isHubFile = (path: string) =>
    basename(dirname(path)) !== MIRROR_FOLDER && stores.some((store) => path.startsWith(store));
  return files.map((file) => (isHubFile(file.path) ? { ...file, isHubFile: true } : file));
}

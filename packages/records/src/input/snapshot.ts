import { type BigIntStats, closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "#common";
import { accessOf } from "../permissions.js";
import { CURRENT_NAME, isOfMirror } from "../rotation/names.js";
import { Listing } from "./listing.js";
import type { InputSource, Inputs, Listed } from "./source.js";

/** Under a writer that deletes files all the time, some file is always gone by the time that it is opened. */
const MAX_ROUNDS = 5;
const WRITER_PATIENCE_MS = 50;
const LINE_FEED = 0x0a;

/** The inputs as they were at one moment. Close it when they have been read. */
export interface Snapshot {
  sources: readonly InputSource[];
  close(): void;
}

/**
 * Opens every file at once, so that it no longer matters what is renamed, compressed or deleted later. A file that is
 * rotated just then may be missed under both its names, but has its new one by the time that the inputs are listed again.
 */
export async function takeSnapshot(inputs: Inputs): Promise<Snapshot> {
  if ("sources" in inputs) return { sources: inputs.sources, close() {} };
  const files = new OpenFiles();
  try {
    const withoutFiles = new Set(inputs);
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      const listing = new Listing();
      const listed: Listed[][] = [];
      for (const input of inputs) {
        listed.push(await listing.of(input));
        if (listed.at(-1)?.length) withoutFiles.delete(input);
      }
      const noneWasGone = files.add(listed.flat());
      if (round > 1 && noneWasGone) break;
    }
    for (const input of withoutFiles) throw await whyNoFiles(input);
    const sources = await files.settle();
    return { sources, close: () => files.close() };
  } catch (error) {
    files.close();
    throw error;
  }
}

export async function withSnapshot<Value>(inputs: Inputs, use: (snapshot: Snapshot) => Promise<Value>): Promise<Value> {
  const snapshot = await takeSnapshot(inputs);
  try {
    return await use(snapshot);
  } finally {
    snapshot.close();
  }
}

/** Some file systems number no file, and there the path has to do. */
export function identityOf(stats: BigIntStats, path: string): string {
  return stats.ino ? `${stats.dev}:${stats.ino}` : path;
}

/** Gives nothing if the path no longer leads to the file that was listed. */
export function openIfSame({ path, identity }: InputSource): number | undefined {
  try {
    const descriptor = openSync(path, "r");
    if (identityOf(fstatSync(descriptor, { bigint: true }), path) === identity) return descriptor;
    closeSync(descriptor);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return undefined;
}

/** Each file once, whatever its names. */
class OpenFiles {
  readonly #byIdentity = new Map<string, InputSource>();
  readonly #held: InputSource[] = [];
  readonly #unopened = new Map<string, InputSource>();
  #hasRoom = true;

  /** Says whether every one was still there. */
  add(listed: Listed[]): boolean {
    const added: InputSource[] = [];
    let noneWasGone = true;
    for (const entry of listed) {
      const source = entry.whySkipped === undefined ? examine(entry) : unopened(entry);
      if (!source) noneWasGone = false;
      else if (source.whySkipped !== undefined) this.#unopened.set(source.path, source);
      else if (this.#isNew(source)) added.push(source);
    }
    // The files that may be renamed come first, in case there are too many to hold them all.
    const isCurrent = ({ path }: InputSource) => Number(basename(path) === CURRENT_NAME);
    for (const source of added.sort((a, b) => isCurrent(b) - isCurrent(a))) {
      if (source.size === undefined || this.#hold(source)) continue;
      this.#byIdentity.delete(source.identity);
      noneWasGone = false;
    }
    return noneWasGone;
  }

  /** Fixes how much of each file is read. */
  async settle(): Promise<InputSource[]> {
    const sources = [...this.#byIdentity.values()];
    const paths = new Set(sources.map(({ path }) => path));
    for (const source of sources) {
      const { path, descriptor } = source;
      source.mayBeUnfinished = /\.(gz|zst)$/.test(path) && paths.has(path.slice(0, path.lastIndexOf(".")));
      if (descriptor === undefined) continue;
      const mayGrow = path.endsWith(".jsonl") && isOfMirror(basename(path));
      source.size = mayGrow ? await sizeAtLineEnd(descriptor) : fstatSync(descriptor).size;
    }
    // What one input passes over, another may name.
    return [...sources, ...[...this.#unopened.values()].filter(({ path }) => !paths.has(path))];
  }

  close(): void {
    for (const source of this.#byIdentity.values()) release(source);
  }

  #isNew(source: InputSource): boolean {
    const known = this.#byIdentity.get(source.identity);
    if (!known) this.#byIdentity.set(source.identity, source);
    else if (source.origin === "named" || known.origin === "found") known.origin = source.origin;
    return !known;
  }

  /** Says whether the file is still there. Those past the system's limit are opened when their turn comes. */
  #hold(source: InputSource): boolean {
    if (!this.#hasRoom) return true;
    try {
      source.descriptor = openIfSame(source);
      this.#held.push(source);
      return source.descriptor !== undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "EMFILE" && code !== "ENFILE") throw error;
      // The rest of the program needs some too.
      this.#hasRoom = false;
      this.#held.splice(this.#held.length >> 1).forEach(release);
      return true;
    }
  }
}

function examine(entry: Listed): InputSource | undefined {
  const { path } = entry;
  const isInput = path === "-";
  const stats = isInput ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats) return undefined;
  if (entry.origin === "rotated" && !stats.isFile()) return unopened({ ...entry, whySkipped: "is not a regular file" });
  const size = stats.isFile() && !isInput ? Number(stats.size) : undefined;
  return { ...entry, identity: identityOf(stats, path), access: accessOf(stats), size };
}

function unopened(entry: Listed): InputSource {
  return { ...entry, identity: entry.path, size: 0 };
}

function release(source: InputSource): void {
  if (source.descriptor !== undefined) closeSync(source.descriptor);
  source.descriptor = undefined;
}

/** A file's size may be seen in the middle of a write. A line that a crash tore stays unfinished. */
async function sizeAtLineEnd(descriptor: number): Promise<number> {
  const last = Buffer.alloc(1, LINE_FEED);
  for (let waitedMs = 0; ; waitedMs++) {
    const { size, mtimeMs } = fstatSync(descriptor);
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    const isIdle = Date.now() - mtimeMs > 2 * WRITER_PATIENCE_MS;
    if (last[0] === LINE_FEED || isIdle || waitedMs === WRITER_PATIENCE_MS) return size;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

async function whyNoFiles(input: string): Promise<UserError> {
  if (statSync(input, { throwIfNoEntry: false })) return new UserError(`There are no files in ${input}.`);
  const { isDynamicPattern } = await import("tinyglobby");
  return new UserError(isDynamicPattern(input) ? `No file matches ${input}.` : `There is no file or folder ${input}.`);
}

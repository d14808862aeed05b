import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { print, UserError } from "#common";
import { type Inputs, listSources } from "../input/files.js";
import { type Access, widestMode } from "../permissions.js";
import { removeOnExit } from "../temporary.js";

export interface Output {
  write(data: Uint8Array | string): Promise<void>;
  /** Discards what was written so far. */
  restart(): Promise<void>;
}

/**
 * Writes a file that appears whole or not at all, so it may also be one of the inputs. `-` is standard output, and a
 * name that ends in `.gz` is compressed. Its permissions are no wider than those of any file that it is `madeFrom`.
 */
export async function writeWhole<Value>(
  path: string,
  fill: (output: Output) => Promise<Value>,
  { madeFrom = [] }: { madeFrom?: Inputs } = {},
): Promise<Value> {
  const limits = (await listSources(madeFrom)).map(({ access }) => access);
  const existing = path === "-" ? undefined : fs.statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new UserError(`${path} is a folder. Name a file to write.`);
  const isStream = path === "-" || (existing !== undefined && !existing.isFile());
  const target = isStream ? join(tmpdir(), "spanwright") : followLinks(path);
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const mode = isStream ? 0o600 : existing?.mode;
  const file = create(temporary, path, mode, limits);
  const remove = removeOnExit(temporary);
  try {
    const value = await fill(await outputTo(file, path.endsWith(".gz")));
    // A recorded command may clear the folder, as `mvn clean` does. The open file still has its bytes.
    if (!fs.existsSync(temporary)) await copy(file, create(temporary, path, mode, limits));
    if (isStream) await pour(temporary, path);
    else fs.renameSync(temporary, target);
    return value;
  } finally {
    fs.closeSync(file);
    remove();
  }
}

function followLinks(path: string): string {
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : path;
}

function create(temporary: string, path: string, mode: number | undefined, limits: Access[]): number {
  try {
    fs.mkdirSync(dirname(temporary), { recursive: true });
    const file = fs.openSync(temporary, "ax+", mode);
    const created = fs.fstatSync(file);
    fs.fchmodSync(file, (mode ?? created.mode) & widestMode(limits, created.gid));
    return file;
  } catch (error) {
    throw new UserError(`${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`, { cause: error });
  }
}

async function outputTo(file: number, gzip: boolean): Promise<Output> {
  // A gzip file may be any number of members, one after another.
  const encode = gzip ? (await import("node:zlib")).gzipSync : (data: Uint8Array | string) => data;
  return {
    write: async (data) => fs.writeFileSync(file, encode(data)),
    restart: async () => fs.ftruncateSync(file),
  };
}

async function copy(from: number, to: number): Promise<void> {
  const { pipeline } = await import("node:stream/promises");
  await pipeline(
    fs.createReadStream("", { fd: from, start: 0, autoClose: false }),
    fs.createWriteStream("", { fd: to }),
  );
}

async function pour(temporary: string, path: string): Promise<void> {
  if (path === "-") {
    for await (const piece of fs.createReadStream(temporary)) await print(piece);
    return;
  }
  const { pipeline } = await import("node:stream/promises");
  await pipeline(fs.createReadStream(temporary), fs.createWriteStream(path)).catch((error) => {
    // The reader, such as `head`, has seen enough.
    if (error.code !== "EPIPE") throw error;
  });
}

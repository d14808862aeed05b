import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "#common";
import { removeOnExit } from "../temporary.js";

export interface Output {
  write(data: Uint8Array | string): Promise<void>;
  /** Discards what was written so far. */
  restart(): Promise<void>;
}

/**
 * Writes a file that appears whole or not at all, so it may also be one of the inputs. `-` is standard output, and a
 * name that ends in `.gz` is compressed.
 */
export async function writeWhole<Value>(path: string, fill: (output: Output) => Promise<Value>): Promise<Value> {
  const existing = path === "-" ? undefined : fs.statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new UserError(`${path} is a folder. Name a file to write.`);
  const isStream = path === "-" || (existing !== undefined && !existing.isFile());
  const target = isStream ? join(tmpdir(), "spanwright") : followLinks(path);
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const mode = isStream ? 0o600 : existing?.mode;
  const file = create(temporary, path, mode);
  const remove = removeOnExit(temporary);
  try {
    const value = await fill(await outputTo(file, path.endsWith(".gz")));
    // A recorded command may clear the folder, as `mvn clean` does. The open file still has its bytes.
    if (!fs.existsSync(temporary)) await copy(file, create(temporary, path, mode));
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

function create(temporary: string, path: string, mode: number | undefined): number {
  try {
    fs.mkdirSync(dirname(temporary), { recursive: true });
    const file = fs.openSync(temporary, "ax+", mode);
    if (mode !== undefined) fs.fchmodSync(file, mode);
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
  const { pipeline } = await import("node:stream/promises");
  const destination = path === "-" ? process.stdout : fs.createWriteStream(path);
  await pipeline(fs.createReadStream(temporary), destination, { end: path !== "-" }).catch((error) => {
    // The reader, such as `head`, has seen enough.
    if (error.code !== "EPIPE") throw error;
  });
}

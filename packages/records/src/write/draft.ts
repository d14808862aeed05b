import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { print, UserError, writeFailure, writing } from "#common";
import { type Access, widestMode } from "../permissions.js";
import { isOfMirror } from "../rotation/names.js";
import { removeOnExit } from "../temporary.js";

export interface DraftOptions {
  /** Those of the files that it is made from. It allows no more than any of them. */
  access: readonly (Access | undefined)[];
  /** It is to replace the only copy of its data, so it keeps the owner and is on disk before it does. */
  inPlace?: boolean;
}

const COPY_BYTES = 1 << 20;

/** The next content of a path, under a hidden name until it is whole. Always discard it in the end. */
export class DraftFile {
  readonly path: string;
  readonly #options: DraftOptions;
  /** The file that it replaces, if any. */
  readonly #old: fs.Stats | undefined;
  /** Where it is renamed to. Standard output, a pipe or a device has none, and is written to instead. */
  readonly #target: string | undefined;
  readonly #temporary: string;
  readonly #remove: () => void;
  #descriptor: number | undefined;

  constructor(path: string, options: DraftOptions) {
    const existing = path === "-" ? undefined : fs.statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new UserError(`${path} is a folder. Name a file to write.`);
    refuseUnwritten(path);
    const isStream = path === "-" || (existing !== undefined && !existing.isFile());
    this.path = path;
    this.#options = options;
    this.#old = isStream ? undefined : existing;
    this.#target = isStream ? undefined : followLinks(path);
    const beside = this.#target ?? join(tmpdir(), "spanwright");
    const name = `.${basename(beside).slice(0, 100)}.${Math.random().toString(36).slice(2)}.tmp`;
    this.#temporary = join(dirname(beside), name);
    this.#descriptor = this.#writing(() => this.#create());
    this.#remove = removeOnExit(this.#temporary);
  }

  async write(data: Uint8Array | string): Promise<void> {
    this.#writing(() => fs.writeFileSync(this.#descriptor as number, packedFor(this.path, data)));
  }

  /** Discards what was written so far. */
  async restart(): Promise<void> {
    this.#writing(() => fs.ftruncateSync(this.#descriptor as number));
  }

  /** Ends the writing. Some file systems only now say that the disk is full. */
  close(): void {
    const written = this.#descriptor;
    if (written === undefined) return;
    this.#writing(() => {
      // A recorded command may clear the folder, as `mvn clean` does. The open file still has its bytes.
      if (!fs.existsSync(this.#temporary)) this.#copyToNewFile(written);
      const descriptor = this.#descriptor as number;
      if (this.#options.inPlace) this.#takeOver(descriptor);
      if (this.#old) this.#setMode(descriptor);
      this.#descriptor = undefined;
      fs.closeSync(descriptor);
    });
  }

  /** Puts a regular file in its place, in one step. */
  replaceTarget(): void {
    this.close();
    this.#writing(() => fs.renameSync(this.#temporary, this.#target as string));
  }

  async publish(): Promise<void> {
    if (this.#target) return this.replaceTarget();
    this.close();
    const pieces = fs.createReadStream(this.#temporary, { highWaterMark: COPY_BYTES });
    if (this.path === "-") {
      for await (const piece of pieces) await print(piece);
      return;
    }
    await fs.promises.writeFile(this.path, pieces).catch((error) => {
      // The reader, such as `head`, has seen enough.
      if (error.code !== "EPIPE") throw writeFailure(this.path, error);
    });
  }

  discard(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#remove();
  }

  #create(): number {
    fs.mkdirSync(dirname(this.#temporary), { recursive: true });
    // A new file's mode has to pass through the umask. Any other stays private until it is whole.
    const isNew = this.#target && !this.#old;
    const mode = isNew ? 0o666 & widestMode(this.#options.access, process.getegid?.()) : 0o600;
    const descriptor = fs.openSync(this.#temporary, "ax+", mode);
    // The folder may have given it another group.
    if (isNew) this.#setMode(descriptor);
    return descriptor;
  }

  #copyToNewFile(written: number): void {
    const copy = this.#create();
    this.#descriptor = copy;
    const piece = Buffer.allocUnsafe(COPY_BYTES);
    for (let position = 0, length = 1; length > 0; position += length) {
      length = fs.readSync(written, piece, 0, piece.length, position);
      fs.writeFileSync(copy, piece.subarray(0, length));
    }
    fs.closeSync(written);
  }

  #takeOver(descriptor: number): void {
    fs.fsyncSync(descriptor);
    if (!this.#old) return;
    const { uid, gid, atime, mtime } = this.#old;
    // Retention goes by the time of a mirror's last record.
    if (isOfMirror(basename(this.#target as string))) fs.futimesSync(descriptor, atime, mtime);
    unlessUnsupported(() => fs.fchownSync(descriptor, uid, gid));
    if (fs.fstatSync(descriptor).uid === uid) return;
    throw new UserError(
      `${this.path} belongs to another user, who would lose it. Run as that user, or write elsewhere.`,
    );
  }

  #setMode(descriptor: number): void {
    const { gid, mode: created } = fs.fstatSync(descriptor);
    const wanted = this.#old?.mode ?? created;
    unlessUnsupported(() => fs.fchmodSync(descriptor, wanted & widestMode(this.#options.access, gid)));
  }

  #writing<Value>(write: () => Value): Value {
    return writing(this.#target ? this.path : `A draft of the output in ${tmpdir()}`, write);
  }
}

/** The next part of a file, compressed if its name says so. A gzip file may be any number of members. */
export function packedFor(path: string, data: Uint8Array | string): Uint8Array | string {
  return path.endsWith(".gz") ? process.getBuiltinModule("node:zlib").gzipSync(data) : data;
}

export function refuseUnwritten(path: string): void {
  if (path.endsWith(".zst")) throw new UserError(`${path} cannot be written: Zstandard is only read. Use gzip.`);
}

/** Where the last link leads, whether or not there is a file yet. */
export function followLinks(path: string): string {
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : path;
}

/** Some file systems have no owners or permissions. */
function unlessUnsupported(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!["EPERM", "ENOTSUP", "EINVAL"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

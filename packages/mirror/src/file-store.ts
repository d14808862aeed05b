import { warnOnce } from "#runtime";
import { fs, path } from "./node.js";
import { applyRetention, type Retention, rotate } from "./rotation.js";
import type { MirrorStore } from "./store.js";

export interface FileStoreOptions {
  /** The size at which `spans.jsonl` becomes `spans.000001.jsonl`, and so on. The default is 64 MiB. */
  maxFileBytes?: number;
  /** Without it nothing is ever deleted. */
  retention?: Retention;
}

const LINE_FEED = 0x0a;
const RETENTION_INTERVAL_MS = 60_000;
const WRITER_PATIENCE_MS = 20;

/**
 * Writes `telemetry/spans.jsonl` under a folder, readable by its owner alone. Several processes may share the folder:
 * each append is one write to a file opened for appending, which the system keeps whole.
 */
export class FileStore implements MirrorStore {
  /** The absolute path of the current file. */
  readonly location: string;
  readonly maxAppendBytes: number;
  readonly #folder: string;
  readonly #retention: Retention | undefined;
  #retentionDue = 0;
  /** The file as our last append left it. While it stays so, its last line is known to be whole. */
  #left = { ino: -1, size: 0 };

  constructor(folder: string, { maxFileBytes = 64 * 2 ** 20, retention }: FileStoreOptions = {}) {
    for (const [name, value] of Object.entries({ maxFileBytes, ...retention })) {
      if (value !== undefined && !(value > 0)) throw new RangeError(`${name} must be above zero, but is ${value}.`);
    }
    this.#folder = path().resolve(folder, "telemetry");
    this.location = path().join(this.#folder, "spans.jsonl");
    this.maxAppendBytes = maxFileBytes;
    this.#retention = retention;
  }

  append(lines: string): void {
    const fullSize = this.#appendWithin(lines, this.maxAppendBytes);
    if (fullSize === undefined) {
      this.#retain();
      return;
    }
    rotate(this.location, fullSize);
    this.#retentionDue = 0;
    this.#retain();
    this.#appendWithin(lines, Infinity);
  }

  /** Gives the file's size, and writes nothing, if the lines would take it past `maxSize`. */
  #appendWithin(lines: string, maxSize: number): number | undefined {
    // Opened anew each time, since another process may have rotated or removed the file.
    const file = this.#open();
    try {
      const { ino, size } = fs().fstatSync(file);
      if (size > 0 && size + lines.length > maxSize) return size;
      const untouched = ino === this.#left.ino && size === this.#left.size;
      const text = untouched || !endsTorn(file, size) ? lines : `\n${lines}`;
      writeWhole(file, text, size);
      this.#left = { ino, size: size + text.length };
      return undefined;
    } finally {
      fs().closeSync(file);
    }
  }

  #open(): number {
    const open = () => fs().openSync(this.location, "a+", 0o600);
    try {
      return open();
    } catch {
      fs().mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      return open();
    }
  }

  #retain(): void {
    if (!this.#retention || Date.now() < this.#retentionDue) return;
    this.#retentionDue = Date.now() + RETENTION_INTERVAL_MS;
    try {
      applyRetention(this.#folder, this.#retention);
    } catch (error) {
      // Not thrown: the mirror would take it for a failed append, and write the lines again.
      warnOnce(`Old files in ${this.#folder} could not be deleted: ${error}`);
    }
  }
}

/** Whether a crash left the last line unfinished. One that a live process is still writing finishes in a moment. */
function endsTorn(file: number, size: number): boolean {
  if (size === 0) return false;
  const last = Buffer.alloc(1);
  fs().readSync(file, last, 0, 1, size - 1);
  if (last[0] === LINE_FEED) return false;
  for (let waited = 0; waited < WRITER_PATIENCE_MS; waited++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    const newSize = fs().fstatSync(file).size;
    if (newSize !== size) return endsTorn(file, newSize);
  }
  return true;
}

/** A disk that fills up takes part of a write. That part is taken back, so that a retry repeats no record. */
function writeWhole(file: number, ascii: string, sizeBefore: number): void {
  const written = fs().writeSync(file, ascii, null, "latin1");
  if (written === ascii.length) return;
  if (fs().fstatSync(file).size === sizeBefore + written) fs().ftruncateSync(file, sizeBefore);
  throw new Error(`there was room for only ${written} of ${ascii.length} bytes`);
}

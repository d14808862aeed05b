import { CURRENT_NAME, path, rotate } from "#records/rotation";
import { attempt, knownOptions, warnOnce } from "#runtime";
import { OpenFile } from "./open-file.js";
import { type Retention, Sweeper } from "./retention.js";
import type { MirrorStore } from "./store.js";

export interface FileStoreOptions {
  /** The size at which `spans.jsonl` becomes `spans.000001.jsonl`, and so on. The default is 64 MiB. */
  maxFileBytes?: number;
  /** Without it nothing is ever deleted. */
  retention?: Retention;
}

/** A store has no `close`, so it keeps its file open only for a moment. */
const KEEP_OPEN_MS = 100;

/** Writes `telemetry/spans.jsonl` under a folder, readable by its owner alone. Several processes may share it. */
export class FileStore implements MirrorStore {
  /** The absolute path of the current file. */
  readonly location: string;
  readonly maxAppendBytes: number;
  readonly #sweeper: Sweeper | undefined;
  #sweepDue = 0;
  #file: OpenFile | undefined;
  #closing: ReturnType<typeof setTimeout> | undefined;

  constructor(folder: string, options: FileStoreOptions = {}) {
    const known = knownOptions(options, { maxFileBytes: true, retention: true });
    const { maxFileBytes = 64 * 2 ** 20 } = known;
    const retention = known.retention && knownOptions(known.retention, { maxFiles: true, maxAgeMs: true });
    for (const [name, value] of Object.entries({ maxFileBytes, ...retention })) {
      if (value !== undefined && !(value > 0)) throw new RangeError(`${name} must be above zero, but is ${value}.`);
    }
    this.location = path().resolve(folder, "telemetry", CURRENT_NAME);
    this.maxAppendBytes = maxFileBytes;
    this.#sweeper = retention && new Sweeper(this.location, retention);
    if (this.#sweeper && retention?.maxAgeMs) {
      // Records grow old while nothing is written, too.
      this.#sweep();
      FileStore.#keepSweeping(new WeakRef(this), this.#sweeper.intervalMs);
    }
  }

  append(lines: string): void {
    // Before the write, since it may make room on a full disk.
    this.#sweepIfDue();
    let file = this.#file?.isUntouched() ? this.#file : this.#reopen();
    if (file.size > 0 && file.size + lines.length > this.maxAppendBytes) {
      const { inode } = file;
      this.#tidy(() => rotate(this.location, inode));
      this.#sweep();
      file = this.#reopen();
    }
    file.append(lines);
    if (file.wasRemovedMeanwhile()) this.#reopen().append(lines);
  }

  #reopen(): OpenFile {
    this.#close();
    this.#file = new OpenFile(this.location);
    this.#closing ??= setTimeout(() => {
      this.#closing = undefined;
      this.#close();
    }, KEEP_OPEN_MS);
    this.#closing.unref?.();
    return this.#file;
  }

  #close(): void {
    attempt(() => this.#file?.close());
    this.#file = undefined;
  }

  /** The timer keeps neither the store nor the process alive. */
  static #keepSweeping(reference: WeakRef<FileStore>, intervalMs: number): void {
    const timer = setInterval(() => {
      const store = reference.deref();
      if (store) store.#sweep();
      else clearInterval(timer);
    }, intervalMs);
    timer.unref?.();
  }

  #sweepIfDue(): void {
    if (!this.#sweeper || Date.now() < this.#sweepDue) return;
    this.#sweepDue = Date.now() + this.#sweeper.intervalMs;
    this.#sweep();
  }

  #sweep(): void {
    if (!this.#sweeper) return;
    // The open file may be about to be rotated and deleted.
    this.#close();
    this.#tidy(() => this.#sweeper?.sweep());
  }

  /** A failure is not thrown, since a record matters more than the size or age of its file. */
  #tidy(work: () => void): void {
    try {
      work();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Either there is no folder yet, or writing will fail too and say so.
      if (code === "ENOENT" || code === "ENOTDIR") return;
      warnOnce(`Files beside ${this.location} cannot be rotated or deleted (${code}), so the mirror keeps growing.`);
    }
  }
}

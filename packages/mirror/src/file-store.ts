import { attempt, warnOnce } from "#runtime";
import { path } from "./node.js";
import { OpenFile } from "./open-file.js";
import { applyRetention, type Retention, rotate } from "./rotation.js";
import type { MirrorStore } from "./store.js";

export interface FileStoreOptions {
  /** The size at which `spans.jsonl` becomes `spans.000001.jsonl`, and so on. The default is 64 MiB. */
  maxFileBytes?: number;
  /** Without it nothing is ever deleted. */
  retention?: Retention;
}

const RETENTION_INTERVAL_MS = 60_000;
/** A store has no `close`, so it keeps its file open only for a moment. */
const KEEP_OPEN_MS = 100;

/** Writes `telemetry/spans.jsonl` under a folder, readable by its owner alone. Several processes may share it. */
export class FileStore implements MirrorStore {
  /** The absolute path of the current file. */
  readonly location: string;
  readonly maxAppendBytes: number;
  readonly #folder: string;
  readonly #retention: Retention | undefined;
  #retentionDue = 0;
  #file: OpenFile | undefined;
  #closing: ReturnType<typeof setTimeout> | undefined;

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
    let file = this.#file?.isUntouched() ? this.#file : this.#reopen();
    if (file.size > 0 && file.size + lines.length > this.maxAppendBytes) {
      rotate(this.location, file.size);
      this.#retentionDue = 0;
      file = this.#reopen();
    }
    // Before the write, since it may make room on a full disk.
    this.#retain();
    file.append(lines);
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

  #retain(): void {
    if (!this.#retention || Date.now() < this.#retentionDue) return;
    this.#retentionDue = Date.now() + RETENTION_INTERVAL_MS;
    try {
      applyRetention(this.#folder, this.#retention);
    } catch (error) {
      // Not thrown: new records matter more than the removal of old ones.
      warnOnce(`Old files in ${this.#folder} could not be deleted: ${error}`);
    }
  }
}

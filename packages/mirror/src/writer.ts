import { warnOnce } from "#runtime";
import { isExiting, listenForExit, runAtExit, withdrawFromExit } from "./exit.js";
import type { MirrorStore } from "./store.js";

export interface MirrorStats {
  /** Records in the store. */
  written: number;
  /** Their size. */
  bytes: number;
  /** Records that wait in memory. */
  pending: number;
  /** Records given up because the store stayed unwritable, or slow, until the memory for them was full. */
  dropped: number;
  /** Appends that failed. */
  failures: number;
}

interface Batch {
  lines: string;
  records: number;
  /** A batch that the store is working on takes no more lines. */
  sealed: boolean;
}

const BATCH_BYTES = 64 * 1024;
const MAX_PENDING_BYTES = 16 * 2 ** 20;
const RETRY_MS = 250;

/**
 * Takes lines to a store in order, without throwing and in bounded memory. Each goes at once, since no timer fires
 * while the event loop is blocked. Lines wait, in batches, only behind a store that is busy or failing.
 */
export class LineWriter {
  readonly #store: MirrorStore;
  readonly #storeName: string;
  readonly #batchBytes: number;
  readonly #batches: Batch[] = [];
  readonly #stats: MirrorStats = { written: 0, bytes: 0, pending: 0, dropped: 0, failures: 0 };
  #pendingBytes = 0;
  /** Zero while the store works. */
  #retryAt = 0;
  #reported = false;
  #appending: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(store: MirrorStore, storeName: string) {
    this.#store = store;
    this.#storeName = storeName;
    this.#batchBytes = Math.min(BATCH_BYTES, store.maxAppendBytes ?? Infinity);
    listenForExit();
  }

  get stats(): MirrorStats {
    return { ...this.#stats };
  }

  write(line: string): void {
    this.#enqueue(line);
    if (this.#retryAt === 0 || performance.now() >= this.#retryAt || isExiting()) this.#drain();
  }

  /** Resolves once the lines given so far are in the store, or the store has refused them. */
  async flush(): Promise<void> {
    const { written, pending, failures } = this.#stats;
    this.#drain();
    while (this.#appending && this.#stats.written < written + pending && this.#stats.failures === failures) {
      await this.#appending;
    }
  }

  #enqueue(line: string): void {
    if (this.#pendingBytes >= MAX_PENDING_BYTES) {
      this.#stats.dropped++;
      this.#report("it is too slow");
      return;
    }
    const last = this.#batches.at(-1);
    if (last && !last.sealed && last.lines.length + line.length <= this.#batchBytes) {
      last.lines += line;
      last.records++;
    } else {
      this.#batches.push({ lines: line, records: 1, sealed: false });
    }
    this.#stats.pending++;
    this.#pendingBytes += line.length;
  }

  readonly #drain = (): void => {
    for (let batch = this.#batches[0]; batch && !this.#appending; batch = this.#batches[0]) {
      if (!this.#offer(batch)) return;
    }
  };

  /** Says whether the store took the batch there and then. */
  #offer(batch: Batch): boolean {
    try {
      const appending = this.#store.append(batch.lines);
      const isPending = typeof appending?.then === "function";
      if (isPending) this.#await(appending, batch);
      else this.#accept(batch);
      return !isPending;
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }

  #await(appending: Promise<void>, batch: Batch): void {
    batch.sealed = true;
    this.#appending = Promise.resolve(appending).then(
      () => {
        this.#appending = undefined;
        this.#accept(batch);
        this.#drain();
      },
      (error) => {
        this.#appending = undefined;
        this.#fail(error);
      },
    );
  }

  #accept({ lines, records }: Batch): void {
    this.#batches.shift();
    if (this.#retryAt > 0) withdrawFromExit(this.#drain);
    this.#retryAt = 0;
    this.#pendingBytes -= lines.length;
    this.#stats.pending -= records;
    this.#stats.written += records;
    this.#stats.bytes += lines.length;
  }

  #fail(error: unknown): void {
    this.#stats.failures++;
    this.#retryAt = performance.now() + RETRY_MS;
    this.#report(error instanceof Error ? error.message : "it refused");
    this.#retryLater();
  }

  #retryLater(): void {
    runAtExit(this.#drain);
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#drain();
    }, RETRY_MS);
    // A store that stays unwritable must not keep the process alive.
    this.#timer.unref?.();
  }

  #report(cause: string): void {
    if (this.#reported) return;
    this.#reported = true;
    warnOnce(
      `Spans cannot be written to ${this.#storeName}: ${cause}. ` +
        `Up to ${MAX_PENDING_BYTES / 2 ** 20} MiB wait in memory until they can; the rest are counted in stats.dropped.`,
    );
  }
}

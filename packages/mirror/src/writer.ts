import { isExiting, listenForExit, runAtExit, withdrawFromExit } from "./exit.js";
import { Outages } from "./outages.js";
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
/** Half of what a container is usually given to stop. */
const FLUSH_TIMEOUT_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const BACKLOG = `Up to ${MAX_PENDING_BYTES / 2 ** 20} MiB wait in memory until they can; the rest are counted in stats.dropped.`;

/**
 * Takes lines to a store in order, without throwing and in bounded memory. Each goes at once, since no timer fires
 * while the event loop is blocked. Lines wait, in batches, only behind a store that is busy or failing.
 */
export class LineWriter {
  /** For messages. */
  readonly name: string;
  protected readonly store: MirrorStore;
  readonly #outages: Outages;
  readonly #batchBytes: number;
  readonly #batches: Batch[] = [];
  readonly #stats: MirrorStats = { written: 0, bytes: 0, pending: 0, dropped: 0, failures: 0 };
  #pendingBytes = 0;
  /** Zero while the store works. */
  #retryAt = 0;
  #appending: { settled: Promise<void>; since: number } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  protected constructor(store: MirrorStore) {
    this.name = store.location ?? "the mirror's store";
    this.store = store;
    this.#outages = new Outages(this.name);
    this.#batchBytes = Math.min(BATCH_BYTES, store.maxAppendBytes ?? Infinity);
    listenForExit();
  }

  get stats(): MirrorStats {
    return { ...this.#stats };
  }

  protected write(line: string): void {
    this.#enqueue(line);
    if (this.#retryAt === 0 || performance.now() >= this.#retryAt || isExiting()) this.#drain();
  }

  /** Resolves once the lines given so far are in the store, or the store has refused them or hangs. */
  async flush(): Promise<void> {
    const { written, pending, failures } = this.#stats;
    this.#drain();
    while (this.#appending && this.#stats.written < written + pending && this.#stats.failures === failures) {
      const { settled, since } = this.#appending;
      const timeoutMs = this.store.flushTimeoutMs ?? FLUSH_TIMEOUT_MS;
      if (await settlesWithin(settled, since + timeoutMs - performance.now())) continue;
      this.#outages.report(`it has not answered in ${timeoutMs} ms. ${BACKLOG}`);
      return;
    }
  }

  #enqueue(line: string): void {
    if (this.#pendingBytes >= MAX_PENDING_BYTES) {
      this.#stats.dropped++;
      this.#outages.report(`it is too slow. ${BACKLOG}`);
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
      const appending = this.store.append(batch.lines);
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
    runAtExit(this.#atExit);
    const settled = Promise.resolve(appending).then(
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
    this.#appending = { settled, since: performance.now() };
  }

  #accept({ lines, records }: Batch): void {
    this.#batches.shift();
    if (this.#batches.length === 0) {
      withdrawFromExit(this.#atExit);
      this.#outages.end();
    }
    this.#retryAt = 0;
    this.#pendingBytes -= lines.length;
    this.#stats.pending -= records;
    this.#stats.written += records;
    this.#stats.bytes += lines.length;
  }

  #fail(error: unknown): void {
    this.#stats.failures++;
    this.#retryAt = performance.now() + RETRY_MS;
    this.#outages.report(`${error instanceof Error ? error.message : "it refused"}. ${BACKLOG}`);
    runAtExit(this.#atExit);
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#drain();
    }, RETRY_MS);
    // A store that stays unwritable must not keep the process alive.
    this.#timer.unref?.();
  }

  readonly #atExit = (): void => {
    this.#drain();
    const { pending } = this.#stats;
    if (pending > 0) this.#outages.report(`the process ended with ${pending} of them waiting. Await shutdown() first.`);
  };
}

async function settlesWithin(settled: Promise<void>, ms: number): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  // This timer keeps the process alive, so that what comes after `await shutdown()` runs.
  const timeout = new Promise<false>((resolve) => {
    timer = setTimeout(resolve, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS), false);
  });
  const inTime = await Promise.race([settled.then(() => true), timeout]);
  clearTimeout(timer);
  return inTime;
}

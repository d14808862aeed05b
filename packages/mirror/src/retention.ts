import { fs, path, rotate, rotatedFiles } from "#records/rotation";

/** Rotated files are deleted, oldest first, once either limit is passed. */
export interface Retention {
  /** How many rotated files to keep. */
  maxFiles?: number;
  /** How long to keep a record. */
  maxAgeMs?: number;
}

/** Only whole files are deleted, so this many of them share `maxAgeMs`. */
const FILES_PER_MAX_AGE = 10;
const LONGEST_INTERVAL_MS = 60_000;

/** Holds a store to its retention. */
export class Sweeper {
  /** How often it needs to sweep. */
  readonly intervalMs: number;
  readonly #current: string;
  readonly #maxFiles: number;
  readonly #maxAgeMs: number;
  /** Time is cut into periods, at the same moments for every process, and each period's records get their own files. */
  readonly #periodMs: number;
  #earliestWrite: { inode: number; time: number } | undefined;

  constructor(current: string, { maxFiles = Infinity, maxAgeMs = Infinity }: Retention) {
    this.#current = current;
    this.#maxFiles = maxFiles;
    this.#maxAgeMs = maxAgeMs;
    // With shorter periods, `maxFiles` would delete records that are neither old nor many.
    this.#periodMs = maxAgeMs / Math.min(maxFiles, FILES_PER_MAX_AGE);
    this.intervalMs = Math.min(this.#periodMs / 2, LONGEST_INTERVAL_MS);
  }

  sweep(): void {
    this.#rotateIfOld();
    let [kept, lastNumber] = [0, 0];
    for (const { file, number } of rotatedFiles(path().dirname(this.#current))) {
      // While a file is being compressed, two have its number.
      if (number !== lastNumber) kept++;
      lastNumber = number;
      if (kept > this.#maxFiles || this.#hasExpired(file)) fs().rmSync(file, { force: true });
    }
  }

  #rotateIfOld(): void {
    const stats = fs().statSync(this.#current, { throwIfNoEntry: false });
    if (!stats?.size) return;
    const seen = this.#earliestWrite;
    const time = Math.min(stats.mtimeMs, seen?.inode === stats.ino ? seen.time : Infinity);
    const isOld = Math.floor(time / this.#periodMs) < Math.floor(Date.now() / this.#periodMs);
    this.#earliestWrite = { inode: stats.ino, time };
    if (!isOld) return;
    rotate(this.#current, stats.ino);
    // The next file may be given the same inode.
    this.#earliestWrite = undefined;
  }

  #hasExpired(file: string): boolean {
    const stats = fs().statSync(file, { throwIfNoEntry: false });
    return stats !== undefined && Date.now() - stats.mtimeMs > this.#maxAgeMs;
  }
}

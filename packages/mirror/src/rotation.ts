import { fs, path } from "./node.js";

/** Rotated files are deleted, oldest first, once either limit is passed. The current file is never deleted. */
export interface Retention {
  /** How many rotated files to keep. */
  maxFiles?: number;
  /** How long to keep a rotated file after its last record. */
  maxAgeMs?: number;
}

const ROTATED_NAME = /^spans\.(\d+)\.jsonl$/;
const ABANDONED_LOCK_MS = 10_000;

function rotatedFiles(folder: string): { file: string; number: number }[] {
  return fs()
    .readdirSync(folder)
    .map((name) => ({ file: path().join(folder, name), number: Number(ROTATED_NAME.exec(name)?.[1]) }))
    .filter(({ number }) => number > 0)
    .sort((a, b) => a.number - b.number);
}

/** Runs `work` unless another process holds the lock. Nobody waits: the file only grows a little past its size. */
function unlessLocked(folder: string, work: () => void): void {
  const lock = path().join(folder, ".rotating");
  const unlock = () => fs().rmSync(lock, { recursive: true, force: true });
  if (fs().mkdirSync(lock, { recursive: true, mode: 0o700 }) === undefined) {
    if (ageInMs(lock) > ABANDONED_LOCK_MS) unlock();
    return;
  }
  try {
    work();
  } finally {
    unlock();
  }
}

function ageInMs(file: string): number {
  return Date.now() - (fs().statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}

/** Gives `file` the next number, unless another process has already replaced it with one smaller than `fullSize`. */
export function rotate(file: string, fullSize: number): void {
  const folder = path().dirname(file);
  unlessLocked(folder, () => {
    if ((fs().statSync(file, { throwIfNoEntry: false })?.size ?? 0) < fullSize) return;
    const number = (rotatedFiles(folder).at(-1)?.number ?? 0) + 1;
    fs().renameSync(file, path().join(folder, `spans.${String(number).padStart(6, "0")}.jsonl`));
  });
}

export function applyRetention(folder: string, { maxFiles = Infinity, maxAgeMs = Infinity }: Retention): void {
  for (const [newerFiles, { file }] of rotatedFiles(folder).reverse().entries()) {
    if (newerFiles >= maxFiles || ageInMs(file) > maxAgeMs) fs().rmSync(file, { force: true });
  }
}

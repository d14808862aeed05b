// Processes that share a folder take turns to rotate by claiming the next number, in a file that only one can create.
// Nobody waits for a claim or takes one over, so a process that stalls or dies cannot make another overwrite a file.
import { CURRENT_NAME, parseRotatedName, rotatedName } from "./names.js";

// Fetched on use, so that an application that mirrors its spans bundles for any runtime.
export const fs = () => process.getBuiltinModule("node:fs");
export const path = () => process.getBuiltinModule("node:path");

const CLAIM = ".rotating.";
const ABANDONED_MS = 10_000;

/** The files that the store has rotated, compressed since or not, newest first. */
export function rotatedFiles(folder: string): { file: string; number: number }[] {
  return fs()
    .readdirSync(folder)
    .flatMap((name) => {
      const { current, number } = parseRotatedName(name) ?? {};
      return current === CURRENT_NAME && number ? [{ file: path().join(folder, name), number }] : [];
    })
    .sort((a, b) => b.number - a.number);
}

/** Gives the current file the next number, unless another process is doing so or has replaced it already. */
export function rotate(current: string, inode: number): void {
  const folder = path().dirname(current);
  withNextNumber(folder, (number) => {
    if (fs().statSync(current, { throwIfNoEntry: false })?.ino !== inode) return;
    fs().renameSync(current, path().join(folder, rotatedName(number)));
  });
}

/** Runs `work` while no other process can rotate the folder. Gives `false` instead if one is doing so now. */
export function withNextNumber(folder: string, work: (number: number) => void): boolean {
  const lastNumber = () => rotatedFiles(folder)[0]?.number ?? 0;
  const claimOf = (number: number) => path().join(folder, CLAIM + number);
  const first = lastNumber() + 1;
  let number = first;
  for (; !create(claimOf(number)); number++) if (!isAbandoned(claimOf(number))) return false;
  try {
    // Another process may have used the number, and given up its claim, since the folder was listed.
    if (lastNumber() >= first) return false;
    work(number);
    // Once a higher number is in use, nobody needs to step over the abandoned claims.
    if (number > first && lastNumber() >= number) for (let old = first; old < number; old++) remove(claimOf(old));
    return true;
  } finally {
    remove(claimOf(number));
  }
}

function create(claim: string): boolean {
  try {
    fs().writeFileSync(claim, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function isAbandoned(claim: string): boolean {
  const stats = fs().statSync(claim, { throwIfNoEntry: false });
  // The clock may have been set back.
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_MS;
}

function remove(claim: string): void {
  fs().rmSync(claim, { force: true });
}

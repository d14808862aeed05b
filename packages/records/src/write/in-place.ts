// Replacing a file loses what another program writes to the old one. So nothing is replaced unless every file is as it
// was read and nobody is seen to write to it, and a mirror cannot rotate in the meantime. A write that was already on
// its way is carried over afterwards.
import { appendFileSync, fstatSync, readSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { UserError } from "#common";
import { identityOf } from "../input/snapshot.js";
import type { InputSource } from "../input/source.js";
import { withNextNumber } from "../rotation/claims.js";
import { CURRENT_NAME, isOfMirror } from "../rotation/names.js";
import { type DraftFile, followLinks } from "./draft.js";
import { writersOf } from "./other-writers.js";

/** Far longer than a `FileStore` trusts that its file still has its name. One that stalls for longer writes again. */
const LATE_WRITE_MS = 20;

export interface Replacement {
  draft: DraftFile;
  /** What was read from the draft's path, unless there was no file. */
  source: InputSource | undefined;
}

export async function replaceInPlace(replacements: readonly Replacement[], output: string): Promise<void> {
  for (const { draft } of replacements) draft.close();
  refuseOtherWriters(replacements);
  const replaceAll = () => {
    const changed = replacements.find((replacement) => !isAsRead(replacement));
    if (changed) throw inUse(changed.draft.path, "has changed since it was read");
    // Backwards, so that the current file is replaced before anything can happen to it.
    for (const { draft } of replacements.toReversed()) draft.replaceTarget();
  };
  const current = followLinks(output);
  if (basename(current) !== CURRENT_NAME) replaceAll();
  else if (!withNextNumber(dirname(current), replaceAll)) throw inUse(output, "is being rotated");

  await new Promise((resolve) => setTimeout(resolve, LATE_WRITE_MS));
  const [late] = replacements.filter(carryOverLateWrite);
  if (!late) return;
  throw new UserError(
    `${late.draft.path} was written to just as it was replaced. Nothing is lost, but those spans are as they were ` +
      "written. Stop the program that writes it, and run this again.",
  );
}

function inUse(path: string, sign: string): UserError {
  return new UserError(
    `Nothing was written, because ${path} ${sign}. Stop the program that writes it, or write elsewhere.`,
  );
}

function refuseOtherWriters(replacements: readonly Replacement[]): void {
  const nameOf = ({ draft }: Replacement) => basename(followLinks(draft.path));
  for (const { identity, pid, alsoReads } of writersOf(new Set(replacements.map(nameOf)))) {
    const held = replacements.find(({ source }) => source?.identity === identity);
    if (!held) continue;
    // This is how a `FileStore` has its file for a moment after each write, and it follows the name.
    const isFileStore = alsoReads && isOfMirror(nameOf(held));
    if (!isFileStore) throw inUse(held.draft.path, `is open for writing in process ${pid}`);
  }
}

function isAsRead({ draft, source }: Replacement): boolean {
  const stats = statSync(draft.path, { bigint: true, throwIfNoEntry: false });
  if (!stats || !source) return !stats && !source;
  // Standard input has no size, having been read to its end.
  const isSameSize = source.size === undefined || source.size === Number(stats.size);
  return identityOf(stats, draft.path) === source.identity && isSameSize;
}

/** Says whether there was one. */
function carryOverLateWrite({ draft, source }: Replacement): boolean {
  if (source?.descriptor === undefined || source.size === undefined) return false;
  const late = Buffer.alloc(Math.max(fstatSync(source.descriptor).size - source.size, 0));
  if (late.length === 0) return false;
  readSync(source.descriptor, late, 0, late.length, source.size);
  appendFileSync(draft.path, late, { mode: source.access?.mode });
  return true;
}

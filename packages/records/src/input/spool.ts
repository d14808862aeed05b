import { mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writing } from "#common";
import { storedBytes } from "./bytes.js";
import { type InputSource, nameOf } from "./source.js";

/** Saves what can be read only once, so that it can be read twice. The copies last until the snapshot is closed. */
export async function spoolPipes(sources: readonly InputSource[]): Promise<void> {
  // All at once, since one program may be writing to several of them.
  await Promise.all(sources.filter(({ size }) => size === undefined).map(spool));
}

async function spool(source: InputSource): Promise<void> {
  const pieces = storedBytes(source);
  const name = `A copy of ${nameOf(source)} in ${tmpdir()}`;
  const copy = writing(name, openNameless);
  source.descriptor = copy;
  let size = 0;
  for await (const piece of pieces) {
    // The failure of another pipe has closed the snapshot.
    if (source.descriptor !== copy) return;
    writing(name, () => writeFileSync(copy, piece));
    size += piece.length;
  }
  source.size = size;
}

/** A file without a name leaves nothing behind, however the process ends. */
function openNameless(): number {
  const folder = mkdtempSync(join(tmpdir(), "spanwright-"));
  try {
    return openSync(join(folder, "copy"), "w+", 0o600);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

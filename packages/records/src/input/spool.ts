import { mkdtempSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeOnExit } from "../temporary.js";
import { storedBytes } from "./bytes.js";
import type { Source } from "./files.js";

/** Saves what can be read only once, so that it can be read twice. Gives the way to remove the copies. */
export async function spoolPipes(sources: readonly Source[]): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), "spanwright-"));
  const remove = removeOnExit(folder);
  try {
    for (const [at, source] of sources.entries()) {
      if (source.size !== undefined) continue;
      const copy = join(folder, String(at));
      await writeFile(copy, storedBytes(source));
      Object.assign(source, { copy, size: statSync(copy).size });
    }
    return remove;
  } catch (error) {
    remove();
    throw error;
  }
}

import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folder named on the command line, which is added to. Otherwise the example's own, emptied of its last run. */
export function outputFolder(example) {
  if (process.argv[2]) return process.argv[2];
  const folder = fileURLToPath(new URL(`${example}/hub_store`, import.meta.url));
  rmSync(folder, { recursive: true, force: true });
  return folder;
}

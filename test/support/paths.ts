import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Real span files and upstream's models, which are not part of the repository. Suites that need them skip without. */
export const shared = (...parts) => join(root, "../shared", ...parts);
export const hasShared = existsSync(shared("corpus"));

/** A new folder outside the checkout, removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "spanwright-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

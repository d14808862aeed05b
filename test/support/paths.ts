import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { onTestFinished } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Real telemetry that the repository holds. */
export const recording = (...parts) => join(root, "test/recordings", ...parts);

/** Agent frameworks' recordings and upstream's models, which hold other people's text. Tests that need them skip without. */
export const shared = (...parts) => join(root, "../shared", ...parts);
export const hasShared = existsSync(shared("corpus"));

const filesIn = (cwd, pattern) =>
  globSync(pattern, { cwd })
    .sort()
    .map((name) => [name, join(cwd, name)]);

/** Every recording at hand, committed or not, as `["folder/name", path]`. */
export const allRecordings = [...filesIn(recording(), "*/*"), ...filesIn(shared("corpus"), "frameworks/*.jsonl")];

/** A new folder outside the checkout, removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "spanwright-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { warnOnce } from "./report.js";
import type { ContentHook } from "./telemetry.js";

/**
 * Moves messages and instructions out of spans, whole, into files that only their owner can read, and leaves each
 * file's URL in the `_ref` attribute. Content that has no such attribute stays where it is.
 */
export function folderHook(folder: string): ContentHook {
  const base = resolve(folder);
  return (value, { setRef }) => {
    if (!setRef) return value;
    try {
      setRef(pathToFileURL(save(base, JSON.stringify(value))).href);
    } catch (error) {
      warnOnce(`Content is being left out: cannot write to ${base} (${(error as NodeJS.ErrnoException).code}).`);
    }
    return undefined;
  };
}

/** Named by its hash, so that instructions which every call repeats are stored once. */
function save(folder: string, text: string): string {
  const file = join(folder, `${createHash("sha256").update(text).digest("hex")}.json`);
  if (existsSync(file)) return file;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const partial = `${file}.${randomUUID()}`;
  try {
    writeFileSync(partial, text, { mode: 0o600 });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
  return file;
}

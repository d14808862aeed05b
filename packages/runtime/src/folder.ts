import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { fromText } from "./content.js";
import { warnOnce } from "./report.js";
import type { BuiltSpan } from "./span.js";
import type { ContentHook } from "./telemetry.js";

/**
 * Moves messages and instructions out of spans, whole, into files that only their owner can read, and leaves each
 * file's URL in the `_ref` attribute. Content that has no such attribute stays where it is.
 */
export function folderHook(folder: string): ContentHook {
  const base = resolve(folder);
  return (value, { field }, span) => {
    const ref = `${field}Ref`;
    if (!(span as BuiltSpan | undefined)?.layout.byField[ref]) return value;
    const text = JSON.stringify(fromText(value));
    // Named by its hash, so that instructions which every call repeats are stored once.
    const file = join(base, `${createHash("sha256").update(text).digest("hex")}.json`);
    try {
      if (!existsSync(file)) save(file, text);
      span?.set({ [ref]: pathToFileURL(file).href });
    } catch (error) {
      warnOnce(`Content is being lost: cannot write to ${base} (${(error as NodeJS.ErrnoException).code}).`);
    }
    return undefined;
  };
}

function save(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const partial = `${file}.${randomUUID()}`;
  try {
    writeFileSync(partial, text, { mode: 0o600 });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}

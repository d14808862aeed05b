// Runs each bundled command, since V8 caches only the functions that have run, and saves the cache.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toMirrorLine, toOtlpLine } from "#records/core";
import { BUNDLED_COMMANDS, CODE_CACHE, loadBundle } from "../dist/bundle.js";

const time = new Date().toISOString();
const attributes = {
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": "openai",
  "gen_ai.input.messages": "[]",
};
const record = {
  ...{ attributes, events: [], links: [], kind: "CLIENT", name: "chat", start: time, end: time },
  ...{ trace_id: "1".repeat(32), span_id: "1".repeat(16), parent_span_id: null, status: "OK", status_message: null },
};

const { main, script } = loadBundle({ cached: false });
const folder = mkdtempSync(join(tmpdir(), "spanwright-"));
process.chdir(folder);
try {
  for (const toLine of [toMirrorLine, (span) => toOtlpLine([span])]) {
    writeFileSync("spans.jsonl", toLine(record));
    for (const command of BUNDLED_COMMANDS) {
      if ((await main([command, "spans.jsonl"])) !== 0) throw new Error(`The bundled \`${command}\` failed.`);
    }
  }
} finally {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true });
}
writeFileSync(CODE_CACHE, script.createCachedData());

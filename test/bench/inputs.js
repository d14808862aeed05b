// Seeded span files for the benchmarks. Each is written once and kept in the work folder.
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RecordWriter } from "#records";
import { workFolder } from "./measure.js";
import { agentRuns } from "./spans/agents.js";
import { damage } from "./spans/faults.js";
import { hubSessions } from "./spans/hub.js";
import { Maker } from "./spans/maker.js";

const SHAPES = { hub: hubSessions, agents: agentRuns };
/** About what an SDK's batch holds when it is sent on a timer. */
const SPANS_PER_BATCH = 64;

/** Changes with the code that makes the spans, so that no stale file is used. */
const edition = ["inputs.js", "spans/agents.js", "spans/faults.js", "spans/hub.js", "spans/maker.js"]
  .reduce((hash, file) => hash.update(readFileSync(new URL(file, import.meta.url))), createHash("sha256"))
  .digest("hex")
  .slice(0, 6);

/**
 * The path of a file of exactly `spans` spans. Without `faults` it is complete and validates clean.
 *
 * - `shape`: `hub` is what Python AG2's hub mirrors; `agents` is turns with model and tool calls, under HTTP spans.
 * - `content`, `version` (1.36 or 1.41) and `mixed` (three services: 1.36, 1.41 and Python AG2) are for `agents`.
 * - `faults` damages one span in five.
 */
export function spanFile({
  format = "mirror",
  spans = 1000,
  content = false,
  faults = false,
  mixed = false,
  version = "1.41",
  shape = format === "mirror" && !content && !mixed ? "hub" : "agents",
} = {}) {
  const traits = [shape, shape === "agents" && (mixed ? "mixed" : version), content && "content", faults && "faults"];
  const path = join(workFolder, `${[...traits, spans, edition].filter(Boolean).join("-")}.${format}.jsonl`);
  if (existsSync(path)) return path;

  const maker = new Maker();
  const versions = mixed ? ["1.36", "1.41", "ag2-python"] : [version];
  const unfinished = `${path}.${process.pid}`;
  const file = openSync(unfinished, "w");
  const writer = new RecordWriter(format);
  let written = 0;
  for (const record of SHAPES[shape](maker, spans, { content, versions })) {
    if (faults && maker.chance(0.2)) damage(record, maker);
    writer.add(record);
    if (++written % SPANS_PER_BATCH === 0) writeFileSync(file, writer.take());
  }
  writeFileSync(file, writer.take());
  closeSync(file);
  renameSync(unfinished, path);
  return path;
}

import { closeSync, openSync, readSync } from "node:fs";
import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesAsLong } from "../measure.js";

function firstTraceId(file) {
  const head = Buffer.alloc(65_536);
  const descriptor = openSync(file);
  readSync(descriptor, head);
  closeSync(descriptor);
  return /"trace_?id": ?"(\w+)"/i.exec(head.toString())[1];
}

export default async function* () {
  for (const [format, spans] of [
    ["mirror", 10],
    ["otlp", 10],
    ["mirror", 1_000_000],
    ["otlp", 400_000],
  ]) {
    const file = spanFile({ format, spans: quick ? Math.min(spans, 2000) : spans });
    const traceId = firstTraceId(file);
    const { validate, ...ours } = await alternate({
      validate: () => timeNode([bin, "validate", file]),
      stats: () => timeNode([bin, "stats", file]),
      "tree --trace": () => timeNode([bin, "tree", file, "--trace", traceId]),
    });
    for (const [command, run] of Object.entries(ours)) {
      yield {
        work: `\`${command}\`, ${spans.toLocaleString("en")} spans, ${format}`,
        beside: "`validate`",
        ours: describeRun(run),
        peer: describeRun(validate),
        ...timesAsLong(run.ms, validate.ms, 1),
      };
    }
  }
}

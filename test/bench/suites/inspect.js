import { openSync, readSync } from "node:fs";
import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesAsLong } from "../measure.js";

function firstTraceId(file) {
  const head = Buffer.alloc(65_536);
  readSync(openSync(file), head);
  return /"trace_?id": ?"(\w+)"/i.exec(head.toString())[1];
}

export default async function* () {
  for (const [format, spans] of [
    ["mirror", 1_000_000],
    ["otlp", 400_000],
  ]) {
    const file = spanFile({ format, spans: quick ? 2000 : spans });
    const { validate, ...ours } = await alternate({
      validate: () => timeNode([bin, "validate", file]),
      stats: () => timeNode([bin, "stats", file]),
      "tree --trace": () => timeNode([bin, "tree", file, "--trace", firstTraceId(file)]),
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

import { closeSync, fstatSync, openSync, readFileSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { conventions } from "#conventions/data";
import { generate } from "#generator";
import { startCollector } from "../../support/collector.js";
import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesFaster, workFolder } from "../measure.js";

const LARGE = quick ? 5000 : 200_000;
const CASES = [
  { label: "1.36", to: "1.41", spans: LARGE, version: "1.36" },
  { label: "mixed versions with content", to: "1.41", spans: LARGE, mixed: true, content: true },
  { label: "mixed versions with content", to: "0.1.0", spans: LARGE, mixed: true, content: true },
];

const output = join(workFolder, "migrated.jsonl");
const SPAN_MARK = '"startTimeUnixNano"';
const POLL_MS = 20;

function countSpans(path) {
  const bytes = readFileSync(path);
  let count = 0;
  for (let at = bytes.indexOf(SPAN_MARK); at >= 0; at = bytes.indexOf(SPAN_MARK, at + 1)) count++;
  return count;
}

function tailOf(path) {
  const file = openSync(path, "r");
  const buffer = Buffer.alloc(1 << 20);
  const length = readSync(file, buffer, { position: Math.max(0, fstatSync(file).size - buffer.length) });
  closeSync(file);
  return buffer.subarray(0, length);
}

/** The Collector does not exit at the end of a file, so it is done when it has written the last span. */
async function timeCollector(input, config, spans) {
  const { resourceSpans } = JSON.parse(tailOf(input).toString().trimEnd().split("\n").at(-1));
  const lastSpan = `"spanId":"${resourceSpans.at(-1).scopeSpans.at(-1).spans.at(-1).spanId}"`;
  rmSync(output, { force: true });
  const collector = await startCollector(config, {
    receivers: { file_log: { include: [input], start_at: "beginning", max_log_size: "16MiB", poll_interval: "10ms" } },
    connectors: { otlp_json: {} },
    exporters: { file: { path: output, flush_interval: `${POLL_MS}ms` } },
    service: {
      pipelines: {
        logs: { receivers: ["file_log"], exporters: ["otlp_json"] },
        traces: { receivers: ["otlp_json"], processors: ["transform/spanwright"], exporters: ["file"] },
      },
    },
  });
  // Its start-up is left out: that depends on the size of our configuration, and would flatter us.
  const started = performance.now();
  while (!tailOf(output).includes(lastSpan)) await setTimeout(POLL_MS);
  const ms = performance.now() - started;
  await collector.stop();
  if (countSpans(output) !== spans) throw new Error("The Collector did not write every span.");
  return { ms };
}

function timeMigrate(input, to) {
  rmSync(output, { force: true });
  return timeNode([bin, "migrate", input, "--to", to, "-o", output]);
}

export default async function* rows() {
  for (const { label, to, ...traits } of CASES) {
    const input = spanFile({ format: "otlp", ...traits });
    const out = join(workFolder, `collector-${to}`);
    await generate(conventions, { out, targets: ["collector"], semconv: to });
    const { ours, peer } = await alternate(
      {
        ours: () => timeMigrate(input, to),
        peer: () => timeCollector(input, join(out, "collector.yaml"), traits.spans),
      },
      quick ? 1 : 3,
    );
    yield {
      work: `\`migrate\`, ${traits.spans.toLocaleString("en")} spans of OTLP lines, ${label} to ${to}`,
      beside: "the Collector, once started",
      ours: describeRun(ours),
      peer: describeRun(peer),
      ...timesFaster(ours.ms, peer.ms, 2),
    };
  }
  rmSync(output, { force: true });
}

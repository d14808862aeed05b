import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { spanwright } from "../support/cli.js";
import { fences } from "../support/fences.js";
import { root, scratch } from "../support/paths.js";
import { AG2_PACKAGES, python } from "../support/python.js";
import { recordsIn } from "../support/records.js";

let interpreter: string;
beforeAll(async () => {
  interpreter = await python("ag2", AG2_PACKAGES);
});

async function record(command, options) {
  const output = join(scratch(), "spans.jsonl");
  const { status, stdout, stderr } = await spanwright(["record", "-o", output, "--", ...command], options);
  expect(status, stdout + stderr).toBe(0);
  return output;
}

test.each(["none", "gzip"])(
  "the documented pytest recipe is recorded and validates, compression %s",
  async (compression) => {
    const cwd = scratch();
    for (const { language, file, text } of fences(readFileSync(join(root, "docs/record.md"), "utf8"))) {
      if (language === "python") writeFileSync(join(cwd, file), text);
    }
    const env = { OTEL_EXPORTER_OTLP_COMPRESSION: compression };
    const output = await record([interpreter, "-m", "pytest", "-q"], { cwd, env });
    const names = (await recordsIn(output)).map(({ name }) => name);
    expect(names).toEqual(
      expect.arrayContaining(["invoke_agent forecaster", "chat gpt-4o-mini", "execute_tool get_weather"]),
    );
    const { status, stdout } = await spanwright(["validate", output, "--complete"], { cwd });
    expect(status, stdout).toBe(0);
  },
);

test.each([
  ["proto", "none"],
  ["proto", "gzip"],
  ["http", "none"],
  ["http", "gzip"],
])("Node's stock %s exporter is recorded, compression %s", async (flavour, compression) => {
  const program = `
    import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-${flavour}";
    import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
    for (let n = 0; n < 1500; n++) provider.getTracer("app").startSpan("work", { attributes: { n } }).end();
    await provider.shutdown();`;
  const env = { OTEL_EXPORTER_OTLP_COMPRESSION: compression };
  const records = await recordsIn(await record([process.execPath, "--input-type=module", "-e", program], { env }));
  expect(records.map(({ attributes }) => attributes.n).sort((a, b) => a - b)).toEqual([...Array(1500).keys()]);
});

test("the example hub's three processes are recorded as its mirror has them", async () => {
  const store = scratch();
  const output = await record([process.execPath, "examples/hub/main.js", store], {});
  expect(await recordsIn(output)).toMatchObject(await recordsIn(store));
});

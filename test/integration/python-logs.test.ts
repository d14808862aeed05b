import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { spanwright } from "../support/cli.js";
import { MARK, useModelServer } from "../support/model-server.js";
import { python } from "../support/python.js";
import { recordsIn } from "../support/records.js";
import { writeFiles } from "../support/registry.js";

/** The official instrumentation, with only the exporter for gRPC, which is Python's default. */
const PACKAGES = [
  "openai==3.77.0",
  "httpx~=0.28",
  "opentelemetry-distro==0.67b1",
  "opentelemetry-sdk==1.46.1",
  "opentelemetry-exporter-otlp-proto-grpc==1.46.1",
  "opentelemetry-instrumentation-openai-v2==2.4b0",
  "opentelemetry-util-genai==0.4b0",
];
const PROGRAM = `
from openai import OpenAI

OpenAI().chat.completions.create(model="gpt-4o-mini", messages=[{"role": "user", "content": "Say ${MARK}"}])
`;

const model = useModelServer();
let interpreter: string;
beforeAll(async () => {
  interpreter = await python("instrumented", PACKAGES);
});

async function recordAndGate(capture) {
  const cwd = writeFiles({ "app.py": PROGRAM });
  const env = {
    OPENAI_BASE_URL: `${model.url("answer")}/v1`,
    OPENAI_API_KEY: "none",
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: String(capture),
  };
  const command = [join(dirname(interpreter), "opentelemetry-instrument"), interpreter, "app.py"];
  const recorded = await spanwright(["record", "-o", "run.jsonl", "--", ...command], { cwd, env });
  expect(recorded, recorded.stderr).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/1 span, \d+ data points and 2 log records/),
  });
  const { status, stdout } = await spanwright(
    ["validate", "run.jsonl", "--forbid-content", "--complete", "--format", "json"],
    { cwd },
  );
  const errors = JSON.parse(stdout).findings.filter(({ level }) => level === "error");
  return { file: join(cwd, "run.jsonl"), status, errors };
}

test("a program whose prompts are only in its logs fails the gate", async () => {
  const { file, status, errors } = await recordAndGate(true);
  expect(JSON.stringify(await recordsIn(file))).not.toContain(MARK);
  expect(readFileSync(file, "utf8")).toContain(MARK);
  expect(status).toBe(1);
  expect(errors).toMatchObject([
    { code: "forbidden-content", message: expect.stringContaining("gen_ai.choice") },
    { code: "forbidden-content", message: expect.stringContaining("gen_ai.user.message") },
  ]);
});

test("with capture off it passes", async () => {
  expect(await recordAndGate(false)).toMatchObject({ status: 0, errors: [] });
});

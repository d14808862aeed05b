import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "#generator";
import { loadAwkwardRegistry } from "../../support/awkward-registry.js";
import { bin, run, spanwright, succeed } from "../../support/cli.js";
import { root } from "../../support/paths.js";
import { python } from "../../support/python.js";
import { recordsIn } from "../../support/records.js";
import { manifest, writeFiles } from "../../support/registry.js";

const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, types: [] };
const CLASS_PATH = ["-cp", ".:lib/*"];

let interpreter = "";
beforeAll(async () => {
  const packages = ["mypy~=1.18", "opentelemetry-sdk==1.46.2", "opentelemetry-exporter-otlp-proto-http==1.46.2"];
  interpreter = await python("builders", packages);
});

/** Each program's file, its strictest check, how it runs, and its call of `refund` with and without the required field. */
const languages = () => ({
  typescript: {
    file: "app.ts",
    check: [join(root, "node_modules/.bin/tsc")],
    start: [process.execPath, "app.js"],
    omit: ['orderId: "A-1", ', ""],
  },
  python: {
    file: "app.py",
    check: [interpreter, "-m", "mypy", "--strict", "app.py", "builders.py"],
    start: [interpreter, "-W", "error", "app.py"],
    omit: ['order_id="A-1", ', ""],
  },
  go: { file: "main.go", check: ["go", "vet", "./..."], start: ["go", "run", "."], omit: ['(t, "A-1")', "(t)"] },
  java: {
    file: "App.java",
    check: [
      "javac",
      "-Xlint",
      "-Werror",
      "-encoding",
      "UTF-8",
      ...CLASS_PATH,
      "-d",
      ".",
      "App.java",
      "java/builders/Builders.java",
    ],
    start: ["java", ...CLASS_PATH, "App"],
    omit: ['(t, "A-1")', "(t)"],
  },
});

async function project() {
  const cwd = writeFiles({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "registry/manifest.yaml": manifest("acme", [{ name: "ag2" }]),
  });
  cpSync(new URL("languages", import.meta.url), cwd, { recursive: true });
  cpSync(join(cwd, "acme.yaml"), join(cwd, "registry/acme.yaml"));
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  await succeed("mvn", ["-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"], { cwd });
  return cwd;
}

/** A recording without its ids, times and resource. A parent goes by its name. */
async function essentials(file) {
  const records = await recordsIn(file);
  const nameOf = (id) => records.find(({ span_id }) => span_id === id)?.name;
  return records
    .map(({ name, kind, status, status_message, attributes, scope, links, events, parent_span_id }) => ({
      ...{ name, kind, status, status_message, attributes, scope, links },
      events: events.map(({ name, attributes }) => ({ name, attributes })),
      parent: nameOf(parent_span_id),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

describe.each([
  ["by default", [], {}],
  ["at 1.36 with content", ["--to", "1.36"], { OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT: "true" }],
])("one scenario in four languages, %s", (_, version, env) => {
  test("gives equal recordings that validate, and does not compile without a required field", async () => {
    const cwd = await project();
    const flags = ["generate", "--registry", "registry"];
    await succeed(process.execPath, [bin, ...flags, "--target", "typescript"], { cwd });
    await succeed(process.execPath, [bin, ...flags, "--target", "python,go,java", "--out", ".", ...version], { cwd });
    const edit = (file, from, to) =>
      writeFileSync(join(cwd, file), readFileSync(join(cwd, file), "utf8").replace(from, to));
    if (version.length > 0) edit("app.ts", "createTelemetry()", 'createTelemetry({ semconv: "1.36" })');

    expect(await succeed("gofmt", ["-l", "go"], { cwd })).toBe("");

    const recordings = [];
    for (const [language, { file, check, start, omit }] of Object.entries(languages())) {
      const [checker, ...args] = check;
      const output = `${language}.jsonl`;
      await succeed(checker, args, { cwd });
      await succeed(process.execPath, [bin, "record", "-o", output, "--", ...start], { cwd, env });
      const gate = ["--registry", "registry", "--complete", ...(version.length > 0 ? [] : ["--forbid-content"])];
      expect(await spanwright(["validate", output, ...gate], { cwd }), language).toMatchObject({ status: 0 });
      expect(readFileSync(join(cwd, output), "utf8").includes("secret"), language).toBe(version.length > 0);
      recordings.push(await essentials(join(cwd, output)));
      expect(recordings.at(-1), language).toEqual(recordings[0]);

      edit(file, ...omit);
      const { status, stdout, stderr } = await run(checker, args, { cwd });
      expect([status > 0, stdout + stderr], language).toEqual([true, expect.stringMatching(/order_?id|refund/i)]);
    }
    expect(recordings[0].map(({ name, parent }) => [name, parent])).toEqual([
      ["chat large", "invoke_agent triage"],
      ["execute_tool find_order", "invoke_agent triage"],
      ["execute_tool pay", "invoke_agent triage"],
      ["invoke_agent triage", undefined],
      ["refund A-1", "invoke_agent triage"],
    ]);
  }, 1_200_000);
});

test("awkward text and names give builders that pass each language's check", async () => {
  const cwd = await project();
  const conventions = await loadAwkwardRegistry();
  const { java } = languages();
  for (const semconv of ["acme@1.0.0", "acme@2.0.0"]) {
    await generate(conventions, { out: cwd, targets: ["python", "go", "java"], semconv });
    await succeed(interpreter, ["-m", "mypy", "--strict", "builders.py"], { cwd });
    await succeed(interpreter, ["-W", "error", "builders.py"], { cwd });
    await succeed("go", ["vet", "./go/..."], { cwd });
    await succeed(
      "javac",
      java.check.slice(1).filter((arg) => arg !== "App.java"),
      { cwd },
    );
  }
}, 1_200_000);

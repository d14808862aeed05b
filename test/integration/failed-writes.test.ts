import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mirror, span } from "../../packages/records/test/support.js";
import { bin, run } from "../support/cli.js";
import { root, scratch } from "../support/paths.js";
import { writeFiles } from "../support/registry.js";

const attributes = {
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": "openai",
  "gen_ai.usage.input_tokens": 1,
  "gen_ai.usage.output_tokens": 1,
};
const SPANS = mirror(
  ...Array.from({ length: 200 }, (_, at) => span(at + 1, { name: `step number ${at}`, attributes })),
);
/** No file may grow past 1 KiB, so a write is taken in part and then refused, as on a disk that fills up. */
const SMALL_DISK = "ulimit -f 1;";

/** Runs a line of shell in a folder with some spans and a registry. */
async function shell(line) {
  const cwd = scratch();
  writeFiles({ "spans.jsonl": SPANS }, cwd);
  cpSync(join(root, "test/stored/format-1/acme"), join(cwd, "acme"), { recursive: true });
  const script = `set -o pipefail; spanwright() { "$NODE" "$BIN" "$@"; }; export -f spanwright; ${line}`;
  return { cwd, ...(await run("bash", ["-c", script], { cwd, env: { NODE: process.execPath, BIN: bin } })) };
}

const oneLine = (subject) =>
  expect.stringMatching(new RegExp(`^spanwright: ${subject} cannot be written \\(.*\\)\\.\\n$`));

describe.runIf(process.platform === "linux")("a failed write is exit status 2, with one line", () => {
  test.each([
    "--help",
    "--version",
    "validate spans.jsonl",
    "validate spans.jsonl --format sarif",
    "stats spans.jsonl",
    "tree spans.jsonl",
    "view spans.jsonl -o -",
    "migrate spans.jsonl --to 1.41 -o -",
    "migrate spans.jsonl --to 1.41 -o out.jsonl",
    "explain",
    "init new",
    "diff acme acme",
    "changeset --check --registry acme",
    "release --no-generate --registry acme",
    "generate --registry acme --target otel-schema",
  ])("spanwright %s > /dev/full", async (command) => {
    const { status, stderr } = await shell(`spanwright ${command} > /dev/full`);
    expect([status, stderr]).toEqual([2, oneLine("Standard output")]);
  });

  test("replay's report, and a recording on standard output", async () => {
    const replay = (redirect) =>
      `bash -c 'spanwright replay spans.jsonl --endpoint $OTEL_EXPORTER_OTLP_ENDPOINT ${redirect}'`;
    const reported = await shell(`spanwright record -o out.jsonl -- ${replay("> /dev/full")}`);
    expect([reported.status, `${reported.stderr.split("\n")[0]}\n`]).toEqual([2, oneLine("Standard output")]);
    const recorded = await shell(`spanwright record -o - -- ${replay("> /dev/null")} > /dev/full`);
    expect([recorded.status, recorded.stderr]).toEqual([2, oneLine("Standard output")]);
  });

  test.each(["stats spans.jsonl --by name --format csv", "tree spans.jsonl", "explain"])(
    "spanwright %s, when the disk takes only part",
    async (command) => {
      const { status, stderr } = await shell(`${SMALL_DISK} spanwright ${command} > out`);
      expect([status, stderr]).toEqual([2, oneLine("Standard output")]);
    },
  );

  test.each([
    ["migrate spans.jsonl --to 1.41 -o spans.jsonl", "spans.jsonl"],
    ["migrate spans.jsonl --to 1.41 -o -", "A draft of the output in .*"],
    ["validate spans.jsonl <(cat spans.jsonl)", "A copy of .*"],
    ["view spans.jsonl -o page.html", "page.html"],
    [
      `record -o out.jsonl -- bash -c 'spanwright replay spans.jsonl --endpoint $OTEL_EXPORTER_OTLP_ENDPOINT 2> /dev/null'`,
      "out.jsonl",
    ],
  ])("spanwright %s names the file, and leaves all as it was", async (command, subject) => {
    const { status, stderr, cwd } = await shell(`${SMALL_DISK} spanwright ${command}`);
    expect([status, stderr]).toEqual([2, oneLine(subject)]);
    expect([readdirSync(cwd), readFileSync(join(cwd, "spans.jsonl"), "utf8")]).toEqual([
      ["acme", "spans.jsonl"],
      SPANS,
    ]);
  });

  test.each([
    [`${SMALL_DISK} spanwright generate --registry acme --target schema`, "generated/.*"],
    ["spanwright migrate spans.jsonl --to 1.41 -o /dev/full", "/dev/full"],
  ])("%s names the file", async (line, subject) => {
    const { status, stderr } = await shell(line);
    expect([status, stderr]).toEqual([2, oneLine(subject)]);
  });

  test("init leaves nothing in the way of the next try", async () => {
    const { status, stdout, stderr } = await shell("(ulimit -f 0; spanwright init new); spanwright init new");
    expect([status, stdout, stderr]).toEqual([0, expect.stringContaining("Wrote"), oneLine("new/manifest.yaml")]);
  });

  test("a report that standard error does not take", async () => {
    expect((await shell("spanwright migrate spans.jsonl --to 1.41 -o - 2> /dev/full")).status).toBe(2);
  });
});

test.each(["tree spans.jsonl", "migrate spans.jsonl --to 1.41 -o - 2> /dev/null"])(
  "a reader that has seen enough of `spanwright %s` is no failure",
  async (command) => {
    expect(await shell(`spanwright ${command} | true`)).toMatchObject({ status: 0, stderr: "" });
  },
);

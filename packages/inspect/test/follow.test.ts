import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadTree } from "#inspect";
import { toOtlpLine } from "#records/core";
import { followRecords } from "#records/follow";
import { bin, spanwright } from "../../../test/support/cli.js";
import { recording, scratch } from "../../../test/support/paths.js";
import { call, node, recordsOf, turn, usage } from "../../../test/support/span-files.js";
import { HeldTraces } from "../dist/follow/held-traces.js";

const textOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const jobs = (count) => recordsOf(Array.from({ length: count }, (_, at) => node(`job${at}`)));

function follow(...args) {
  const child = spawn(process.execPath, [bin, "tree", "--follow", ...args]);
  const seen = { stdout: "", stderr: "" };
  for (const name of Object.keys(seen)) child[name].on("data", (text) => (seen[name] += text));
  onTestFinished(() => child.kill("SIGKILL"));
  const prints = (pattern, name = "stdout") => vi.waitFor(() => expect(seen[name]).toMatch(pattern), 20_000);
  return { child, seen, prints, ended: once(child, "close") };
}

test("it waits for the file, prints each trace when it is whole, and the unfinished ones when it is stopped", async () => {
  const file = join(scratch(), "spans.jsonl");
  const failed = { status: "ERROR", status_message: "SECRET" };
  const [slow, slowCall, quick, lateCall, , stray] = recordsOf([
    turn("slow", [call(1, 2, [], {}, failed)]),
    turn("quick", [call(3, 4)]),
    turn("lost", [node("stray")]),
  ]);
  const { child, seen, prints, ended } = follow(file);
  await prints(/no file or folder .* Waiting/, "stderr");
  writeFileSync(file, textOf([slowCall, stray, quick]));
  await prints(/invoke_agent quick/);
  expect(seen.stdout).not.toContain("chat");

  renameSync(file, join(file, "../spans.000001.jsonl"));
  writeFileSync(file, `${textOf([slow])}torn\n${textOf([lateCall])}`);
  await prints(/2 spans\ninvoke_agent slow {2}1ms {2}1 in, 2 out.*\n└─ chat small/);
  await prints(/2 spans {2}\(again, as it has grown\)\ninvoke_agent quick/);
  expect(seen.stderr).toContain("spans.jsonl:2 gave no span");

  child.kill("SIGINT");
  expect(await ended).toEqual([0, null]);
  expect(seen.stdout).toMatch(/\(unfinished\)\nstray/);
  expect(seen.stdout.match(/^trace /gm)).toHaveLength(4);
  expect(seen.stdout).not.toContain("SECRET");
});

test("a pipe gives the traces that `tree` gives, filtered alike, and ends by itself", async () => {
  const file = recording("ag2/subagents.otlp.jsonl");
  const flags = ["--format", "json", "--where", "agent=archivist"];
  const { stdout, status } = await spanwright(["tree", "-", "--follow", ...flags], { input: readFileSync(file) });
  const { traces } = await loadTree([file], { where: ["agent=archivist"] });
  const expected = traces.map((trace) => JSON.parse(JSON.stringify(trace).replaceAll("subagents.otlp.jsonl", "-")));
  expect([
    status,
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ]).toEqual([0, expected]);
});

test("a log event that comes before its span still gives it its usage", async () => {
  const [span] = recordsOf([call()]);
  const { trace_id, span_id, start } = span;
  const name = "gen_ai.client.inference.operation.details";
  const log = { name, attributes: usage(10, 1), body: null, at: start, observed_at: "", trace_id, span_id };
  const { stdout } = await spanwright(["tree", "-", "--follow"], { input: `${toOtlpLine([log])}\n${textOf([span])}` });
  expect(stdout).toMatch(/1 span\nchat small {2}1ms {2}10 in, 1 out/);
});

test("it ends when its reader has seen enough", async () => {
  const file = join(scratch(), "spans.jsonl");
  writeFileSync(file, textOf(jobs(1)));
  const { child, ended } = follow(file);
  child.stdout.destroy();
  expect(await ended).toEqual([0, null]);
});

test.each([
  [[recording("backends/vercel-ai-7.collector.pb")], /only JSON lines can be followed/],
  [["absent.jsonl", "--where", "bob"], /KEY=VALUE/],
])("it refuses %s at once", async (args, message) => {
  expect(await spanwright(["tree", "--follow", ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

const ROTATIONS = {
  numbered: (file, old) => renameSync(file, old),
  "copied and emptied": (file, old) => copyFileSync(file, old),
  compressed(file, old) {
    writeFileSync(`${old}.gz`, gzipSync(readFileSync(file)));
    rmSync(file);
  },
};

/** Runs each step between two looks, and gives the names of all the spans that were read. */
async function namesRead(file, steps) {
  const stopped = new AbortController();
  const names = [];
  const onNotice = (notice) => names.push(notice);
  for await (const batch of followRecords([file], { signal: stopped.signal, onNotice })) {
    names.push(...batch.map(({ record }) => record.name));
    if (batch.length === 0) (steps.shift() ?? (() => stopped.abort()))();
  }
  return names;
}

test("every span is read once, however the file is written and rotated between looks", async () => {
  const records = jobs(12);
  const write = fc.record({ rotation: fc.constantFrom(undefined, ...Object.keys(ROTATIONS)), cut: fc.nat(200) });
  await fc.assert(
    fc.asyncProperty(fc.array(write, { minLength: 12, maxLength: 12 }), async (writes) => {
      const file = join(scratch(), "spans.jsonl");
      writeFileSync(file, "");
      const moves = writes.flatMap(({ rotation, cut }, at) => {
        const line = textOf([records[at]]);
        const rotate = () => {
          ROTATIONS[rotation](file, join(file, `../spans.${String(at + 1).padStart(6, "0")}.jsonl`));
          writeFileSync(file, "");
        };
        const append = (text) => () => appendFileSync(file, text);
        return [append(line.slice(0, cut)), append(line.slice(cut)), rotation && rotate];
      });
      const steps = [0, 7, 14, 21, 28, 35].map((start) => () => {
        for (const move of moves.slice(start, start + 7)) move?.();
      });
      expect((await namesRead(file, steps)).sort()).toEqual(records.map(({ name }) => name).sort());
    }),
    { seed: 19, numRuns: 4 },
  );
});

test("what a file gained just before it was deleted is still read", async () => {
  const file = join(scratch(), "run.jsonl");
  const [first, second, third] = jobs(3).map((record) => textOf([record]));
  writeFileSync(file, first);
  const replace = () => {
    appendFileSync(file, second);
    rmSync(file);
    writeFileSync(file, third);
  };
  expect(await namesRead(file, [replace])).toEqual(["job0", "job1", "job2"]);
});

test("a byte order mark, CRLF, blank lines and a missing last line end change nothing", async () => {
  const file = join(scratch(), "run.jsonl");
  const [first, second, third] = jobs(3).map((record) => JSON.stringify(record));
  writeFileSync(file, `\uFEFF\r\n${first}`);
  const more = () => appendFileSync(file, `\r\n\r\n${second}\r\n${third}`);
  expect(await namesRead(file, [more])).toEqual(["job0", "job1", "job2"]);
});

test("a trace whose root never comes is given after 30 seconds, and a flood is given early", () => {
  const held = new HeldTraces();
  const [, orphan] = recordsOf([node("root", {}, [node("orphan")])]);
  held.add({ record: orphan }, 0);
  expect([held.takeDue(29_000).length, held.takeDue(30_000).length]).toEqual([0, 1]);
  for (const record of jobs(20_101).slice(1)) held.add({ record }, 40_000);
  expect(held.takeDue(40_000)).toHaveLength(100);
});

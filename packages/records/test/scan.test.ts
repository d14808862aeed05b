import { appendFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ABSENT, Column, indexRecords, pushKey, ROOT, scan, toOtlpLine, withRereadable } from "#records";
import { run } from "../../../test/support/cli.js";
import { fileOf, folderOf, hex, mirror, read, SEEDED, span } from "./support.js";

const numbersOf = ({ records }) => records.map(({ attributes }) => attributes.n);

/** Scans with a task that lists each record's number. */
async function numbersIn(inputs, options = {}) {
  let numbers = [];
  let restarts = 0;
  const prepare = () => () => {
    const found = [];
    return { record: ({ attributes }) => found.push(attributes.n), finish: () => found };
  };
  const restart = () => {
    numbers = [];
    restarts++;
  };
  const collect = (found) => void numbers.push(...found);
  const summary = await scan(inputs, { task: { prepare }, collect, restart, index: true, ...options });
  return { ...summary, numbers, restarts };
}

describe("inputs", () => {
  const LOGS = '{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"spanId": ""}]}]}]}';
  const store = () =>
    folderOf({
      "telemetry/spans.jsonl": mirror(span(3)),
      "telemetry/spans.000002.jsonl.gz": gzipSync(mirror(span(2))),
      "telemetry/spans.000001.jsonl": mirror(span(1)),
      "telemetry/spans.136.jsonl": mirror(span(4)),
      "telemetry/.unfinished": mirror(span(5)),
      "channels/c1/wal.jsonl": '{"envelope_id": "e1", "trace_id": null}\n',
      "logs.json": LOGS,
    });

  test("a mirror brings its rotated files, oldest first", async () => {
    expect(numbersOf(await read(join(store(), "telemetry/spans.jsonl")))).toEqual([1, 2, 3]);
  });

  test("a last file that holds only a torn line is a broken line like any other", async () => {
    const folder = folderOf({ "spans.000001.jsonl": mirror(span(1)), "spans.jsonl": '{"attributes": {"a' });
    expect(await read(join(folder, "spans.jsonl"))).toMatchObject({ records: [span(1)], problems: [{ line: 1 }] });
  });

  test("a hub's store gives its span files, with no remark on its other files", async () => {
    const found = await read(store());
    expect([numbersOf(found), found.skipped]).toEqual([[1, 2, 4, 3], []]);
  });

  test("another folder says what it passed over", async () => {
    const folder = folderOf({ "a/b/spans": mirror(span()), empty: "", "notes.md": "# Notes", "logs.json": LOGS });
    expect((await read(folder)).skipped.map(({ path, reason }) => `${relative(folder, path)} ${reason}`)).toEqual([
      "empty is empty",
      "notes.md holds no spans",
      "logs.json holds OpenTelemetry logs, not spans",
    ]);
  });

  test("a glob is expanded, and a file named twice is read once", async () => {
    const folder = store();
    expect(numbersOf(await read([join(folder, "*/spans.0*"), join(folder, "telemetry/spans.000001.jsonl")]))).toEqual([
      1, 2,
    ]);
  });

  test("what gives no spans is refused", async () => {
    const folder = store();
    await expect(read(join(folder, "absent.jsonl"))).rejects.toThrow("There is no file or folder");
    await expect(read(join(folder, "*.txt"))).rejects.toThrow("No file matches");
    await expect(read(join(folder, "channels"))).rejects.toThrow("wal.jsonl holds no spans");
    await expect(read(join(folder, "logs.json"))).rejects.toThrow("holds OpenTelemetry logs");
  });

  test("standard input may be compressed, and may hold copies of a file's spans", async () => {
    const program = `import { readRecords } from "#records";
      for await (const { path, record } of readRecords(process.argv.slice(1))) console.log(path === "-", record.attributes.n);`;
    const args = ["--input-type=module", "-e", program, fileOf(mirror(span(1), span(2))), "-"];
    const { stdout } = await run(process.execPath, args, { input: gzipSync(toOtlpLine([span(2), span(3)])) });
    expect(stdout).toBe("false 1\ntrue 2\ntrue 3\n");
  });

  test("a growing file gives the same rows each time that it is reread", async () => {
    const file = fileOf(mirror(span(1)));
    const again = await withRereadable([file], (inputs) => {
      appendFileSync(file, mirror(span(2)));
      return numbersIn(inputs);
    });
    expect(again.numbers).toEqual([1]);
  });
});

describe("one span in several files", () => {
  const pathsOf = (...contents) => {
    const folder = folderOf(Object.fromEntries(contents.map((content, at) => [at, content])));
    return contents.map((_, at) => join(folder, String(at)));
  };
  const numbered = (n, fields = {}) => span(1, { attributes: { n }, ...fields });

  test.each([
    ["the richer copy", toOtlpLine([numbered("kept", { start: "2027-01-02T13:11:37.206032999Z" })])],
    ["the copy with more attributes", mirror(span(1, { attributes: { n: "kept", more: 1 } }))],
    ["of equals, the first by name", mirror(numbered("kept"))],
  ])("%s wins in any order", async (_, winner) => {
    const paths = pathsOf(winner, mirror(numbered("poor")), mirror(numbered("poor")));
    for (const inputs of [paths, paths.toReversed(), [paths[1], paths[0], paths[2]]]) {
      expect(await numbersIn(inputs)).toMatchObject({ numbers: ["kept"], spans: 1, copies: 2, restarts: 1 });
      expect(await numbersIn(inputs, { restart: undefined })).toMatchObject({ numbers: ["kept"], restarts: 0 });
    }
  });

  test.each([
    { name: "other" },
    { parent_span_id: hex(9, 16) },
    { start: "2027-01-02T13:11:37.206034Z" },
    { end: "2027-01-02T13:11:38.000002Z" },
  ])("a span that differs in %j is a repeated id", async (difference) => {
    const { index, copies, restarts } = await numbersIn(pathsOf(mirror(span()), mirror(span(1, difference))));
    expect([copies, restarts, [...index.repeats], index.firstWithId(1)]).toEqual([0, 0, [1], 0]);
  });

  test("a repeat within a file stays one, whatever other files hold", async () => {
    const paths = pathsOf(mirror(span(), span()), mirror(span()), mirror(span(), span()));
    for (const inputs of [paths, paths.toReversed(), [paths[1], paths[0]]]) {
      expect((await numbersIn(inputs)).index.repeats).toHaveLength(1);
    }
  });
});

describe("the index", () => {
  test("agrees with a map of the ids", () => {
    const ids = fc.record({ trace: fc.nat(3), id: fc.integer({ min: 1, max: 40 }), parent: fc.nat(40) });
    const agrees = (all) => {
      const traceId = (trace) => hex(1n << BigInt(trace * 32), 32);
      const records = all.map(({ trace, id, parent }) =>
        span(id, { trace_id: traceId(trace), parent_span_id: parent ? hex(parent, 16) : null }),
      );
      const first = (trace, id) => all.findIndex((other) => other.trace === trace && other.id === id);
      const traces = [...new Set(all.map(({ trace }) => trace))];
      const index = indexRecords(records);
      expect(index.traces).toBe(traces.length);
      expect([...index.rowsByTrace()]).toEqual(
        traces.map((id) => [...all.keys()].filter((row) => all[row].trace === id)),
      );
      expect([...index.repeats]).toEqual([...all.keys()].filter((row) => first(all[row].trace, all[row].id) !== row));
      for (const [row, { trace, id, parent }] of all.entries()) {
        const keys = new Column(Int32Array);
        pushKey(keys, traceId(trace), hex(id, 16));
        expect([index.find(keys.values, 0), index.spanId(row)]).toEqual([first(trace, id), hex(id, 16)]);
        expect(index.parentOf(row)).toBe(parent ? (first(trace, parent) < 0 ? ABSENT : first(trace, parent)) : ROOT);
      }
    };
    fc.assert(fc.property(fc.array(ids, { maxLength: 150, size: "max" }), agrees), SEEDED);
  });

  test("ids that are not hex equal only themselves, and absent ones nothing", () => {
    const records = ["x", "y", "x", "", ""].map((id) => span(1, { span_id: id }));
    expect([...indexRecords(records).repeats]).toEqual([2]);
  });
});

describe("a large input", () => {
  const COUNT = 24_000;
  const padding = "x".repeat(300);
  const lines = () =>
    Array.from({ length: COUNT }, (_, at) => mirror(span(at + 1, { attributes: { n: at + 1, padding } })));

  /** A task in a file of its own, which workers can load. */
  async function sharedTask() {
    const path = join(folderOf({}), "task.mjs");
    writeFileSync(
      path,
      `import { isMainThread } from "node:worker_threads";
      export const task = { url: import.meta.url, prepare: () => () => {
        const rows = [];
        return { record: ({ attributes }, { line }) => rows.push([attributes.n, line]), finish: () => ({ rows, isMainThread }) };
      } };`,
    );
    return (await import(pathToFileURL(path).href)).task;
  }

  test("is shared with workers, and comes back in order with true line numbers", async () => {
    const text = lines().with(20_000, "{torn\n").join("");
    const seen = { rows: [], problems: [], onWorker: false };
    const { index } = await scan([fileOf(text), fileOf(gzipSync(lines().slice(0, 5000).join("")))], {
      task: await sharedTask(),
      index: true,
      collect({ rows, isMainThread }, { firstRow, problems }) {
        expect(firstRow).toBe(seen.rows.length);
        seen.rows.push(...rows);
        seen.problems.push(...problems);
        seen.onWorker ||= !isMainThread;
      },
    });
    expect(seen.onWorker).toBe(availableParallelism() > 1);
    expect(seen.problems).toMatchObject([{ line: 20_001 }]);
    expect(seen.rows.filter(([n, line], row) => n !== line || index.locate(row).line !== line)).toEqual([]);
    expect(new Set(seen.rows.map(([n]) => n)).size).toBe(COUNT - 1);
    expect(index.size).toBe(COUNT - 1);
  });

  test("of indented documents is cut only between them", async () => {
    const text = lines()
      .slice(0, 5000)
      .map((line) => JSON.stringify(JSON.parse(line), null, 1).replace(/^ +/gm, ""));
    const { located, problems } = await read(fileOf(text.join("\n")));
    expect([located.length, located.at(-1).line, problems]).toEqual([5000, 4999 * text[0].split("\n").length + 1, []]);
  });
});

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readRecords, scan, withRereadable } from "#records";
import { run } from "../../../test/support/cli.js";
import { before } from "../../../test/support/interleave.js";
import { fileOf, folderOf, mirror, read, readContent, SEEDED, span } from "./support.js";

const XZ = Buffer.from("fd377a585a000004e6d6b446", "hex");

const numbersOf = ({ records }) => records.map(({ attributes }) => attributes.n);
const skippedIn = (folder, { skipped }) => skipped.map(({ path, reason }) => `${relative(folder, path)} ${reason}`);

/** A store of the spans 1 to 3, with what a service and a nightly job do to it. */
function liveStore() {
  const folder = folderOf({
    "telemetry/spans.000001.jsonl": mirror(span(1)),
    "telemetry/spans.000002.jsonl": mirror(span(2)),
    "telemetry/spans.jsonl": mirror(span(3)),
  });
  const current = join(folder, "telemetry/spans.jsonl");
  const rotated = (number) => join(folder, `telemetry/spans.00000${number}.jsonl`);
  let last = 2;
  const changes = {
    rotate: () => fs.existsSync(current) && fs.renameSync(current, rotated(++last)),
    write: () => fs.appendFileSync(current, mirror(span(100 + last))),
    gzip() {
      for (const file of [1, 2, 3].map(rotated).filter(fs.existsSync)) {
        fs.writeFileSync(`${file}.gz`, gzipSync(fs.readFileSync(file)));
        fs.rmSync(file);
      }
    },
  };
  return { folder, current, changes };
}

describe("a live mirror", () => {
  test("gives the spans that it had at the start, whatever becomes of its files", async () => {
    const { folder, changes } = liveStore();
    const found = await withRereadable([folder], (inputs) => {
      changes.rotate();
      changes.write();
      changes.gzip();
      fs.rmSync(folder, { recursive: true });
      return read(inputs);
    });
    expect(numbersOf(found)).toEqual([1, 2, 3]);
  });

  test("gives each of them once, at whatever moment of its listing it changes", async () => {
    const moment = fc.tuple(fc.constantFrom("readdirSync", "statSync", "openSync"), fc.nat(8));
    const changes = fc.array(fc.constantFrom("rotate", "write", "gzip"), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(
      fc.constantFrom("folder", "current"),
      moment,
      changes,
      async (input, [call, skip], names) => {
        const store = liveStore();
        let calls = 0;
        const cancel = before(
          call,
          () => names.forEach((name) => void store.changes[name]()),
          () => calls++ === skip,
        );
        const found = await read(store[input]).finally(cancel);
        expect(
          numbersOf(found)
            .filter((n) => n < 100)
            .sort(),
        ).toEqual([1, 2, 3]);
      },
    );
    await fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  test("is read to the end of the line that was being written", async () => {
    const { current } = liveStore();
    const line = mirror(span(4));
    fs.appendFileSync(current, line.slice(0, 50));
    fs.utimesSync(current, new Date(), new Date(Date.now() + 60_000));
    before(
      "readSync",
      () => fs.appendFileSync(current, line.slice(50)),
      (_, buffer) => buffer[0] === 10 && fs.fstatSync(_).ino === fs.statSync(current).ino,
    );
    const found = await read(current);
    expect([numbersOf(found), found.problems]).toEqual([[1, 2, 3, 4], []]);
  });

  test("that is truncated under the reader is an error", async () => {
    const { current } = liveStore();
    const reading = withRereadable([current], (inputs) => {
      fs.truncateSync(current);
      return read(inputs);
    });
    await expect(reading).rejects.toThrow("spans.jsonl was cut short while it was being read");
  });

  test("gives a file that is being compressed once, and both of two files that only share a number", async () => {
    const { folder } = liveStore();
    fs.writeFileSync(join(folder, "telemetry/spans.000001.jsonl.gz"), gzipSync(mirror(span(9))));
    fs.writeFileSync(join(folder, "telemetry/spans.000002.jsonl.gz"), gzipSync(mirror(span(2))).subarray(0, 40));
    const found = await read(folder);
    expect(numbersOf(found)).toEqual([1, 9, 2, 3]);
    expect(skippedIn(folder, found)).toEqual([
      expect.stringMatching(/000002.jsonl.gz is not a whole compressed file yet/),
    ]);
  });

  test("gives a record that was appended to another writer's torn line", async () => {
    const linked = span(2, { links: [{ attributes: {}, span_id: "cd".repeat(8), trace_id: "ef".repeat(16) }] });
    const line = mirror(linked);
    for (const torn of [1, 17, line.indexOf('"name"'), line.length - 1]) {
      const found = await readContent(mirror(span(1)) + line.slice(0, torn) + line + mirror(span(3)));
      expect(found).toMatchObject({ records: [span(1), linked, span(3)], problems: [{ line: 2 }] });
    }
  });
});

describe("nothing is skipped silently", () => {
  const store = () =>
    folderOf({
      "telemetry/spans.099999.jsonl": mirror(span(1)),
      "telemetry/spans.100000.jsonl.gz": gzipSync(mirror(span(2))),
      "telemetry/spans.999999.jsonl": mirror(span(3)),
      "telemetry/spans.1000000.jsonl": mirror(span(4)),
      "telemetry/spans.jsonl.1": mirror(span(5)),
      "telemetry/spans.jsonl-20270102.gz": gzipSync(mirror(span(6))),
      "telemetry/spans.jsonl": mirror(span(7)),
      "telemetry/spans.000001.jsonl.xz": XZ,
      "telemetry/spans.txt": "notes",
    });

  test.each(["", "telemetry/spans.jsonl", "**/spans.jsonl"])(
    "among the rotated files, given as './%s'",
    async (input) => {
      const folder = store();
      const found = await read(join(folder, input));
      expect(numbersOf(found).slice(0, 4)).toEqual([1, 2, 3, 4]);
      expect(numbersOf(found).slice(4).sort()).toEqual([5, 6, 7]);
      expect(skippedIn(join(folder, "telemetry"), found)).toEqual([
        expect.stringMatching(/^spans.000001.jsonl.xz is compressed with xz/),
        expect.stringMatching(/^spans.txt /),
      ]);
    },
  );

  test("a link to a mirror brings its rotated files", async () => {
    const link = join(folderOf({}), "latest");
    fs.symlinkSync(liveStore().current, link);
    expect(numbersOf(await read(link))).toEqual([1, 2, 3]);
  });

  test("but a run's name that only looks rotated is not taken for it", async () => {
    const others = { "run.202701.jsonl": mirror(span(8)), "run.jsonl.1": mirror(span(9)) };
    const folder = folderOf({ "run.000001.jsonl": mirror(span(1)), "run.jsonl": mirror(span(2)), ...others });
    expect(numbersOf(await read(join(folder, "run.jsonl")))).toEqual([1, 2]);
  });

  test("in a store, a linked folder is read, and what cannot be is named", async () => {
    const { folder } = liveStore();
    fs.symlinkSync(folderOf({ "more.jsonl": mirror(span(4)) }), join(folder, "volume"));
    fs.symlinkSync(".", join(folder, "itself"));
    fs.symlinkSync("..", join(folder, "above"));
    fs.symlinkSync("nowhere", join(folder, "broken"));
    fs.writeFileSync(join(folder, "old.tar.xz"), XZ);
    execFileSync("mkfifo", [join(folder, "pipe")]);
    const found = await read(folder);
    expect(numbersOf(found)).toEqual([1, 2, 3, 4]);
    expect(skippedIn(folder, found).sort()).toEqual([
      "above is a link to a folder that contains it",
      "broken is a link to nothing",
      "old.tar.xz is compressed with xz, which is not read. Unpack it, or use gzip",
      "pipe is not a regular file",
    ]);
  });

  test("an archive that is named is refused", async () => {
    await expect(read(fileOf(XZ))).rejects.toThrow("is compressed with xz");
  });
});

test("more files than may be open at once are all read", async () => {
  const files = Array.from({ length: 300 }, (_, at) => [
    `spans.${String(at + 1).padStart(6, "0")}.jsonl`,
    mirror(span(at + 1)),
  ]);
  const program = `import { readRecords } from "#records";
    let spans = 0;
    for await (const _ of readRecords([process.argv[1]])) spans++;
    console.log(spans);`;
  const command = [process.execPath, "--input-type=module", "-e", program, folderOf(Object.fromEntries(files))];
  const { stdout } = await run("bash", ["-c", 'ulimit -n 128; exec "$@"', "-", ...command]);
  expect(stdout).toBe("300\n");
});

test.runIf(process.platform === "linux")("no file stays open after a read, finished, failed or abandoned", async () => {
  const { folder } = liveStore();
  const openFiles = () =>
    fs
      .readdirSync("/proc/self/fd")
      .map((name) => join("/proc/self/fd", name))
      .filter(fs.existsSync);
  await read(folder);
  await expect(read([folder, "absent"])).rejects.toThrow();
  for await (const _ of readRecords([folder])) break;
  expect(openFiles().filter((link) => fs.readlinkSync(link).startsWith(fs.realpathSync(folder)))).toEqual([]);
});

test("a misspelt option throws", async () => {
  const inputs = [fileOf(mirror(span()))];
  await expect(readRecords(inputs, { on_problem() {} }).next()).rejects.toThrow('Did you mean "onProblem"?');
  await expect(scan(inputs, { exakt: true })).rejects.toThrow('Did you mean "exact"?');
});

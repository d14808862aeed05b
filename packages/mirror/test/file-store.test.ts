import {
  appendFileSync,
  existsSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { AlwaysOffSampler, BasicTracerProvider, SamplingDecision } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { FileStore, MirrorProcessor } from "#mirror";
import { readRecords } from "#records";
import { before } from "../../../test/support/interleave.js";
import { scratch } from "../../../test/support/paths.js";
import {
  captureWarnings,
  mirrorFiles,
  mirrorLines,
  mirrorNames,
  mirrorRecords,
  mirrorTo,
  numbered,
} from "./support.js";

const namesIn = (folder) => readdirSync(join(folder, "telemetry")).sort();

function useFakeClock() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

describe("FileStore", () => {
  it("creates nothing until a span ends, and then files that only their owner can read", () => {
    const folder = join(scratch(), "store");
    const { emit } = mirrorTo(new FileStore(folder));
    expect(existsSync(folder)).toBe(false);
    emit("first");
    expect(mirrorNames(folder)).toEqual(["first"]);
    expect(statSync(join(folder, "telemetry/spans.jsonl")).mode & 0o777).toBe(0o600);
    expect(statSync(join(folder, "telemetry")).mode & 0o777).toBe(0o700);
  });

  it("keeps any text, in order, whatever the rotation size", async () => {
    const parent = scratch();
    let runs = 0;
    const property = fc.asyncProperty(
      fc.array(fc.string({ unit: "binary", maxLength: 300 }), { minLength: 1, maxLength: 20 }),
      fc.integer({ min: 1, max: 8000 }),
      async (texts, maxFileBytes) => {
        const folder = join(parent, String(runs++));
        const { emit, processor } = mirrorTo(new FileStore(folder, { maxFileBytes }));
        for (const text of texts) emit("span", { text });
        await processor.shutdown();
        expect(mirrorRecords(folder).map(({ attributes }) => attributes.text)).toEqual(texts);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });

  it("starts a new line after one that a crash tore, whoever crashed", () => {
    const folder = scratch();
    const store = new FileStore(folder);
    mirrorTo(store).emit("before");
    appendFileSync(store.location, '{"attributes": {"to');
    mirrorTo(store).emit("after");
    const [before, torn, after] = mirrorLines(folder);
    expect([JSON.parse(before).name, torn, JSON.parse(after).name]).toEqual(["before", '{"attributes": {"to', "after"]);
  });

  it("carries on after its folder is removed", () => {
    const folder = scratch();
    const { emit } = mirrorTo(new FileStore(folder));
    emit("removed");
    rmSync(folder, { recursive: true });
    emit("kept");
    expect(mirrorNames(folder)).toEqual(["kept"]);
  });

  it("notices another writer's torn line, and its rotation, after a flood of its own", () => {
    const folder = scratch();
    const store = new FileStore(folder);
    const { emit } = mirrorTo(store);
    const floodThen = (disturb) => {
      numbered(1000).forEach((name) => void emit(name));
      disturb();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      emit("next");
    };
    floodThen(() => appendFileSync(store.location, '{"to'));
    expect(JSON.parse(mirrorLines(folder).at(-1)).name).toBe("next");
    floodThen(() => mirrorTo(new FileStore(folder, { maxFileBytes: 1 })).emit("rotating"));
    const lastTwo = mirrorLines(folder).slice(-2);
    expect(lastTwo.map((line) => JSON.parse(line).name)).toEqual(["rotating", "next"]);
  });

  it.runIf(process.platform === "linux")("keeps no file open once it is idle", () => {
    useFakeClock();
    const store = new FileStore(realpathSync(scratch()));
    const descriptors = () => readdirSync("/proc/self/fd").map((name) => join("/proc/self/fd", name));
    const isOpen = () => descriptors().some((link) => existsSync(link) && readlinkSync(link) === store.location);
    mirrorTo(store).emit("only");
    expect(isOpen()).toBe(true);
    vi.advanceTimersByTime(100);
    expect(isOpen()).toBe(false);
  });

  it("warns of a misspelt option, also within the retention", () => {
    const warnings = captureWarnings();
    new FileStore(scratch(), { max_file_bytes: 1, retention: { maxAge: 1 } });
    expect(warnings).toEqual([
      expect.stringContaining('Did you mean "maxFileBytes"?'),
      expect.stringContaining('"maxAge"'),
    ]);
  });

  it("refuses limits that would lose everything", () => {
    expect(() => new FileStore("x", { maxFileBytes: Number.NaN })).toThrow("maxFileBytes must be above zero");
    expect(() => new FileStore("x", { retention: { maxFiles: -1 } })).toThrow("maxFiles must be above zero");
  });
});

describe("rotation", () => {
  it("keeps each file within the size, deletes nothing, and readers take the set", async () => {
    const folder = scratch();
    const store = new FileStore(folder, { maxFileBytes: 50_000 });
    const { emit, processor } = mirrorTo(store);
    numbered(3000).forEach((name) => void emit(name));
    await processor.forceFlush();
    expect(mirrorFiles(folder).length).toBeGreaterThan(10);
    for (const file of mirrorFiles(folder)) expect(statSync(file).size).toBeLessThanOrEqual(50_000);
    for (const input of [store.location, folder]) {
      const names = [];
      for await (const { record } of readRecords([input])) names.push(record.name);
      expect(names).toEqual(numbered(3000));
    }
  });

  it("keeps the newest files under a retention, and nobody else's are touched", () => {
    const warnings = captureWarnings();
    const folder = scratch();
    const { emit } = mirrorTo(new FileStore(folder, { maxFileBytes: 1, retention: { maxFiles: 2 } }));
    emit("oldest");
    writeFileSync(join(folder, "telemetry/spans.notes.txt"), "");
    numbered(5).forEach((name) => void emit(name));
    expect(mirrorNames(folder)).toEqual(["2", "3", "4"]);
    expect(existsSync(join(folder, "telemetry/spans.notes.txt"))).toBe(true);
    expect(warnings).toEqual([]);
  });

  it("never reuses the number of a file that has been compressed", () => {
    const folder = scratch();
    const { emit } = mirrorTo(new FileStore(folder, { maxFileBytes: 1 }));
    numbered(3).forEach((name) => void emit(name));
    renameSync(join(folder, "telemetry/spans.000001.jsonl"), join(folder, "telemetry/spans.000001.jsonl.gz"));
    renameSync(join(folder, "telemetry/spans.000002.jsonl"), join(folder, "telemetry/spans.999999.jsonl.xz"));
    emit("3");
    expect(namesIn(folder)).toEqual([
      "spans.000001.jsonl.gz",
      "spans.1000000.jsonl",
      "spans.999999.jsonl.xz",
      "spans.jsonl",
    ]);
  });

  it("writes on while another process holds the claim, and steps over one that was abandoned", () => {
    const folder = scratch();
    const { emit } = mirrorTo(new FileStore(folder, { maxFileBytes: 1 }));
    emit("0");
    const claim = join(folder, "telemetry/.rotating.1");
    writeFileSync(claim, "");
    emit("1");
    expect(namesIn(folder)).toEqual([".rotating.1", "spans.jsonl"]);
    utimesSync(claim, 0, 0);
    emit("2");
    expect([namesIn(folder), mirrorNames(folder)]).toEqual([["spans.000002.jsonl", "spans.jsonl"], numbered(3)]);
  });

  it("does not overwrite the file of a process that rotated between its own listing and claim", () => {
    const folder = scratch();
    const writers = [1, 2].map(() => mirrorTo(new FileStore(folder, { maxFileBytes: 1 })));
    writers[0].emit("0");
    before("writeFileSync", () => writers[1].emit("1"));
    writers[0].emit("2");
    expect(mirrorNames(folder)).toEqual(numbered(3));
  });

  it("writes at once, and says so, when it cannot rotate", () => {
    const warnings = captureWarnings();
    const folder = scratch();
    const { emit, processor } = mirrorTo(new FileStore(folder, { maxFileBytes: 1 }));
    emit("0");
    before("renameSync", () => {
      throw Object.assign(new Error("denied"), { code: "EACCES" });
    });
    emit("1");
    expect([mirrorNames(folder), processor.stats.failures]).toEqual([numbered(2), 0]);
    expect(warnings).toEqual([expect.stringContaining("cannot be rotated or deleted (EACCES)")]);
  });

  it("writes a record again if it stalled while its file was rotated and removed", () => {
    const folder = scratch();
    const store = new FileStore(folder);
    const { emit } = mirrorTo(store);
    emit("archived");
    before("writeSync", () => {
      rmSync(store.location);
      const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 1000);
      onTestFinished(() => clock.mockRestore());
    });
    emit("late");
    expect(mirrorNames(folder)).toEqual(["late"]);
  });
});

describe("retention by age", () => {
  const DAY = 86_400_000;

  /** Writes with the fake clock's time on the file. */
  function emitterTo(store) {
    const { emit } = mirrorTo(store);
    return (name) => {
      emit(name);
      utimesSync(store.location, new Date(), new Date());
    };
  }

  it("deletes old files when a store starts, the current one and compressed ones too", () => {
    const folder = scratch();
    numbered(3).forEach((name) => void mirrorTo(new FileStore(folder, { maxFileBytes: 1 })).emit(name));
    for (const file of mirrorFiles(folder)) utimesSync(file, 0, 0);
    renameSync(mirrorFiles(folder)[0], `${mirrorFiles(folder)[0]}.gz`);
    mirrorTo(new FileStore(folder, { retention: { maxAgeMs: DAY } })).emit("today");
    expect([namesIn(folder), mirrorNames(folder)]).toEqual([["spans.jsonl"], ["today"]]);
  });

  it.each([{}, { maxFiles: 2 }])("expires a trickle of records on time and not before, with %o", (more) => {
    useFakeClock();
    const folder = scratch();
    const emit = emitterTo(new FileStore(folder, { retention: { maxAgeMs: 10 * DAY, ...more } }));
    for (let day = 0; day < 40; day++) {
      vi.setSystemTime(Date.now() + DAY);
      emit(day);
      const kept = mirrorNames(folder).length;
      expect(kept).toBeGreaterThanOrEqual(Math.min(day + 1, 10));
      expect(kept).toBeLessThanOrEqual(more.maxFiles ? 15 : 12);
    }
  });

  it("expires records while nothing is written", () => {
    useFakeClock();
    const folder = scratch();
    emitterTo(new FileStore(folder, { retention: { maxAgeMs: 60_000 } }))("only");
    vi.advanceTimersByTime(59_000);
    expect(mirrorNames(folder)).toEqual(["only"]);
    vi.advanceTimersByTime(6000);
    expect(namesIn(folder)).toEqual([]);
  });
});

describe("an unwritable store", () => {
  it("is reported once, holds a bounded backlog, counts the rest, and resumes by itself", async () => {
    useFakeClock();
    const warnings = captureWarnings();
    const folder = scratch();
    writeFileSync(join(folder, "telemetry"), "a file where the folder should be");
    const { emit, processor } = mirrorTo(new FileStore(folder));
    for (const name of numbered(40)) emit(name, { text: "x".repeat(2 ** 20) });
    await processor.forceFlush();
    expect(processor.stats).toMatchObject({ written: 0, pending: 16, dropped: 24 });
    expect(processor.stats.failures).toBeGreaterThan(0);

    rmSync(join(folder, "telemetry"));
    vi.advanceTimersByTime(250);
    expect(processor.stats.pending).toBe(0);
    emit("later");
    expect(mirrorNames(folder)).toEqual([...numbered(16), "later"]);
    expect(warnings).toEqual([expect.stringContaining(join(folder, "telemetry/spans.jsonl"))]);
  });
});

describe("a store of one's own", () => {
  it("is reported for each outage, but does not flood the log", () => {
    useFakeClock();
    const warnings = captureWarnings();
    const append = vi.fn();
    const { emit } = mirrorTo({ append, location: "a flaky store" });
    const outage = () => {
      append.mockImplementationOnce(() => JSON.parse("")).mockImplementationOnce(() => JSON.parse(""));
      emit("span");
      vi.advanceTimersByTime(1000);
    };
    numbered(10).forEach(outage);
    expect(warnings).toHaveLength(3);
    vi.advanceTimersByTime(60_000);
    outage();
    expect(warnings).toHaveLength(4);
  });

  it.each([
    [undefined, 5000],
    [20_000, 20_000],
  ])("that hangs, with a flushTimeoutMs of %s, holds up shutdown for %i ms", async (flushTimeoutMs, expected) => {
    useFakeClock();
    const warnings = captureWarnings();
    const answers = [];
    const append = () => new Promise((resolve) => answers.push(resolve));
    const { emit, processor } = mirrorTo({ append, flushTimeoutMs });
    numbered(3).forEach((name) => void emit(name));
    const done = vi.fn();
    processor.shutdown().then(done);
    await vi.advanceTimersByTimeAsync(expected - 1);
    expect(done).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect([done.mock.calls.length, processor.stats.pending]).toEqual([1, 3]);
    expect(warnings).toEqual([expect.stringContaining(`has not answered in ${expected} ms`)]);

    while (answers.length > 0) await Promise.resolve(answers.pop()()).then(() => vi.advanceTimersByTimeAsync(0));
    expect(processor.stats).toMatchObject({ written: 3, pending: 0 });
  });
});

describe("MirrorProcessor", () => {
  it("writes a span once, however many ways lead to the file", () => {
    const folder = scratch();
    const spanProcessors = [folder, join(folder, ".")].map((path) => new MirrorProcessor(new FileStore(path)));
    new BasicTracerProvider({ spanProcessors }).getTracer("test").startSpan("once").end();
    expect(mirrorNames(folder)).toEqual(["once"]);
  });

  it("leaves out what an exporter would not get", () => {
    const recordOnly = { shouldSample: () => ({ decision: SamplingDecision.RECORD }) };
    for (const sampler of [new AlwaysOffSampler(), recordOnly]) {
      const append = vi.fn();
      mirrorTo({ append }, { sampler }).emit("unsampled");
      expect(append).not.toHaveBeenCalled();
    }
  });

  it("gives an asynchronous store one batch at a time, in order, again after a rejection", async () => {
    captureWarnings();
    let [text, calls, running] = ["", 0, 0];
    const { emit, processor } = mirrorTo({
      async append(lines) {
        expect(++running).toBe(1);
        await new Promise(setImmediate);
        running--;
        if (++calls === 2) throw new Error("try again");
        text += lines;
      },
    });
    numbered(2000).forEach((name) => void emit(name));
    await processor.forceFlush();
    await processor.shutdown();
    expect(text.match(/(?<="name": ")\d+/g)).toEqual(numbered(2000));
    expect(processor.stats).toEqual({ written: 2000, bytes: text.length, pending: 0, dropped: 0, failures: 1 });
  });

  it("does not wait for a store that returns something other than a promise", () => {
    const written = [];
    const { emit } = mirrorTo({ append: (lines) => written.push(lines) });
    numbered(3).forEach((name) => void emit(name));
    expect(written).toHaveLength(3);
  });

  it("says what it needs when given a path", () => {
    expect(() => new MirrorProcessor("./hub_store")).toThrow("new FileStore(");
  });
});

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { run } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { mirrorFiles, mirrorNames, mirrorRecords, numbered } from "./support.js";

/** Node's arguments for a program that can call `emit(name, attributes)`. */
const writer = (folder, body, options = {}) => [
  "--input-type=module",
  "--eval",
  `import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
   import { FileStore, MirrorProcessor } from "spanwright/mirror";
   const processor = new MirrorProcessor(new FileStore(${JSON.stringify(folder)}, ${JSON.stringify(options)}));
   const tracer = new BasicTracerProvider({ spanProcessors: [processor] }).getTracer("test");
   const emit = (name, attributes) => tracer.startSpan(String(name), { attributes }).end();
   ${body}`,
];
const emitMany = (count) => `for (let n = 0; n < ${count}; n++) emit(n);`;
const KILL = 'process.kill(process.pid, "SIGKILL");';

describe("the end of a process", () => {
  it.each([
    ["running out of work", ""],
    ["process.exit", "process.exit(0);"],
    ["an uncaught exception", 'throw new Error("crash");'],
    ["kill -9 in a flood, with the event loop blocked", KILL],
    ["kill -9 a moment after a flood", `setTimeout(() => { ${KILL} }, 50);`],
  ])("loses nothing on %s", async (_, ending) => {
    const folder = scratch();
    await run(process.execPath, writer(folder, emitMany(5001) + ending));
    expect(mirrorNames(folder)).toEqual(numbered(5001));
  });

  it("keeps spans that end in the application's own exit listener", async () => {
    const folder = scratch();
    await run(process.execPath, writer(folder, `process.on("exit", () => { ${emitMany(3000)} });`));
    expect(mirrorNames(folder)).toEqual(numbered(3000));
  });
});

describe("an asynchronous store", () => {
  it("that still has spans when the process ends is reported", async () => {
    const body = `const hanging = new MirrorProcessor({ append: () => new Promise(() => {}) });
      const other = new BasicTracerProvider({ spanProcessors: [hanging] }).getTracer("test");
      for (const name of ["a", "b"]) other.startSpan(name).end();`;
    const { status, stderr } = await run(process.execPath, writer(scratch(), body));
    expect([status, stderr]).toEqual([0, expect.stringContaining("the process ended with 2 of them waiting")]);
  });
});

describe("processes that share a folder", () => {
  it("lose nothing and warn of nothing when they rotate all the time and are killed", async () => {
    const folder = scratch();
    const body = (who) => `for (let n = 0; n < 1500; n++) emit(n, { who: ${who} }); ${KILL}`;
    const writers = [0, 1, 2, 3];
    const results = await Promise.all(
      writers.map((who) => run(process.execPath, writer(folder, body(who), { maxFileBytes: 10_000 }))),
    );
    expect(results.map(({ stderr }) => stderr).join("")).toBe("");
    const records = mirrorRecords(folder);
    const namesOf = (who) => records.filter(({ attributes }) => attributes.who === who).map(({ name }) => name);
    for (const who of writers) expect(namesOf(who)).toEqual(numbered(1500));
  });

  it.each([{}, { maxFileBytes: 3 * 2 ** 20 }])(
    "write whole records of 1 MB, each in order, with %o",
    async (options) => {
      const [folder, arrivals] = [scratch(), scratch()];
      // Each waits for the other, so that their writes overlap.
      const body = (who) => `
      const fs = await import("node:fs");
      const arrivals = ${JSON.stringify(arrivals)};
      fs.writeFileSync(arrivals + "/${who}", "");
      while (fs.readdirSync(arrivals).length < 2);
      for (let n = 0; n < 3000; n++) emit(n, { who: "${who}", text: "${who}".repeat(n % 150 ? 1 : 2 ** 20) });`;
      const results = await Promise.all(
        ["a", "b"].map((who) => run(process.execPath, writer(folder, body(who), options))),
      );
      expect(results.map(({ status }) => status)).toEqual([0, 0]);
      const records = mirrorRecords(folder);
      for (const who of ["a", "b"]) {
        expect(records.filter(({ attributes }) => attributes.who === who).map(({ name }) => name)).toEqual(
          numbered(3000),
        );
      }
    },
  );
});

describe("a disk that fills in the middle of a write", () => {
  it("leaves whole lines, says so once, and lets the process end normally", async () => {
    const folder = scratch();
    const program = writer(folder, `${emitMany(100)} console.log(JSON.stringify(processor.stats));`);
    const { status, stdout, stderr } = await run("bash", [
      "-c",
      'ulimit -f 8; exec "$@"',
      "-",
      process.execPath,
      ...program,
    ]);
    const { written, pending } = JSON.parse(stdout);
    expect([status, written + pending]).toEqual([0, 100]);
    expect(mirrorNames(folder)).toEqual(numbered(written));
    expect(readFileSync(mirrorFiles(folder)[0], "utf8")).toMatch(/}\n$/);
    expect(stderr.match(/cannot be written/g)).toHaveLength(1);
  });
});

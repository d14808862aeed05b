// What `migrate` does with its files, whatever it converts.
import * as fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { FileStore } from "#mirror";
import { toOtlpLine } from "#records";
import { formatMigration, migrateFiles } from "#shims/migrate";
import { bin, run } from "../../../test/support/cli.js";
import { before } from "../../../test/support/interleave.js";
import { folderOf, mirror, read, request, span } from "../../records/test/support.js";

const to = "1.41";
const SECRET = { "gen_ai.input.messages": '[{"role": "user", "parts": [{"type": "text", "content": "SECRET"}]}]' };

/** A model call in an old version, with content. */
const call = (n, attributes = {}) =>
  span(n, { attributes: { n, "gen_ai.operation.name": "chat", "gen_ai.system": "openai", ...SECRET, ...attributes } });

const shell = (line, cwd) =>
  run("bash", ["-c", `"$0" "$1" migrate --to ${to} ${line}`, process.execPath, bin], { cwd });

const numbersIn = async (path) => (await read(path)).records.map(({ attributes }) => attributes.n);

function contentsOf(folder) {
  const text = (name) => {
    const bytes = fs.readFileSync(join(folder, name));
    return String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  };
  return Object.fromEntries(fs.readdirSync(folder).map((name) => [name, text(name)]));
}

function storeOf(more = {}) {
  const store = folderOf({
    "telemetry/spans.000001.jsonl.gz": gzipSync(mirror(call(1), call(2))),
    "telemetry/spans.000002.jsonl": mirror(call(3)),
    "telemetry/spans.jsonl": mirror(call(4)),
    ...more,
  });
  const folder = join(store, "telemetry");
  const output = join(folder, "spans.jsonl");
  const strip = (inputs = [output], options = {}) =>
    migrateFiles(inputs, { to, output, stripContent: true, ...options });
  return { store, folder, output, strip };
}

/** Runs `action` once the inputs have been listed and the first of the output is being written. */
const whileMigrating = (action) => before("writeFileSync", action, (file) => typeof file === "number");

describe("in place", () => {
  it.each(["output", "store"])("rewrites each file of a mirror that is given as its %s", async (input) => {
    const mirrorFiles = storeOf();
    const { folder, output, strip } = mirrorFiles;
    const names = fs.readdirSync(folder);
    for (const name of names) fs.chmodSync(join(folder, name), 0o640);
    for (const name of names) fs.utimesSync(join(folder, name), 1000, 1000);
    const report = await strip([mirrorFiles[input]]);

    const contents = contentsOf(folder);
    expect(Object.keys(contents)).toEqual(names);
    expect(Object.values(contents).map((text) => text.match(/gen_ai.provider.name/g).length)).toEqual([2, 1, 1]);
    expect(Object.values(contents).join()).not.toContain("SECRET");
    expect(await numbersIn(output)).toEqual([1, 2, 3, 4]);
    for (const name of names) expect(fs.statSync(join(folder, name))).toMatchObject({ mode: 0o100640, mtimeMs: 1e6 });
    expect(formatMigration(report)).toContain("spans.jsonl and 2 rotated files");
  });

  it("adds other inputs to the current file, even if the mirror has just rotated it away", async () => {
    const { folder, output, strip } = storeOf();
    fs.renameSync(output, join(folder, "spans.000003.jsonl"));
    await strip();
    expect([fs.existsSync(output), Object.values(contentsOf(folder)).join().includes("SECRET")]).toEqual([
      false,
      false,
    ]);
    await strip([output, folderOf({ more: mirror(call(5)) })]);
    expect([await numbersIn(output), contentsOf(folder)["spans.jsonl"].split("\n").length]).toEqual([
      [1, 2, 3, 4, 5],
      2,
    ]);
  });

  it.runIf(process.getuid?.() === 0)("leaves a service's files its own", async () => {
    const { output, strip } = storeOf();
    fs.chownSync(output, 1234, 5678);
    await strip();
    expect(fs.statSync(output)).toMatchObject({ uid: 1234, gid: 5678 });
  });

  it.each([
    [
      "a rotated file that it cannot read",
      { "telemetry/spans.jsonl.1.xz": Buffer.from("fd377a585a000004", "hex") },
      /xz/,
    ],
    ["a broken line in a rotated file", { "telemetry/spans.000002.jsonl": `${mirror(call(3))}{"a` }, /--skip-broken/],
  ])("changes no file if there is %s", async (_, more, message) => {
    const { folder, strip } = storeOf(more);
    const original = contentsOf(folder);
    await expect(strip()).rejects.toThrow(message);
    expect(contentsOf(folder)).toEqual(original);
  });
});

describe("in place, under a live writer", () => {
  const append = (store, n, options = {}) => new FileStore(store, options).append(mirror(call(n)));

  it.each([{}, { maxFileBytes: 1 }])("refuses if it has written meanwhile, with %o", async (options) => {
    const { store, folder, output, strip } = storeOf();
    whileMigrating(() => append(store, 5, options));
    await expect(strip()).rejects.toThrow(/Nothing was written, because .*spans.jsonl has changed since it was read/);
    expect(await numbersIn(output)).toEqual([1, 2, 3, 4, 5]);
    expect(Object.values(contentsOf(folder)).every((text) => text.includes("SECRET"))).toBe(true);
  });

  it.each([{}, { maxFileBytes: 1 }])("keeps a write between its last look and the swap, with %o", async (options) => {
    const { store, output, strip } = storeOf();
    before("renameSync", () => append(store, 5, options));
    await expect(strip()).rejects.toThrow("Nothing is lost, but those spans are as they were written");
    expect(await numbersIn(output)).toEqual([1, 2, 3, 4, 5]);
  });

  it("lets an idle FileStore carry on", async () => {
    const { store, output, strip } = storeOf();
    const writer = new FileStore(store);
    writer.append(mirror(call(5)));
    await strip();
    writer.append(mirror(call(6)));
    expect(await numbersIn(output)).toEqual([1, 2, 3, 4, 5, 6]);
  });

  it.runIf(process.platform === "linux").each([
    ["spans.jsonl", "a"],
    ["collector.json", "a+"],
  ])("refuses while an idle program holds %s open", async (name, flags) => {
    const output = join(folderOf({ [name]: mirror(call(1)) }), name);
    const descriptor = fs.openSync(output, flags);
    onTestFinished(() => fs.closeSync(descriptor));
    await expect(migrateFiles([output], { to, output })).rejects.toThrow(`open for writing in process ${process.pid}`);
  });
});

describe("an output among its inputs", () => {
  const renamed = (n) =>
    span(n, {
      name: "ai.generateText.doGenerate",
      attributes: {
        n,
        "ai.operationId": "ai.generateText.doGenerate",
        "ai.model.id": "m",
        "ai.model.provider": "openai.chat",
      },
    });
  const inputs = () => ({ "a.jsonl": `${toOtlpLine([renamed(1), span(2)])}\n`, "z.jsonl": mirror(renamed(3)) });

  it("is the same file on every run", async () => {
    const folder = folderOf(inputs());
    const output = join(folder, "new.jsonl");
    const runs = [];
    for (const _ of [1, 2, 3])
      runs.push(await migrateFiles([folder], { to, output }).then(() => fs.readFileSync(output, "utf8")));
    expect(runs).toEqual([runs[0], runs[0], runs[0]]);
    expect((await read(output)).records.map(({ name }) => name)).toEqual(["chat m", "work", "chat m"]);
  });

  it("does not grow when a shell's glob names it", async () => {
    const folder = folderOf(inputs());
    const output = join(folder, "new.jsonl");
    for (const _ of [1, 2, 3])
      await migrateFiles(
        fs.readdirSync(folder).map((name) => join(folder, name)),
        { to, output },
      );
    expect((await numbersIn(output)).sort()).toEqual([1, 2, 3]);
  });

  it("keeps the spans that no other input has", async () => {
    const folder = folderOf(inputs());
    const output = join(folder, "a.jsonl");
    await migrateFiles([folder], { to, output });
    expect(await numbersIn(output)).toEqual([1, 2, 3]);
  });
});

describe("stripping", () => {
  const own = { "acme.note": "a note", "url.full": "https://example.com/?q=a" };

  it("in place removes undeclared keys only when they are forced out, in any file of the mirror", async () => {
    const { folder, strip } = storeOf({ "telemetry/spans.000002.jsonl": mirror(call(3, own)) });
    const original = contentsOf(folder);
    await expect(strip()).rejects.toThrow(/Nothing was written.*\n +1 +undeclared +--keep-text acme.note\n.*--force/);
    expect(contentsOf(folder)).toEqual(original);

    await strip(undefined, { keepText: ["acme.*"] });
    expect(
      Object.values(contentsOf(folder))
        .join()
        .match(/SECRET|example.com|a note/g),
    ).toEqual(["a note"]);
    await strip(undefined, { force: true });
    expect(Object.values(contentsOf(folder)).join()).not.toContain("a note");
  });

  it("needs no force for an input that stays, however often it runs", async () => {
    const folder = folderOf({ in: mirror(call(1, own)) });
    for (const _ of [1, 2]) {
      const { removed } = await migrateFiles([folder], { to, output: join(folder, "out"), stripContent: true });
      expect(removed.map(({ reason, flag }) => `${reason} ${flag}`)).toEqual([
        "undeclared --keep-text acme.note",
        "sensitive --keep-text url.full",
        "content --keep-text gen_ai.input.messages",
      ]);
    }
  });

  it("prints flags that keep each key when they are pasted into a shell", async () => {
    const keys = ["it's $(touch hit)", "a b;c", "-x", "one,two", "line\nbreak", " padded ", "acme.0.text", "é*"];
    const cwd = folderOf({ in: mirror(call(1, Object.fromEntries(keys.map((key) => [key, "some text"])))) });
    const { stdout } = await shell("in --strip-content -o out", cwd);
    const flags = stdout.match(/--keep-text .*/g).join(" ");
    expect((await shell(`in --strip-content -o in ${flags}`, cwd)).stdout).not.toContain("Removed");
    const [{ attributes }] = (await read(join(cwd, "in"))).records;
    expect([keys.filter((key) => !(key in attributes)), fs.readdirSync(cwd)]).toEqual([[], ["in", "out"]]);
  });
});

describe("pipes", () => {
  const files = () => folderOf({ a: mirror(call(1)), b: `${toOtlpLine([call(2)])}\n`, c: mirror(call(3)) });

  it("of another format are read whole beside other inputs, and give a private file", async () => {
    const cwd = files();
    expect((await shell("a <(cat b) - -o out < <(cat c)", cwd)).status).toBe(0);
    expect(await numbersIn(join(cwd, "out"))).toEqual([1, 2, 3]);
    expect(fs.statSync(join(cwd, "out")).mode & 0o777).toBe(0o600);
  });

  it("that cannot be read again are refused if their formats differ", async () => {
    const { status, stderr } = await shell("<(cat a b) -o out", files());
    expect([status, stderr]).toEqual([2, expect.stringContaining("--output-format")]);
  });
});

describe("fields that no format defines", () => {
  const text = (key, extra = {}) => ({ key, value: { stringValue: "v" }, ...extra });
  const attributes = [
    text("service.name", { note: "SECRET" }),
    { key: "k", value: { arrayValue: { size: 0 }, unit: "s" } },
  ];
  const otlp = { ...request({ attributes, own: "SECRET", rank: 1, status: { why: "SECRET" } }), tenant: "SECRET" };
  const migrated = async (options) => {
    const folder = folderOf({ in: JSON.stringify(otlp) });
    const report = await migrateFiles([join(folder, "in")], { to, output: join(folder, "out"), ...options });
    return { ...report, text: contentsOf(folder).out, dropped: report.dropped.map(({ description }) => description) };
  };
  const NO_PLACE = ["request.tenant", "attribute.note", "list.size", "value.unit"];

  it("are kept, or else reported", async () => {
    expect(await migrated({})).toMatchObject({
      dropped: NO_PLACE,
      text: expect.stringMatching(/"why":"SECRET".*"own":"SECRET"/),
    });
    expect((await migrated({ outputFormat: "mirror" })).dropped).toEqual([...NO_PLACE, "status.why"]);
  });

  it("are stripped of text as undeclared keys are", async () => {
    const { text, removed } = await migrated({ stripContent: true });
    expect([text.includes("SECRET"), text.includes('"rank":1')]).toEqual([false, true]);
    expect(removed.map(({ key }) => key)).toEqual(["span.own", "status.why"]);
    expect((await migrated({ stripContent: true, keepText: ["span.own"] })).text).toContain('"own":"SECRET"');
  });
});

it("gives an output no wider permissions than the mirror's", async () => {
  const { store, folder } = storeOf();
  fs.chmodSync(join(folder, "spans.000002.jsonl"), 0o600);
  const output = join(folderOf({ out: "" }), "out");
  await migrateFiles([store], { to, output });
  expect(fs.statSync(output).mode & 0o777).toBe(0o600);
});

it("refuses a misspelt option", async () => {
  const { strip } = storeOf();
  await expect(strip(undefined, { keep_text: ["a"] })).rejects.toThrow('Did you mean "keepText"?');
});

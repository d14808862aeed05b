import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { bin, spanwright } from "../../test/support/cli.js";
import { scratch } from "../../test/support/paths.js";
import { manifest, span, writeFiles } from "../../test/support/registry.js";
import { syncOutput } from "../src/output.js";
import { NOTICE } from "../src/target.js";

const file = (path, text = "") => ({ path, text: `// ${NOTICE}\n${text}\n` });
const list = (folder) => readdirSync(folder, { recursive: true }).sort();

describe("the output folder", () => {
  it("loses the files that a target no longer emits, and no others", () => {
    const out = writeFiles({ "mine.ts": "mine", "kept/copy.ts": file("").text });
    syncOutput(out, { a: ["old/x.ts", "kept/y.ts", "adopted.ts"].map((path) => file(path)), b: [file("b.ts")] }, false);
    writeFiles({ "adopted.ts": "mine now" }, out);

    expect(syncOutput(out, { a: [file("new.ts")] }, false).removed).toEqual(["kept/y.ts", "old/x.ts"]);
    expect(list(out)).toEqual([
      ".spanwright-files.json",
      "adopted.ts",
      "b.ts",
      "kept",
      "kept/copy.ts",
      "mine.ts",
      "new.ts",
    ]);
  });

  it("is left as it is when someone else's file is in the way", () => {
    const out = writeFiles({ "index.ts": "mine" });

    expect(() => syncOutput(out, { a: [file("a.ts"), file("index.ts")] }, false)).toThrow("index.ts");
    expect(list(out)).toEqual(["index.ts"]);
  });

  it("is the limit of what is written or removed, whatever the list of files says", () => {
    const folder = writeFiles({ "outside.json": "{}", "out/.spanwright-files.json": '{"a":["../outside.json"]}' });
    syncOutput(join(folder, "out"), { a: [] }, false);

    expect(existsSync(join(folder, "outside.json"))).toBe(true);
    expect(() => syncOutput(join(folder, "out"), { a: [file("../x.ts")] }, false)).toThrow("outside");
  });

  it("keeps unchanged files untouched, also after git gave them CRLF", () => {
    const out = scratch();
    const files = { a: [file("a.ts"), file("b.ts")] };
    syncOutput(out, files, false);
    writeFiles({ "b.ts": `\uFEFF${file("").text.replaceAll("\n", "\r\n")}` }, out);
    const modified = statSync(join(out, "a.ts")).mtimeMs;

    expect(syncOutput(out, files, false)).toMatchObject({ written: [], removed: [] });
    expect(statSync(join(out, "a.ts")).mtimeMs).toBe(modified);
  });
});

describe("spanwright generate", () => {
  const spans = (...types) => ({ spans: types.map((type) => span(type)) });
  const project = () =>
    writeFiles({ "registry/manifest.yaml": manifest(), "registry/spans.yaml": spans("acme.refund") });
  const flags = ["generate", "--registry", "registry", "--target", "typescript"];

  it("finds this repository's output up to date", async () => {
    expect(await spanwright(["generate", "--check"])).toMatchObject({ status: 0, stderr: "" });
  });

  it("with --check, names what is missing or edited, and changes nothing", async () => {
    const cwd = project();
    expect((await spanwright([...flags, "--check"], { cwd })).status).toBe(1);
    expect(existsSync(join(cwd, "generated"))).toBe(false);
    await spanwright(flags, { cwd });
    expect((await spanwright([...flags, "--check"], { cwd })).status).toBe(0);
    writeFiles({ "generated/spans.ts": "edited" }, cwd);
    rmSync(join(cwd, "generated/index.ts"));

    const { status, stdout } = await spanwright([...flags, "--check", "--format", "json"], { cwd });
    expect([status, JSON.parse(stdout).written]).toEqual([1, ["index.ts", "spans.ts"]]);
    expect(readFileSync(join(cwd, "generated/spans.ts"), "utf8")).toBe("edited");
  });

  it("refuses an unknown target before it writes anything", async () => {
    const cwd = project();
    const { status, stderr } = await spanwright([...flags, "--target", "typescript,pyton"], { cwd });

    expect([status, existsSync(join(cwd, "generated"))]).toEqual([2, false]);
    expect(stderr).toContain('Did you mean "python"?');
  });

  it("with --watch, follows edits, faults, new folders and saves by renaming", async () => {
    const cwd = project();
    const child = spawn(process.execPath, [bin, ...flags, "--watch", "--out", "registry/out"], { cwd });
    onTestFinished(() => child.kill("SIGKILL"));
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    const eventually = (read, text) => vi.waitFor(() => expect(read()).toContain(text), 20_000);
    const output = () => readFileSync(join(cwd, "registry/out/spans.ts"), "utf8");

    await eventually(output, "const refund");
    writeFiles({ "registry/spans.yaml": "spans: [" }, cwd);
    await eventually(() => stderr, "spans.yaml:1:");
    for (const name of ["first", "second"]) {
      writeFiles({ "saved.tmp": spans(`acme.${name}`) }, cwd);
      renameSync(join(cwd, "saved.tmp"), join(cwd, "registry/spans.yaml"));
      await eventually(output, `const ${name}`);
    }
    for (const name of ["third", "fourth"]) {
      writeFiles({ "registry/more.d/spans.yaml": spans(`acme.${name}`) }, cwd);
      await eventually(output, `const ${name}`);
    }
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});

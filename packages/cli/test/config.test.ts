import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { spanwright } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { mirrorFile, node, tool } from "../../../test/support/span-files.js";
import { readConfig } from "../src/config.js";

function configFile(text, folder = scratch()) {
  const file = join(folder, "spanwright.config.yaml");
  writeFileSync(file, text);
  return file;
}

test("reads settings as people type them", () => {
  const folder = scratch();
  const text =
    "\uFEFFFail-On: Warning\r\n\r\nsemconv: 1.40\r\ncomplete: yes\r\ntargets: [docs, python]\r\nout: gen\r\nbaseline:\r\n";
  expect(readConfig(configFile(text, folder))).toEqual({
    failOn: "warning",
    semconv: "1.40",
    complete: true,
    target: "docs,python",
    out: join(folder, "gen"),
  });
  expect(readConfig(configFile("# nothing yet\n"))).toEqual({});
  expect(readConfig(configFile("# old Mac\rcomplete: true\r"))).toEqual({ complete: true });
});

test("reports every fault with its place and what to write", () => {
  expect(() => readConfig(configFile("complet: true\nfail_on: never\nkeep_old: true\nkeepOld: false\n"))).toThrow(
    /:1:1: "complet" .* "complete"\?\n.*:2:1: "fail_on" must be one of: error, warning\n.*:4:1: "keepOld" is given twice/,
  );
});

test("an alias stands for its value", () => {
  expect(readConfig(configFile("semconv: &pinned 1.40\nto: *pinned\nrules: { a: &level off, b: *level }\n"))).toEqual({
    semconv: "1.40",
    to: "1.40",
    rules: { a: "off", b: "off" },
  });
});

test("a built-in registry's name is not a path", () => {
  expect(readConfig(configFile("registry: ag2\n"))).toEqual({ registry: "ag2" });
});

test("holds the settings of `stats`", async () => {
  const cwd = scratch();
  configFile("by: name\nwhere: name=a, b\nformat: csv\n", cwd);
  const { stdout } = await spanwright(["stats", mirrorFile(node("a, b"), node("c"))], { cwd });
  expect(stdout).toMatch(/^name,.*\n"a, b",1,.*\n$/);
});

test("--version gives the package's", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  expect(await spanwright(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test("is found by walking up, and flags win", async () => {
  const folder = scratch();
  const cwd = join(folder, "a/b");
  mkdirSync(cwd, { recursive: true });
  configFile("fail_on: warning\n", folder);
  const orphan = mirrorFile(tool("job", [], {}, { parent_span_id: "f".repeat(16) }));
  expect((await spanwright(["validate", orphan], { cwd })).status).toBe(1);
  expect((await spanwright(["validate", orphan, "--fail-on", "error"], { cwd })).status).toBe(0);
});

test.each([[["nonsense"]], [["validate"]], [["stats", "x", "--nonsense"]], [[]]])("%j is bad usage", async (args) => {
  expect((await spanwright(args)).status).toBe(2);
});

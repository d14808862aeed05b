import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { bin, succeed } from "./support/cli.js";
import { fences } from "./support/fences.js";
import { root, scratch } from "./support/paths.js";

const pages = globSync(["*.md", "docs/**/*.md", "examples/**/*.md", "!**/node_modules/**", "!CHANGELOG.md"], {
  cwd: root,
});
const read = (page) => readFileSync(join(root, page), "utf8");

/** The tutorial installs packages, so test/integration plays it. */
const isPlayedHere = (page) => page !== "docs/tutorial.md";
const isRun = ({ language, file, norun }) => !file && !norun && ["ts", "js", "sh"].includes(language);

/** A project with Spanwright and the SDK installed, and the example hub's spans in `spans.jsonl`. */
async function newProject(page) {
  const folder = scratch();
  const modules = join(folder, "node_modules");
  mkdirSync(join(modules, ".bin"), { recursive: true });
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => !/^(\.|spanwright$)/.test(name))) {
    symlinkSync(join(root, "node_modules", name), join(modules, name));
  }
  symlinkSync(root, join(modules, "spanwright"));
  symlinkSync(bin, join(modules, ".bin/spanwright"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  if (read(page).includes("spans.jsonl")) {
    const store = scratch();
    await succeed(process.execPath, [join(root, "examples/hub/main.js"), store]);
    await copyFile(join(store, "telemetry/spans.jsonl"), join(folder, "spans.jsonl"));
  }
  return folder;
}

describe.each(pages)("%s", (page) => {
  const blocks = fences(read(page));

  test("links to files that exist", () => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)].map((match) => match[1]);
    expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
  });

  if (!isPlayedHere(page) || !blocks.some(isRun)) return;

  test("has examples that run", async () => {
    const cwd = await newProject(page);
    const options = { cwd, env: { PATH: join(cwd, "node_modules/.bin") + delimiter + process.env.PATH } };
    const write = (file, text) => {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), text);
    };
    for (const block of blocks) {
      if (block.file) write(block.file, block.text);
      if (!isRun(block)) continue;
      if (block.language !== "sh") write("example.js", transformSync(block.text, { loader: "ts" }).code);
      const [command, ...args] =
        block.language === "sh" ? ["bash", "-ec", block.text] : [process.execPath, "example.js"];
      await expect(succeed(command, args, options), block.text).resolves.toBeTypeOf("string");
    }
  });
});

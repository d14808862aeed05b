import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { succeed } from "../support/cli.js";
import { fences } from "../support/fences.js";
import { pack } from "../support/installed.js";
import { root, scratch } from "../support/paths.js";

const blocksOf = (page) => fences(readFileSync(join(root, "docs", page), "utf8"));
const installOf = (blocks) => blocks.find(({ text }) => /^npm install/m.test(text)).text;

test("Getting started works as typed, from an empty folder", async () => {
  const [cwd, blocks] = [scratch(), blocksOf("getting-started.md")];
  await pack(cwd);
  await succeed("bash", ["-ec", installOf(blocks)], { cwd });
  for (const { file, text } of blocks) if (file) writeFileSync(join(cwd, file), text);
  const commands = blocks.find(({ text }) => text.startsWith("node ")).text;
  expect(await succeed("bash", ["-ec", commands], { cwd })).toContain("Checked 3 spans");
});

test("the production install works as typed, without the generator's dependencies", async () => {
  const cwd = scratch();
  // Without scripts, since packing would otherwise rebuild the checkout under the other suites.
  const commands = installOf(blocksOf("hosts.md")).replace("npm pack", "npm pack --ignore-scripts");
  await succeed("bash", ["-ec", commands], { env: { APP: cwd } });
  expect(readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
    "@opentelemetry",
    "@spanwright",
    "fastest-levenshtein",
  ]);
  const program = `import { TelemetryMiddleware } from "@spanwright/middleware";
    import "@spanwright/adapters/openai";
    console.log(new TelemetryMiddleware().onTurn({}, () => "Hello"));`;
  expect(await succeed(process.execPath, ["--input-type=module", "--eval", program], { cwd })).toBe("Hello\n");
});

import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, it } from "vitest";
import { run, succeed } from "../../support/cli.js";
import { pack } from "../../support/installed.js";
import { root } from "../../support/paths.js";

const cwd = fileURLToPath(new URL(".", import.meta.url));

// A copy, not a link: from the checkout, the package would find the repository's API 1.9.
beforeAll(async () => {
  await succeed("npm", ["ci", "--prefer-offline", "--no-audit", "--no-fund"], { cwd });
  const installed = join(cwd, "node_modules/spanwright");
  mkdirSync(installed);
  const tarball = await pack(installed);
  await succeed("tar", ["xzf", tarball, "--strip-components=1"], { cwd: installed });
  rmSync(tarball);
});

it("runs the core packages on SDK 3 with API 1.10", async () => {
  const output = await succeed(join(cwd, "node_modules/.bin/node"), ["--test-reporter=tap", "scenarios.js"], { cwd });

  expect(output).toMatch(/^# pass 7\n# fail 0$/m);
});

it("type-checks against them", async () => {
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];

  expect(await run(join(root, "node_modules/.bin/tsc"), [...flags, "types.ts"], { cwd })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

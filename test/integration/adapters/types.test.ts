import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { root } from "../../support/paths.js";

it("fits the libraries' own types", async () => {
  const { status, stdout } = await run(join(root, "node_modules/.bin/tsc"), ["-p", import.meta.dirname]);
  expect(stdout).toBe("");
  expect(status).toBe(0);
});

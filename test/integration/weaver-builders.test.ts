import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { spanwright, succeed } from "../support/cli.js";
import { hasShared, root, shared } from "../support/paths.js";
import { writeFiles } from "../support/registry.js";

const core = shared("upstream/semconv/v1.41.1/model");
const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, noEmit: true, types: ["node"] };

describe.skipIf(!hasShared)("builders generated from Weaver's registries", () => {
  it.each([
    ["the whole of 1.41.1", ["--registry", core], "httpClient"],
    [
      "semconv-genai",
      ["--registry", shared("upstream/semconv-genai"), "--dependency", `./.build/sc-upstream-filtered=${core}`],
      "genAiInferenceClient",
    ],
  ])("compile, for %s", async (_, flags, builder) => {
    const cwd = writeFiles({
      "package.json": JSON.stringify({ type: "module" }),
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "app.ts": `export { ${builder} } from "./generated/index.js";`,
    });
    symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
    expect(await spanwright(["generate", ...flags], { cwd })).toMatchObject({ status: 0, stderr: "" });
    expect(await succeed("npx", ["tsc"], { cwd })).toBe("");
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { root } from "../../../test/support/paths.js";

const read = (file) => readFileSync(join(root, file), "utf8");
const { devDependencies: tested } = JSON.parse(read("test/integration/adapters/package.json"));
const { peerDependencies, peerDependenciesMeta } = JSON.parse(read("packages/adapters/package.json"));

it.each(Object.keys(peerDependenciesMeta))("%s is a peer from the oldest version that the suite runs", (name) => {
  const alias = Object.values(tested).find((spec) => spec.startsWith(`npm:${name}@`));
  const oldest = alias?.split("@").at(-1) ?? tested[name];
  expect(peerDependencies[name]).toBe(`>=${oldest}`);
  expect(JSON.parse(read("package.json")).peerDependencies[name]).toBe(`>=${oldest}`);
  expect(read("docs/adapters.md")).toContain(`\`${name}\` ${alias ? `${oldest} to ` : ""}${tested[name]}`);
});

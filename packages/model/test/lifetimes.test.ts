import { expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { keyLifetimes } from "../src/index.js";

test("a core key that GenAI took up late does not date a span", () => {
  const [genAi] = conventions.registries;
  const lifetimes = keyLifetimes(genAi);
  expect(genAi.versions[lifetimes.get("gen_ai.skill.name").first].version).toBe("0.1.0");
  expect(lifetimes.get("process.exit.code")).toBeUndefined();
});

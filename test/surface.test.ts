import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { manifests, PUBLIC_ENTRIES } from "../scripts/entries.js";
import { root } from "./support/paths.js";

const docs = globSync(["README.md", "docs/**/*.md", "!docs/conventions"], { cwd: root, absolute: true })
  .map((page) => readFileSync(page, "utf8"))
  .join("\n");

/** The registry decides what these export, and only generated code calls `codegen-v1`. */
const isForPeople = (entry) => !/^conventions($|\/(constants|events|metrics|spans)|.*\.json)|codegen/.test(entry);

const surface = Object.fromEntries(
  await Promise.all(
    PUBLIC_ENTRIES.filter(isForPeople).map(async (entry) => [
      entry,
      Object.keys(await import(/* @vite-ignore */ `spanwright/${entry}`)),
    ]),
  ),
);

test("the export maps are those that `npm run entries` writes", () => {
  for (const { path, text } of manifests()) expect(readFileSync(path, "utf8"), path).toBe(text);
});

test("the public entries export these values and no others", async () => {
  const lines = Object.entries(surface).map(([entry, names]) => `${entry}: ${names.sort().join(", ")}`.trim());
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("surface.txt");
});

test.each(Object.entries(surface))("the docs name all that spanwright/%s exports", (_, names) => {
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(docs))).toEqual([]);
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { succeed } from "../support/cli.js";
import { fences } from "../support/fences.js";
import { installInto, pack } from "../support/installed.js";
import { root, scratch } from "../support/paths.js";
import { writeFiles } from "../support/registry.js";

/** Writes a page's files and runs its commands. Each line of a `text` block must be in the output before it. */
async function play(page, cwd) {
  let output = "";
  for (const { language, file, norun, text } of fences(readFileSync(join(root, page), "utf8"))) {
    if (file) writeFiles({ [file]: text }, cwd);
    else if (language === "text") for (const line of text.trim().split("\n")) expect(output).toContain(line);
    else if (!norun || text.startsWith("npm install")) output = await succeed("bash", ["-ec", text], { cwd });
  }
}

it("plays the tutorial in a fresh repository, with the installed package and the changesets CLI", async () => {
  const cwd = scratch();
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const spans = (file) =>
    read(file)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  await succeed("git", ["init", "--initial-branch=main"], { cwd });
  await installInto(cwd, [await pack(scratch())]);

  await play("docs/tutorial.md", cwd);

  const chats = spans("v1.jsonl").filter(({ name }) => name.startsWith("chat"));
  expect(
    chats.map(({ attributes }) => [attributes["gen_ai.conversation.id"], attributes["acme.tenant.id"]]).sort(),
  ).toEqual([
    ["A17", "north"],
    ["B42", "south"],
  ]);
  expect(JSON.parse(read("package.json")).version).toBe("2.0.0");
  expect(read("manifest.yaml")).toContain("https://acme.example/schemas/2.0.0");
  expect(spans("v2.jsonl").find(({ name }) => name === "refund A17").attributes).toMatchObject({
    "acme.order.number": "A17",
    "acme.refund.outcome": "approved",
  });
  expect(spans("back.jsonl")).toEqual(spans("v1.jsonl"));
  const guide = readdirSync(join(cwd, "generated"), { recursive: true }).find((file) =>
    /acme.*2\.0\.0.*\.md$/.test(file),
  );
  expect(read(join("generated", guide))).toMatch(/acme\.order\.id.*acme\.order\.number/);
});

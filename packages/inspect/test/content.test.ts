import { appendFileSync, chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { computeStats, loadTree, treeAsJson, treeAsText, writeView } from "#inspect";
import { spanwright } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { call, mirrorFile, node } from "../../../test/support/span-files.js";

/** All that `tree` and `view` put out. */
async function shown(input, options = {}) {
  const page = join(scratch(), "run.html");
  await writeView([input], page, { ...options, forbidContent: true });
  const run = await loadTree([input], options);
  return [...treeAsText(run), ...treeAsJson(run), readFileSync(page, "utf8")].join("");
}

const at = "2027-01-02T12:00:00.001Z";
const failed = { status: "ERROR", status_message: "SECRET" };

test.each([
  ["a status message that an undeclared key repeats", { "acme.error": "SECRET" }, failed],
  ["a message as the error's type", { "error.type": "Error: SECRET" }, { status: "ERROR" }],
  ["a structure as the agent's name", { "gen_ai.agent.name": { prompt: "SECRET" } }, {}],
  ["a structure as the model's name", { "gen_ai.request.model": { prompt: "SECRET" } }, {}],
  ["content on the resource", {}, { resource: { "gen_ai.system_instructions": "SECRET" } }],
  ["an undeclared key on an event", {}, { events: [{ name: "step", at, attributes: { name: "SECRET" } }] }],
  ["an event named by a message", {}, { events: [{ name: "Asked:\nSECRET", at, attributes: {} }] }],
])("%s is shown only with content", async (_, attributes, fields) => {
  const input = mirrorFile(call(1, 1, [], attributes, fields));
  expect(await shown(input)).not.toContain("SECRET");
  expect(await shown(input, { content: true })).toContain("SECRET");
});

test("a link does not give away the content in its target's name", async () => {
  const target = node("resources/read file:///SECRET", { "mcp.resource.uri": "file:///SECRET" });
  const link = { trace_id: "1".padStart(32, "0"), span_id: "1".padStart(16, "0"), attributes: {} };
  const input = mirrorFile(target, call(1, 1, [], {}, { links: [link] }));
  const text = await shown(input, { where: ["name=chat small"] });
  expect(text).toContain("link: resources/read (");
  expect(text).not.toContain("SECRET");
});

test("a broken line gives away neither its text nor its folder", async () => {
  const input = mirrorFile(call(1, 1));
  appendFileSync(input, 'SECRET is no JSON\n{"attributes": SECRET}\n{"attributes": {"input.value": "SECRET');
  const text = await shown(input);
  expect(text).toContain("spans.jsonl:4");
  expect(text).not.toContain("SECRET");
  expect(text).not.toContain(dirname(input));
});

test("keep_text in the config reaches the page and the gate", async () => {
  const cwd = scratch();
  const input = mirrorFile(call(1, 1, [], { "acme.plan": "Gold plan" }));
  expect((await spanwright(["validate", input, "--forbid-content"], { cwd })).status).toBe(1);
  writeFileSync(join(cwd, "spanwright.config.yaml"), "keep_text: [acme.*]\n");
  expect((await spanwright(["validate", input, "--forbid-content"], { cwd })).status).toBe(0);
  await spanwright(["view", input, "-o", "run.html"], { cwd });
  expect(readFileSync(join(cwd, "run.html"), "utf8")).toContain("Gold plan");
});

test("the page is no more readable than its input", async () => {
  const [input, page] = [mirrorFile(call(1, 1)), join(scratch(), "run.html")];
  chmodSync(input, 0o600);
  await writeView([input], page, { content: true });
  expect(statSync(page).mode & 0o777).toBe(0o600);
});

test("every function refuses a misspelt option", async () => {
  const [inputs, options] = [[mirrorFile(call(1, 1))], { error: true }];
  const refusal = 'There is no option "error". Did you mean "errors"?';
  await expect(computeStats(inputs, options)).rejects.toThrow(refusal);
  await expect(loadTree(inputs, options)).rejects.toThrow(refusal);
  await expect(writeView(inputs, join(scratch(), "run.html"), options)).rejects.toThrow(refusal);
});

test("a filter's value is on the page only if the page may show it", async () => {
  const input = mirrorFile(call(1, 1, [], { "acme.note": "SECRET words" }));
  const text = await shown(input, { where: ["acme.note=SECRET words", "model=small"] });
  expect(text).toContain('"--where acme.note=…","--where model=small"');
  expect(text).not.toContain("SECRET");
});

import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { spanwright, succeed } from "../../../test/support/cli.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { compareConventions } from "../src/index.js";

const registry = ({ a = {}, use = {}, s = {}, key = "acme.a", more = [], ...files } = {}) => ({
  "manifest.yaml": manifest(),
  "a.yaml": {
    attributes: [attribute(key, { brief: "The key.", ...a }), ...more],
    spans: [span("acme.s", { attributes: use ? [{ ref: key, ...use }] : [], ...s })],
  },
  ...files,
});
const load = (options) => loadRegistry(writeFiles(registry(options)));
const compare = async (older, newer) => compareConventions(await load(older), await load(newer));
const level = (requirement_level) => ({ use: { requirement_level } });
const unreleased = (...changes) => ({ "versions.yaml": { unreleased: changes } });
const schema = (description) => ({ a: { json_schema: { type: "string", description } } });

it.each([
  ["a brief", {}, { a: { brief: "Other." } }, "wording wording patch"],
  ["a use's brief", {}, { use: { brief: "Other." } }, "wording wording patch"],
  ["a condition's prose", level({ recommended: "A." }), level({ recommended: "B." }), "wording wording patch"],
  ["a schema's description", schema("A."), schema("B."), "wording wording patch"],
  [
    "the order of values",
    { a: { type: enumOf("x", "y") } },
    { a: { type: enumOf("y", "x") } },
    "wording wording patch",
  ],
  ["a new attribute", {}, { more: [attribute("acme.b")] }, "additive additive minor"],
  ["a new value", { a: { type: enumOf("x") } }, { a: { type: enumOf("x", "y") } }, "additive additive minor"],
  ["a new optional use", { use: null }, {}, "additive additive minor"],
  ["a deprecation", {}, { a: { deprecated: { reason: "obsoleted" } } }, "additive additive minor"],
  ["a deprecated use", {}, { use: { deprecated: "Unused." } }, "additive additive minor"],
  ["another legal kind", {}, { s: { other_kinds: "client" } }, "additive additive minor"],
  ["a new requirement", {}, level("required"), "breaking additive major"],
  ["a dropped requirement", level("required"), {}, "additive breaking major"],
  ["a dropped use", {}, { use: null }, "breaking breaking major"],
  ["a type", {}, { a: { type: "int" } }, "breaking breaking major"],
  ["a kind", {}, { s: { kind: "client" } }, "breaking breaking major"],
  ["a name", { s: { name: "a" } }, { s: { name: "b" } }, "breaking breaking major"],
  ["a field", {}, { a: { field: "other" } }, "breaking wording major"],
  ["a content mark", {}, { a: { content: true } }, "additive breaking major"],
  ["a required link", {}, { s: { links: [{ name: "l", requirement_level: "required" }] } }, "breaking additive major"],
  ["leaving stable", {}, { a: { stability: "beta" } }, "breaking breaking major"],
  [
    "a type in development",
    { a: { stability: "development" } },
    { a: { stability: "development", type: "int" } },
    "breaking breaking minor",
  ],
])("classes %s for those who emit and query", async (_, older, newer, expected) => {
  const { changes } = await compare(older, newer);
  expect(changes.map(({ emit, query, bump }) => `${emit} ${query} ${bump}`)).toEqual([expected]);
});

it("counts a stable attribute that an amendment requires as a major change", async () => {
  const base = { "manifest.yaml": manifest("acme", [{ name: "gen-ai" }]) };
  const amended = {
    ...base,
    "b.yaml": { amendments: [{ ref: "gen_ai.client.inference", attributes: [required("acme.a")] }] },
  };
  expect(await compare(base, amended)).toMatchObject({ bump: "major", changes: [{ emit: "breaking" }] });
});

describe("removals and renames", () => {
  const rename = { rename: "attributes", from: "acme.a", to: "acme.b" };

  it("lets a stable entry go only after a deprecation", async () => {
    const withB = (more) => ({ more: [attribute("acme.b", more)] });
    expect((await compare(withB({}), {})).violations).toEqual([expect.stringContaining("acme.b")]);
    expect(await compare(withB({ deprecated: "Unused." }), {})).toMatchObject({ bump: "major", violations: [] });
    expect(await compare(withB({ stability: "development" }), {})).toMatchObject({ bump: "minor", violations: [] });
  });

  it("points out a likely rename, and does not guess it", async () => {
    const { changes, likelyRenames } = await compare({}, { key: "acme.b" });
    expect(changes.map(({ change }) => change.op)).toEqual(["add", "level", "level", "remove"]);
    expect(likelyRenames).toEqual([{ op: "rename", section: "attributes", from: "acme.a", to: "acme.b" }]);
  });

  it("takes a declared rename, once", async () => {
    const renamed = { key: "acme.b", ...unreleased(rename) };
    expect(await compare({}, renamed)).toMatchObject({ bump: "major", violations: [], likelyRenames: [] });
    expect((await compare(renamed, renamed)).changes).toEqual([]);
  });

  it("takes a deprecation as a rename, which breaks nobody while the old name stays", async () => {
    const a = { deprecated: { reason: "renamed", renamed_to: "acme.b" } };
    const { bump, changes } = await compare(
      {},
      { a, more: [attribute("acme.b")], s: { attributes: [{ ref: "acme.a" }, { ref: "acme.b" }] } },
    );
    expect(bump).toBe("minor");
    expect(changes.map(({ change }) => change)).toContainEqual({
      op: "rename",
      section: "attributes",
      from: "acme.a",
      to: "acme.b",
    });
  });
});

it("compares git refs, with a dependency that git does not hold", async () => {
  const cwd = writeFiles({ ".gitignore": "vendor\n", "vendor/manifest.yaml": manifest("base") });
  const git = (...args) =>
    succeed("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });
  const save = async (options) => {
    writeFiles(
      registry({ ...options, "manifest.yaml": manifest("acme", [{ registry_path: "../vendor" }]) }),
      join(cwd, "conv"),
    );
    await git("add", "--all");
    await git("commit", "--message", "Save");
  };
  await git("init");
  await save({});
  await save(level("required"));
  const diff = (...args) => spanwright(["diff", ...args], { cwd });

  expect(await diff("HEAD", "--registry", "conv")).toMatchObject({ status: 0, stdout: "No changes.\n" });
  expect(await diff("HEAD~1", "conv")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("from recommended to required"),
  });
  expect(JSON.parse((await diff("HEAD:conv", "HEAD~1:conv", "--format", "json")).stdout).changes).toMatchObject([
    { query: "breaking" },
  ]);
  expect(await diff("nowhere", "conv")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("neither a folder nor a git ref"),
  });
  expect(await git("status", "--porcelain")).toBe("");
});

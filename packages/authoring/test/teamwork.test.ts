import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { generate } from "#generator";
import { parseSelection } from "#model";
import { loadRegistry } from "#registry";
import { root, scratch } from "../../../test/support/paths.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { checkChangesets, compareConventions, loadFolderOrRef, release, writeChangeset } from "../src/index.js";
import { changesetsConfig } from "../src/init/files.js";

const CHANGESETS = createRequire(import.meta.url).resolve("@changesets/cli/bin.js");

const at = (version) => ({ "package.json": JSON.stringify({ name: "acme-conventions", version }) });
const keys = (types) => ({ attributes: Object.entries(types).map(([key, type]) => attribute(key, { type })) });
const messagesOf = ({ comparison }) => comparison.changes.map(({ message }) => message);

function gitIn(cwd) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd, encoding: "utf8" });
  git("init", "-q", "-b", "main");
  return { git, commit: () => git("add", "-A") + git("commit", "-qm", "Change") };
}

async function released(files) {
  const config = { ".changeset/config.json": changesetsConfig("main") };
  const folder = writeFiles({ "manifest.yaml": manifest(), ...config, ...at("1.0.0"), ...files });
  expect(await release(folder)).toMatchObject({ passed: true });
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const write = (more) => writeFiles(more, folder);
  return { folder, read, write, append: (name, text) => write({ [name]: read(name) + text }) };
}

describe("changesets", { timeout: 30_000 }, () => {
  it("fail the gate until they tell every change, and reach the changelog whole", async () => {
    const { folder, read, write } = await released({ "a.yaml": keys({ "acme.a": "string", "acme.b": "string" }) });
    await writeChangeset(write({ "a.yaml": keys({ "acme.a": "int", "acme.b": "string" }) }));
    const outcome = await checkChangesets(write({ "a.yaml": keys({ "acme.a": "int", "acme.b": "int" }) }));
    expect(outcome).toMatchObject({ passed: false, message: expect.stringContaining("leave out 1 change, to acme.b") });
    await writeChangeset(folder);
    expect(await checkChangesets(folder)).toMatchObject({ passed: true });

    write({ "a.yaml": keys({ "acme.a": "double", "acme.b": "int" }) });
    expect((await checkChangesets(folder)).message).toContain("no longer so");
    await writeChangeset(folder);
    execFileSync(process.execPath, [CHANGESETS, "version"], { cwd: folder, stdio: "pipe" });
    expect(
      read("CHANGELOG.md")
        .match(/`acme\.\w`.* to `\w+`|spanwright/g)
        .sort(),
    ).toEqual([
      "`acme.a` changes its `type` from `string` to `double`",
      "`acme.b` changes its `type` from `string` to `int`",
    ]);
  });

  it("count when written by hand only for the changes that they name", async () => {
    const { write } = await released({ "a.yaml": keys({ "acme.a": "string" }) });
    write({ "a.yaml": keys({ "acme.a": "int" }) });
    const passes = async (text) =>
      (await checkChangesets(write({ ".changeset/mine.md": `---\n"acme-conventions": major\n---\n${text}` }))).passed;
    expect([await passes("Fixes."), await passes("acme.a.b is new."), await passes("Count acme.a.")]).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("merge from two branches, and pass together", async () => {
    const { folder, write } = await released({ "a.yaml": keys({ "acme.a": "string" }) });
    const { git, commit } = gitIn(folder);
    await writeChangeset(write({ "w.yaml": keys({ "acme.w": "string" }) }));
    commit();
    for (const name of ["x", "y"]) {
      git("checkout", "-qb", name, "main");
      await writeChangeset(write({ [`${name}.yaml`]: keys({ [`acme.${name}`]: "string" }) }));
      commit();
    }
    git("merge", "-qm", "Merge", "x");
    expect(await checkChangesets(folder)).toMatchObject({ passed: true });
    expect((await writeChangeset(folder)).message).toBe("The changesets tell every change.");
  });

  it("tell a changed builder, link, value or match in a sentence", async () => {
    const file = (value, more) => ({
      attributes: [attribute("acme.a", { type: enumOf("in", "out") })],
      spans: [
        span("acme.s", {
          attributes: [{ ref: "acme.a" }],
          builders: [{ name: value, fixed: { "acme.a": value } }],
          ...more,
        }),
      ],
    });
    const { write } = await released({ "a.yaml": file("in") });
    const more = { links: [{ name: "cause" }], match: { present: "acme.a" }, other_kinds: "client" };
    expect(messagesOf(await checkChangesets(write({ "a.yaml": file("out", more) }))).sort()).toEqual([
      "The span type `acme.s` changes its `kinds` from `internal` to `internal`, `client`.",
      "The span type `acme.s` gains the recommended link `cause` to any span.",
      "The span type `acme.s` is now recognised where `acme.a` is set.",
      "The span type `acme.s` loses the builder `in` (which writes `acme.a` as `in`), and gains the builder `out` (which writes `acme.a` as `out`).",
    ]);
  });
});

describe("a dependency's change", () => {
  const uses = (key) => ({ spans: [span("acme.ship", { name: "ship", attributes: [required(key)] })] });
  const base = (key, more = {}) => ({
    attributes: [attribute(key, { brief: "Id.", ...more }), attribute("base.idle")],
  });
  const onBase = (files) =>
    released({
      "manifest.yaml": manifest("acme", [{ name: "gen-ai" }, { registry_path: ".base" }]),
      ".base/manifest.yaml": manifest("base"),
      ".base/a.yaml": base("base.id"),
      ".gitignore": ".base\n",
      "a.yaml": uses("base.id"),
      ...files,
    });
  const changes = [{ rename: "attributes", from: "base.id", to: "base.number" }];
  const renamed = {
    "a.yaml": uses("base.number"),
    ".base/a.yaml": base("base.number"),
    ".base/versions.yaml": { versions: [{ version: "1.0.0" }, { version: "2.0.0", changes }] },
  };
  const RENAME = "The attribute `base.id` becomes `base.number`.";

  it("is mine when it renames a key of my span, and stays in the dependency's history", async () => {
    const { folder, read, write } = await onBase();
    gitIn(folder).commit();
    const outcome = await checkChangesets(write(renamed));
    expect(outcome).toMatchObject({ passed: false, comparison: { bump: "major", violations: [] } });
    expect(messagesOf(outcome)).toContain(RENAME);
    const comparison = compareConventions(await loadFolderOrRef("HEAD", folder), await loadRegistry(folder));
    expect(messagesOf({ comparison })).toContain(RENAME);
    expect(await release(write(at("1.1.0")))).toMatchObject({ passed: false });
    expect(await release(write(at("2.0.0")))).toMatchObject({ passed: true });
    expect(read("versions.yaml")).not.toContain("rename");
    expect(await checkChangesets(folder)).toMatchObject({ passed: true, comparison: { changes: [] } });
  });

  it("is mine without a history too, but not if it is wording or passes my signals by", async () => {
    const { write } = await onBase();
    const bumpAfter = async (file) => (await checkChangesets(write({ ".base/a.yaml": file }))).comparison.bump;
    expect(await bumpAfter(base("base.id", { type: "int" }))).toBe("major");
    expect(await bumpAfter(base("base.id", { brief: "Other." }))).toBe("none");
    expect(await bumpAfter({ attributes: [attribute("base.id"), attribute("base.new")] })).toBe("none");
  });

  it("is mine when it tightens the span type that I refine", async () => {
    const refined = (use) => ({ ...base("base.id"), spans: [span("base.call", { name: "call", attributes: [use] })] });
    const { write } = await onBase({
      ".base/a.yaml": refined({ ref: "base.id" }),
      "a.yaml": { span_refinements: [{ id: "acme.call", ref: "base.call" }] },
    });
    expect(messagesOf(await checkChangesets(write({ ".base/a.yaml": refined(required("base.id")) })))).toEqual([
      "`base.id` goes from recommended to required on `acme.call`.",
    ]);
  });

  it("is never a built-in registry's, of which the lock keeps nothing", async () => {
    const { read } = await onBase({
      "a.yaml": {
        span_refinements: [{ id: "acme.chat", ref: "gen_ai.client.inference", attributes: [{ ref: "base.id" }] }],
        amendments: [{ ref: "gen_ai.execute_tool", attributes: [{ ref: "base.idle" }] }],
      },
    });
    const { reach } = JSON.parse(read("registry.lock.json"));
    expect(reach.attributes.map(({ id }) => id)).toEqual(["base.id", "base.idle"]);
    const texts = JSON.stringify(reach.spans.map(({ id, refines, builders, ...inherited }) => inherited));
    expect(texts).not.toContain("gen_ai.");
  });

  it("keeps its pin through a release", async () => {
    vi.stubEnv("XDG_CACHE_HOME", scratch());
    onTestFinished(() => void vi.unstubAllEnvs());
    const remote = writeFiles({ "manifest.yaml": manifest("base"), "a.yaml": base("base.id") });
    const { git, commit } = gitIn(remote);
    commit();
    const registry_path = `${pathToFileURL(remote)}@main`;
    const { folder, read } = await released({ "manifest.yaml": manifest("acme", [{ registry_path }]) });
    expect(JSON.parse(read("registry.lock.json")).pins).toEqual({ [registry_path]: git("rev-parse", "HEAD").trim() });
    expect(await checkChangesets(folder)).toMatchObject({ passed: true });
  });
});

describe("later releases", () => {
  async function twoReleases() {
    const registry = await released({ "a.yaml": keys({ "acme.a": "string" }) });
    await release(registry.write({ "a.yaml": keys({ "acme.a": "int" }), ...at("2.0.0") }));
    return registry;
  }

  it("read a hotfix as the version that it mends, and let it be listed", async () => {
    const { folder, read, write } = await twoReleases();
    const readAs = async (text) => parseSelection(await loadRegistry(folder), text).versions.acme;
    expect(await readAs("acme@1.0.1")).toBe("1.0.0");
    await expect(readAs("acme@1.1.0")).rejects.toThrow("Unknown convention version");
    write({ "versions.yaml": read("versions.yaml").replace("  - version: 2", "  - version: 1.0.1\n$&") });
    expect(await readAs("acme@1.0.2")).toBe("1.0.1");
    expect(await checkChangesets(folder)).toMatchObject({ passed: true, comparison: { changes: [] } });
    expect(await release(write({ "b.yaml": keys({ "acme.b": "int" }), ...at("2.1.0") }))).toMatchObject({
      passed: true,
    });
    expect(read("versions.yaml").match(/(?<=version: ).*/g)).toEqual(["1.0.0", "1.0.1", "2.0.0", "2.1.0"]);
  });

  it("keep each earlier schema file", async () => {
    const out = scratch();
    await generate(await loadRegistry((await twoReleases()).folder), { out, targets: ["otel-schema"] });
    expect(readdirSync(join(out, "otel-schema"))).toEqual(["acme-1.0.0.yaml", "acme-2.0.0.yaml"]);
    expect(readFileSync(join(out, "otel-schema/acme-1.0.0.yaml"), "utf8")).not.toContain("2.0.0");
  });

  it("refuse two new names for one span type, and take the split as refinements", async () => {
    const file = { ...keys({ "acme.way": "string" }) };
    const attributes = [required("acme.way")];
    const payment = { ...file, spans: [span("acme.payment", { name: "payment", attributes })] };
    const { folder, read, write, append } = await released({ "a.yaml": payment });
    const history = read("versions.yaml");
    const ways = ["charge", "payout"];
    write({ "a.yaml": { ...file, spans: ways.map((name) => span(`acme.${name}`, { name, attributes })) } });
    append(
      "versions.yaml",
      `unreleased: [${ways.map((to) => `{ rename: spans, from: acme.payment, to: acme.${to} }`)}]`,
    );
    await expect(loadRegistry(folder)).rejects.toThrow("cannot become both");

    const refine = (way) => ({ id: `acme.${way}`, ref: "acme.payment", match: { attributes: { "acme.way": way } } });
    write({ "a.yaml": { ...payment, span_refinements: ways.map(refine) }, "versions.yaml": history });
    expect(await release(write(at("1.1.0")))).toMatchObject({ passed: true });
  });

  it("follow those that the first Spanwright wrote", async () => {
    const folder = scratch();
    cpSync(join(root, "test/stored/format-1/acme"), folder, { recursive: true });
    const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    await writeChangeset(writeFiles({ "more.yaml": keys({ "acme.more": "int" }) }, folder));
    expect(await checkChangesets(folder)).toMatchObject({ passed: true, comparison: { bump: "minor" } });
    writeFiles({ "package.json": JSON.stringify({ name, version: "2.1.0" }) }, folder);
    expect(await release(folder)).toMatchObject({ passed: true, message: "Released acme@2.1.0." });
  });
});

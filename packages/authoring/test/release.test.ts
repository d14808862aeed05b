import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { modelAt } from "#model";
import { diffModels, isWording, loadRegistry } from "#registry";
import { spanwright } from "../../../test/support/cli.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { definitions } from "../../registry/test/arbitrary.js";
import { checkChangesets, release, writeChangeset } from "../src/index.js";
import { changesetsConfig } from "../src/init/files.js";

const CHANGESETS = createRequire(import.meta.url).resolve("@changesets/cli/bin.js");

const file = (key = "acme.a", more = {}) => ({
  attributes: [attribute(key, { brief: "The key.", ...more })],
  spans: [span("acme.s", { attributes: [required(key)] })],
});
const at = (version, name = "acme-conventions") => ({ "package.json": JSON.stringify({ name, version }) });
const changeset = (bump, name = "acme-conventions") => ({
  ".changeset/one.md": `\uFEFF---\r\n"${name}": ${bump}\r\n---\r\n\r\nacme.a is a number.\r\n`,
});
const changesetsIn = (folder) =>
  readdirSync(join(folder, ".changeset"))
    .map((name) => readFileSync(join(folder, ".changeset", name), "utf8"))
    .join("");
const versionsOf = async (folder) => (await loadRegistry(folder)).registries.at(-1).versions;
const firstModel = async (folder) => modelAt(await loadRegistry(folder), { versions: { acme: "1.0.0" } });

async function released(files = {}) {
  const folder = writeFiles({ "manifest.yaml": manifest(), "a.yaml": file(), ...at("1.0.0"), ...files });
  expect(await release(folder)).toMatchObject({ passed: true });
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const write = (more) => writeFiles(more, folder);
  return { folder, read, write, edit: (name, from, to) => write({ [name]: read(name).replace(from, to) }) };
}

describe("changesets", () => {
  it.each([
    ["0.0.0", "major"],
    ["1.0.0", "none"],
    ["3.2.0", "minor"],
  ])("takes a first release from %s to the manifest's version, if that lies ahead", async (version, bump) => {
    const folder = writeFiles({ "manifest.yaml": manifest(), "a.yaml": file(), ...at(version) });
    expect(await checkChangesets(folder)).toMatchObject({ passed: false });
    expect((await writeChangeset(folder)).message).toContain(`(${bump})`);
    expect(await checkChangesets(folder)).toMatchObject({ passed: true });
  });

  it("fails while they are missing, too small or for another package", async () => {
    const { folder, write } = await released();
    const passes = async (files) => (await checkChangesets(write(files))).passed;
    expect(await passes({})).toBe(true);
    expect(await passes({ "a.yaml": file("acme.a", { type: "int" }) })).toBe(false);
    expect(await passes(changeset("minor"))).toBe(false);
    expect(await passes(changeset("major", "other"))).toBe(false);
    expect(await passes(changeset("major"))).toBe(true);
    write(changeset("huge"));
    await expect(checkChangesets(folder)).rejects.toThrow("one.md must start");
  });

  it("writes old and new names, and takes its changeset back when the change is undone", async () => {
    const { folder, read, write } = await released();
    const history = read("versions.yaml");
    write({ "a.yaml": file("acme.b") });
    expect(await writeChangeset(folder)).toMatchObject({ passed: false });
    write({ "versions.yaml": `${history}unreleased: [{ rename: attributes, from: acme.a, to: acme.b }]\n` });
    await writeChangeset(folder);
    expect(changesetsIn(folder)).toMatch(/^---\n"acme-conventions": major\n.*`acme\.a` becomes `acme\.b`/s);
    await writeChangeset(write({ "a.yaml": file(), "versions.yaml": history }));
    expect(changesetsIn(folder)).toBe("");
  });
});

describe("release", () => {
  it("records versions from which each released model can be had again", async () => {
    const developing = definitions.map((value) => JSON.parse(JSON.stringify(value).replaceAll('"stable"', '"beta"')));
    const property = fc.asyncProperty(fc.tuple(developing, developing, developing), async (files) => {
      const folder = writeFiles({ "manifest.yaml": manifest() });
      const models = [];
      for (const [index, definitions] of files.entries()) {
        writeFiles({ "a.yaml": definitions, ...at(`${index + 1}.0.0`) }, folder);
        expect(await release(folder)).toMatchObject({ passed: true });
        models.push((await loadRegistry(folder)).model);
      }
      const conventions = await loadRegistry(folder);
      for (const [index, model] of models.entries()) {
        const derived = modelAt(conventions, { versions: { acme: `${index + 1}.0.0` } });
        expect(diffModels(model, derived).filter((change) => !isWording(change))).toEqual([]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("has an unreleased version only while something but wording has changed", async () => {
    const { folder, write } = await released();
    write({
      "a.yaml": { attributes: file().attributes },
      "moved/b.yaml": { spans: [{ ...file().spans[0], brief: "Other." }] },
    });
    expect(await versionsOf(folder)).toHaveLength(1);
    write({ "c.yaml": { attributes: [attribute("acme.c")] } });
    expect(await versionsOf(folder)).toMatchObject([
      { version: "1.0.0", writable: true },
      { version: "1.0.0+unreleased", unreleased: true, changes: [{ op: "add", ids: ["acme.c"] }] },
    ]);
    await release(write(at("1.1.0")));
    expect((await versionsOf(folder)).at(-1)).toEqual({
      version: "1.1.0",
      schemaUrl: "https://acme.example/schemas/1.1.0",
      changes: [{ op: "add", section: "attributes", ids: ["acme.c"] }],
    });
  });

  it("merges an enum value into one that was there already", async () => {
    const { folder, write, edit } = await released({ "a.yaml": file("acme.a", { type: enumOf("ok", "fine") }) });
    edit("versions.yaml", /$/, "unreleased: [{ map_values: acme.a, values: { ok: fine } }]");
    expect(await release(write({ "a.yaml": file("acme.a", { type: enumOf("fine") }), ...at("2.0.0") }))).toMatchObject({
      passed: true,
    });
    expect((await versionsOf(folder)).at(-1).changes).toEqual([
      {
        op: "map_values",
        key: "acme.a",
        values: [
          ["fine", "fine"],
          ["ok", "fine"],
        ],
      },
    ]);
  });

  it("takes a value map under either name of a renamed attribute, before or after the rename", async () => {
    const rename = "{ rename: attributes, from: acme.a, to: acme.b }";
    for (const key of ["acme.a", "acme.b"]) {
      const map = `{ map_values: ${key}, values: { ok: fine } }`;
      for (const declared of [`${rename}, ${map}`, `${map}, ${rename}`]) {
        const { folder, write, edit } = await released({ "a.yaml": file("acme.a", { type: enumOf("ok") }) });
        edit("versions.yaml", /$/, `unreleased: [${declared}]`);
        await release(write({ "a.yaml": file("acme.b", { type: enumOf("fine") }), ...at("2.0.0") }));
        expect((await firstModel(folder)).attributes).toMatchObject([{ id: "acme.a", members: [{ value: "ok" }] }]);
      }
    }
  });

  it("records a mapped value that stays, deprecated, only once", async () => {
    const { folder, read, write, edit } = await released({ "a.yaml": file("acme.a", { type: enumOf("ok") }) });
    const members = [{ id: "ok", deprecated: "Write fine." }, { id: "fine" }];
    edit("versions.yaml", /$/, "unreleased: [{ map_values: acme.a, values: { ok: fine } }]");
    await release(write({ "a.yaml": file("acme.a", { type: { members } }), ...at("2.0.0") }));
    const { from, to } = (await versionsOf(folder)).at(-1).changes.find(({ op }) => op === "edit");
    expect([from.length, to.length]).toEqual([1, 1]);
    expect(read("versions.yaml")).toContain("map_values");
  });

  it("completes a version that was listed by hand ahead of its release", async () => {
    const { folder, write, edit } = await released();
    const before = (await loadRegistry(folder)).model;
    edit("versions.yaml", /$/, "  - { version: 2.0.0, changes: [{ rename: attributes, from: acme.a, to: acme.b }] }\n");
    write({
      "a.yaml": {
        attributes: [attribute("acme.b", { brief: "The key." }), attribute("acme.c")],
        spans: [span("acme.s", { attributes: [required("acme.b"), required("acme.c")] })],
      },
    });
    expect(await firstModel(folder)).toEqual(before);
    expect(await release(write(at("3.0.0")))).toMatchObject({ passed: false });
    expect(await release(write(at("2.0.0")))).toMatchObject({ passed: true });
    expect(await firstModel(folder)).toEqual(before);
  });

  it("does not pass a version that was added to the history without a release", async () => {
    const { folder, edit } = await released();
    edit("versions.yaml", /$/, "  - version: 1.0.1\n");
    expect(await checkChangesets(folder)).toMatchObject({ passed: false });
    expect((await writeChangeset(folder)).message).toContain("(patch)");
  });

  it("moves to the manifest's new schema URL, even for a change of wording", async () => {
    const { folder, write, edit } = await released();
    edit("manifest.yaml", "acme.example", "acme.test");
    await release(write({ "a.yaml": file("acme.a", { brief: "Other." }), ...at("1.0.1") }));
    expect((await versionsOf(folder)).map(({ schemaUrl }) => schemaUrl)).toEqual([
      "https://acme.example/schemas/1.0.0",
      "https://acme.test/schemas/1.0.1",
    ]);
  });

  it("goes through prereleases with the real changesets", async () => {
    const { folder, write } = await released({ ".changeset/config.json": changesetsConfig("main") });
    const changesets = (...args) =>
      execFileSync(process.execPath, [CHANGESETS, ...args], { cwd: folder, stdio: "pipe" });
    const ship = async (files) => {
      await writeChangeset(write(files));
      expect(await checkChangesets(folder)).toMatchObject({ passed: true });
      changesets("version");
      return (await release(folder)).message;
    };
    changesets("pre", "enter", "rc");
    expect(await ship({ "b.yaml": { attributes: [attribute("acme.b")] } })).toBe("Released acme@1.1.0-rc.0.");
    expect(await ship({ "a.yaml": file("acme.a", { type: "int" }) })).toBe("Released acme@2.0.0-rc.1.");
    changesets("pre", "exit");
    expect(await ship({})).toBe("Released acme@2.0.0.");
  }, 60_000);

  it("refuses a breaking change in a run of minor prereleases", async () => {
    const { write } = await released(at("1.1.0-rc.0"));
    write({ "a.yaml": file("acme.a", { type: "int" }) });
    expect(await release(write(at("1.1.0-rc.1")))).toMatchObject({ passed: false });
    expect(await release(write(at("2.0.0-rc.1")))).toMatchObject({ passed: true });
  });

  it("refuses a rename onto a released attribute", async () => {
    const { folder, write, edit } = await released({ "b.yaml": { attributes: [attribute("acme.b")] } });
    write({ "b.yaml": "" });
    edit("versions.yaml", /$/, "unreleased: [{ rename: attributes, from: acme.b, to: acme.a }]");
    await expect(loadRegistry(folder)).rejects.toThrow("not a new name");
  });

  it("refuses a version that is not raised far enough, and changes nothing when run again", async () => {
    const { folder, read, write, edit } = await released();
    edit("manifest.yaml", "name:", "# Ours.\nname:");
    write({ "a.yaml": file("acme.a", { type: "int" }) });
    for (const version of ["1.0.0", "1.1.0", "0.9.0"])
      expect(await release(write(at(version)))).toMatchObject({ passed: false });
    await release(write(at("2.0.0")));
    const state = () => ["manifest.yaml", "versions.yaml", "registry.lock.json"].map(read);
    const first = state();
    expect(await release(folder)).toMatchObject({ passed: true, message: "acme@2.0.0 is released already." });
    expect(state()).toEqual(first);
    expect(first[0]).toMatch(/# Ours\..*schemas\/2\.0\.0/s);
  });

  it("finishes a release that was cut short before its lock", async () => {
    const { folder, read, write } = await released();
    const lock = read("registry.lock.json");
    await release(write({ "a.yaml": file("acme.a", { type: "int" }), ...at("2.0.0") }));
    const finished = [read("versions.yaml"), read("registry.lock.json")];
    write({ "registry.lock.json": lock });
    await release(folder);
    expect([read("versions.yaml"), read("registry.lock.json")]).toEqual(finished);
  });

  it.each([
    ["versions.yaml", "from: string", "from: double", "edited after its release"],
    ["versions.yaml", / {2}- version: 2.*/s, "", "no longer in its place"],
    ["registry.lock.json", '"type": "int"', '"type": "any"', "lock file was edited"],
    ["manifest.yaml", "name: acme", "name: other", 'released as "acme"'],
    ["registry.lock.json", "{", "<<<<<<< HEAD", "not JSON"],
    ["versions.yaml", /$/, "unreleased: [{ rename: attributes, from: acme.z, to: acme.a }]", "in the last release"],
  ])("notices an edit of %s: %s", async (name, from, to, message) => {
    const { folder, write, edit } = await released();
    await release(write({ "a.yaml": file("acme.a", { type: "int" }), ...at("2.0.0") }));
    edit(name, from, to);
    await expect(loadRegistry(folder)).rejects.toThrow(message);
  });

  it("needs a major version to drop a dependency", async () => {
    const { folder, write } = await released({ "manifest.yaml": manifest("acme", [{ name: "ag2" }]) });
    write({ "manifest.yaml": manifest("acme", [{ name: "gen-ai" }]) });
    expect(await checkChangesets(folder)).toMatchObject({ passed: false });
    await writeChangeset(folder);
    expect(changesetsIn(folder)).toMatch(/major.*no longer build on `ag2`/s);
    expect(await release(write(at("1.1.0")))).toMatchObject({ passed: false });
    expect(await release(write(at("2.0.0")))).toMatchObject({ passed: true });
  });

  it("regenerates where and what it is told to", async () => {
    const { folder } = await released();
    await spanwright(["release", "--out", "py", "--target", "python"], { cwd: folder });
    expect(existsSync(join(folder, "py/conventions.py"))).toBe(true);
  });

  it("keeps manual versions apart from the package's", async () => {
    const { folder, write } = await released({
      "manifest.yaml": { ...manifest(), versioning: "manual" },
      "versions.yaml": { versions: [{ version: "7" }] },
    });
    write({ "a.yaml": file("acme.a", { type: "int" }) });
    expect(await checkChangesets(folder)).toMatchObject({ passed: false });
    expect(await release(write(at("2.0.0")))).toMatchObject({ passed: true, message: "Released acme@7." });
    expect(await versionsOf(folder)).toMatchObject([{ version: "7" }]);
    expect(await checkChangesets(folder)).toMatchObject({ passed: true });
  });
});

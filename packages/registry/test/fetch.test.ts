import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { create, Header } from "tar";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { parse, stringify } from "yaml";
import { UserError } from "#common";
import { createSpanMatcher } from "#model";
import { scratch } from "../../../test/support/paths.js";
import { attribute, manifest, writeFiles } from "../../../test/support/registry.js";
import { parseAddress } from "../src/fetch/address.js";
import { unpack } from "../src/fetch/archive.js";
import { loadRegistry } from "../src/index.js";

const emptyCache = () => void vi.stubEnv("XDG_CACHE_HOME", scratch());
beforeEach(() => {
  emptyCache();
  return () => void vi.unstubAllEnvs();
});

const base = (key, folder = "model/") => ({
  [`${folder}manifest.yaml`]: stringify(manifest("base")),
  [`${folder}a.yaml`]: stringify({ attributes: [attribute(key)] }),
});
const dependingOn = (registry_path) => writeFiles({ "manifest.yaml": manifest("acme", [{ registry_path }]) });
const keysOf = async (folder, options) => (await loadRegistry(folder, options)).model.attributes.map(({ id }) => id);
const pinsOf = (folder) => JSON.parse(readFileSync(join(folder, "registry.lock.json"), "utf8")).pins;
const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

/** Written by hand, since `tar` itself would mend the names. */
function tarball(entries) {
  const blocks = entries.map((entry) => {
    const block = Buffer.alloc(512);
    new Header({ size: 0, type: "File", ...entry }).encode(block);
    return block;
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** Bad input may be refused, but only with a message for the user. */
async function refusedOrDone(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

function repository() {
  const folder = scratch();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: folder,
      encoding: "utf8",
    }).trim();
  git("init", "-q", "-b", "main");
  const commit = (files) => {
    writeFiles(files, folder);
    git("add", "-A");
    git("commit", "-qm", "Change");
    return git("rev-parse", "HEAD");
  };
  return { folder, url: pathToFileURL(folder).href, git, commit };
}

async function serve(files) {
  const server = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

it.each([
  ["https://host.example/a/b.git@v1.2[model]", "git", "https://host.example/a/b.git", "v1.2", "model"],
  ["https://me@host.example/b@release/1", "git", "https://me@host.example/b", "release/1", ""],
  ["git@host.example:a/b.git[x/y]", "git", "git@host.example:a/b.git", undefined, "x/y"],
  ["../b.git@main", "git", "/r/b.git", "main", ""],
  ["https://host.example/v1.zip[model]", "archive", "https://host.example/v1.zip", undefined, "model"],
  ["b.tar.gz", "archive", "/r/a/b.tar.gz", undefined, ""],
  ["npm:@acme/base[model]", "npm", "@acme/base", undefined, "model"],
  ["node_modules/@acme/base", "folder", "/r/a/node_modules/@acme/base", undefined, ""],
])("reads the address %s", (text, sort, source, ref, folder) => {
  expect(parseAddress(text, "/r/a")).toEqual({ sort, source, ref, folder });
});

describe("a git dependency", () => {
  it("is taken at a tag, a branch or a commit", async () => {
    const { url, git, commit } = repository();
    const first = commit(base("base.a"));
    git("tag", "-am", "First", "v1");
    commit(base("base.b"));
    for (const ref of ["@v1", `@${first}`, `@${first.slice(0, 8)}`])
      expect(await keysOf(dependingOn(`${url}${ref}[model]`))).toEqual(["base.a"]);
    for (const ref of ["@main", ""]) expect(await keysOf(dependingOn(`${url}${ref}[model]`))).toEqual(["base.b"]);
    await expect(keysOf(dependingOn(`${url}@v9[model]`))).rejects.toThrow(
      /manifest.yaml:\d+.*no branch, tag or commit "v9"/,
    );
    await expect(keysOf(dependingOn(`${url}@v1[other]`))).rejects.toThrow('no folder "other"');
  });

  it("takes its URL and ref as text, never as an option or a command", async () => {
    const { url, git, commit } = repository();
    commit(base("base.a"));
    git("tag", "v1;$(true)&");
    expect(await keysOf(dependingOn(`${url}@v1;$(true)&[model]`))).toEqual(["base.a"]);

    const marker = join(scratch(), "ran");
    const option = `--upload-pack=touch ${marker};`;
    for (const path of [`${url}@${option}`, `${url}@$(touch ${marker})`, `${option}.git`, `ext::touch ${marker} .git`])
      await expect(keysOf(dependingOn(path))).rejects.toThrow("Cannot fetch this dependency");
    expect(existsSync(marker)).toBe(false);
  });

  it("does not follow a link out of the repository", async () => {
    const { folder, url, commit } = repository();
    symlinkSync(writeFiles(base("base.outside", "")), join(folder, "model"));
    commit({});
    await expect(keysOf(dependingOn(`${url}[model]`))).rejects.toThrow("There is no folder");
  });

  it("stays at its pin when the branch moves, and loads from the cache when the repository is gone", async () => {
    const { folder, url, commit } = repository();
    const first = commit(base("base.a"));
    const registry = dependingOn(`${url}@main[model]`);
    await keysOf(registry);
    expect(pinsOf(registry)).toEqual({ [`${url}@main[model]`]: first });
    commit(base("base.b"));
    emptyCache();
    expect(await keysOf(registry)).toEqual(["base.a"]);
    rmSync(folder, { recursive: true });
    expect(await keysOf(registry)).toEqual(["base.a"]);
    emptyCache();
    await expect(keysOf(registry)).rejects.toThrow("missing-dependency");
    expect(
      await keysOf(registry, { dependencies: { [`${url}@main[model]`]: writeFiles(base("base.c", "")) } }),
    ).toEqual(["base.c"]);
  });
});

describe("an archive", () => {
  it("is fetched once, without the folder that wraps it, and refused if it has changed", async () => {
    const files = { "/v1.zip": zip(base("base.a", "base-1/model/")) };
    const registry = dependingOn(`${await serve(files)}/v1.zip[model]`);
    expect(await keysOf(registry)).toEqual(["base.a"]);
    files["/v1.zip"] = zip(base("base.b", "base-1/model/"));
    expect(await keysOf(registry)).toEqual(["base.a"]);
    emptyCache();
    await expect(keysOf(registry)).rejects.toThrow("changed since it was pinned");
    writeFiles({ "registry.lock.json": '{ "pins": {} }' }, registry);
    expect(await keysOf(registry)).toEqual(["base.b"]);
  });

  it("may be a tarball on this machine, whose links are left out", async () => {
    const content = writeFiles(base("base.a"));
    symlinkSync(
      join(writeFiles({ "b.yaml": { attributes: [attribute("base.b")] } }), "b.yaml"),
      join(content, "model/b.yaml"),
    );
    const registry = dependingOn("base.tar.gz[model]");
    create({ cwd: content, file: join(registry, "base.tar.gz"), gzip: true, sync: true }, ["model"]);
    expect(await keysOf(registry)).toEqual(["base.a"]);
    expect(Object.values(pinsOf(registry))).toEqual([expect.stringMatching(/^sha256-/)]);
  });

  it.each([
    ["lies outside it", zip({ "../a.yaml": "" })],
    ["not a sound archive", "<html>"],
    ["not a sound archive", zip(base("base.a")).slice(0, 60)],
  ])("is refused if it is faulty: %s", async (message, bytes) => {
    const registry = dependingOn("base.zip");
    writeFileSync(join(registry, "base.zip"), bytes);
    await expect(keysOf(registry)).rejects.toThrow(message);
    expect(readdirSync(join(process.env.XDG_CACHE_HOME, "spanwright/dependencies"))).toEqual([]);
  });

  it("writes nothing outside its folder, whatever its entries are called or link to", async () => {
    const outside = scratch();
    const path = fc
      .array(fc.constantFrom("a", "b", "..", ".", "", "..\\a", outside), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join("/"));
    const link = fc.record({ path, type: fc.constantFrom("SymbolicLink", "Link"), linkpath: fc.constant(outside) });
    const entries = fc.array(fc.oneof(fc.record({ path }), link), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(entries, fc.boolean(), async (entries, isZip) => {
      const bytes = isZip ? zip(Object.fromEntries(entries.map(({ path }) => [path, ""]))) : tarball(entries);
      const cache = writeFiles({ "a/b/content/.keep": "" });
      await refusedOrDone(() => unpack(Buffer.from(bytes), join(cache, "a/b/content")));
      expect(readdirSync(cache, { recursive: true }).filter((name) => !name.includes("content"))).toHaveLength(2);
      expect(readdirSync(outside)).toEqual([]);
    });
    await fc.assert(property, { seed: 18, numRuns: 150 });
  });

  it("names the server's answer", async () => {
    await expect(keysOf(dependingOn(`${await serve({})}/v1.zip`))).rejects.toThrow("answered 404");
  });
});

it("finds an npm package above the registry, whatever it exports", async () => {
  const project = writeFiles({
    "conventions/manifest.yaml": manifest("acme", [{ registry_path: "npm:@acme/base[model]" }]),
    "node_modules/@acme/base/package.json": '{ "name": "@acme/base", "exports": {} }',
    ...base("base.a", "node_modules/@acme/base/model/"),
  });
  expect(await keysOf(join(project, "conventions"))).toEqual(["base.a"]);
  await expect(keysOf(dependingOn("npm:@acme/base"))).rejects.toThrow("@acme/base is not installed");
});

describe("a release by Weaver", () => {
  const wording = { stability: "stable", brief: "Text." };
  const attributes = [{ base: 1, requirement_level: "required" }, { base: 2 }];
  const pay = { type: "pay.call", kind: "client", name: { note: "Any." }, attributes, ...wording };
  const resolved = stringify({
    file_format: "resolved/2.0",
    schema_url: "https://pay.example/schemas/2.0.0",
    attribute_catalog: [
      attribute("pay.id"),
      attribute("pay.id", { brief: "On a call." }),
      attribute("server.address", { provenance: { source: 0 } }),
    ],
    registry: {
      attributes: [0],
      spans: [pay],
      metrics: [{ name: "pay.total", instrument: "counter", unit: "1", ...wording }],
      entities: [{ type: "pay.till", identity: [0], ...wording }],
    },
    refinements: {
      spans: [
        { id: "pay.call", ...pay },
        { id: "pay.card", ...pay },
      ],
    },
    dependencies: ["https://core.example/schemas/1.0.0"],
  });
  const published = (uri) =>
    stringify({
      file_format: "manifest/2.0",
      schema_url: "https://pay.example/schemas/2.0.0",
      resolved_registry_uri: uri,
      dependencies: [{ schema_url: "https://core.example/schemas/1.0.0" }],
    });

  it("loads as a file, in a folder, or from a server", async () => {
    const origin = await serve({ "/v2/manifest.yaml": published("pay.yaml"), "/v2/pay.yaml": resolved });
    const folder = writeFiles({ "manifest.yaml": published(`${origin}/gone/pay.yaml`), "pay.yaml": resolved });
    const alone = writeFiles({ "manifest.yaml": published(`${origin}/v2/pay.yaml`) });
    for (const path of [folder, join(folder, "pay.yaml"), alone, dependingOn(`${origin}/v2/manifest.yaml`)]) {
      const { model, registries } = await loadRegistry(path);
      expect(registries[0].versions).toMatchObject([{ version: "2.0.0" }]);
      expect(model).toMatchObject({
        attributes: [{ id: "pay.id", brief: "About pay.id." }, { id: "server.address" }],
        spans: [
          { id: "pay.call", attributes: [{ key: "pay.id", level: "required", brief: "On a call." }, {}] },
          { id: "pay.card", refines: "pay.call", kinds: ["client"] },
        ],
        metrics: [{ id: "pay.total", instrument: "counter" }],
        entities: [{ id: "pay.till", attributes: [{ key: "pay.id", level: "required" }] }],
      });
    }
  });

  it("is read, or refused with a message, whichever one of its values is damaged", async () => {
    const placesIn = (value) =>
      Object.entries(value).flatMap(([key, item]) => [
        [key],
        ...(typeof item === "object" ? placesIn(item).map((rest) => [key, ...rest]) : []),
      ]);
    const damage = fc.constantFrom(undefined, null, -1, 99, "length", "pay.call", [], [null], {}, true);
    const property = fc.asyncProperty(fc.constantFrom(...placesIn(parse(resolved))), damage, (place, value) => {
      const file = JSON.parse(JSON.stringify(parse(resolved)));
      place.slice(0, -1).reduce((holder, key) => holder[key], file)[place.at(-1)] = value;
      return refusedOrDone(() => loadRegistry(join(writeFiles({ "pay.yaml": file }), "pay.yaml")));
    });
    await fc.assert(property, { seed: 18, numRuns: 100 });
  });

  it("takes no plain span for its refinement of a dependency's type", async () => {
    const keys = ["pay.id", "http.request.method", "url.path"];
    const attributes = keys.map((_, base) => ({ base, requirement_level: "required" }));
    const file = {
      ...parse(resolved),
      attribute_catalog: keys.map((key, index) => attribute(key, index > 0 && { provenance: { source: 0 } })),
      registry: {
        attributes: [0],
        spans: [{ type: "pay.server", kind: "server", attributes: [attributes[0]], ...wording }],
      },
      refinements: { spans: [{ id: "pay.http.server", type: "http.server", kind: "server", attributes, ...wording }] },
    };
    const typeOf = createSpanMatcher((await loadRegistry(join(writeFiles({ "pay.yaml": file }), "pay.yaml"))).model);
    const request = { name: "GET", kind: "SERVER", attributes: { "http.request.method": "GET", "url.path": "/" } };
    expect(typeOf(request)).toBeUndefined();
    expect(typeOf({ ...request, attributes: { "pay.id": "1" } })?.id).toBe("pay.server");
    expect(typeOf({ ...request, attributes: { "pay.id": "1", "url.path": "/" } })?.id).toBe("pay.http.server");
  });

  it("leaves its copies of a dependency's keys to that dependency", async () => {
    const dependencies = [{ registry_path: "vendor/pay.yaml" }, { registry_path: "model" }];
    const files = { "manifest.yaml": manifest("acme", dependencies), "vendor/pay.yaml": resolved };
    const { model } = await loadRegistry(writeFiles({ ...files, ...base("server.address") }));
    expect(model.attributes.map(({ registry }) => registry)).toEqual(["pay.example-schemas", "base"]);
  });
});

import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { lazy } from "#common";
import { createSpanMatcher } from "#model";
import { toMirrorLine } from "#records";
import { loadRegistry } from "#registry";
import { migrateFiles } from "#shims/migrate";
import { validateFiles, validateSpans } from "#validate";
import { chat, http } from "../packages/validate/test/fixtures.js";
import { allRecordings, hasShared, recording, scratch, shared } from "./support/paths.js";
import { recordsIn } from "./support/records.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "./support/registry.js";

const HTTP = recording("http/node-http.otlp.jsonl");
const renamedTo = (key) => ({ deprecated: { reason: "renamed", renamed_to: key } });
const moved = { deprecated: { reason: "uncategorized", note: "Moved." } };
const refs = (...keys) => keys.map((ref) => ({ ref }));

/** Laid out as OpenTelemetry's core is, with the traits that matter here. */
const SMALL_CORE = {
  "model/manifest.yaml": { schema_url: "https://core.example/schemas/1.44.0" },
  "model/all.yaml": {
    attributes: [
      ...["server.address", "url.full", "url.path", "url.scheme", "exception.message"].map((key) => attribute(key)),
      ...["server.port", "http.response.status_code"].map((key) => attribute(key, { type: "int" })),
      ...["db.system.name", "db.operation.name", "db.query.text"].map((key) => attribute(key)),
      attribute("http.request.method", { type: enumOf("GET", "POST") }),
      attribute("http.method", renamedTo("http.request.method")),
      attribute("http.status_code", { type: "int", ...renamedTo("http.response.status_code") }),
      ...["container.label", "db.operation.parameter"].map((key) => attribute(key, { type: "template[string]" })),
      attribute("container.labels", { type: "template[string]", ...renamedTo("container.label") }),
      attribute("db.elasticsearch.path_parts", { type: "template[string]", ...renamedTo("db.operation.parameter") }),
      attribute("gen_ai.operation.name", moved),
      attribute("gen_ai.system", moved),
    ],
    entities: [{ type: "container", stability: "stable", brief: "C.", description: refs("container.label") }],
    spans: [
      span("http.client", {
        kind: "client",
        attributes: [
          ...["http.request.method", "server.address", "server.port", "url.full"].map(required),
          ...refs("http.response.status_code"),
        ],
      }),
      span("http.server", {
        kind: "server",
        attributes: [
          ...["http.request.method", "url.path", "url.scheme"].map(required),
          ...refs("http.response.status_code", "server.address"),
        ],
      }),
      span("db.client", { kind: "client", attributes: [required("db.system.name"), ...refs("db.operation.name")] }),
      span("db.redis.client", {
        kind: "client",
        note: '`db.system.name` MUST be set to `"redis"`.',
        attributes: [required("db.operation.name")],
      }),
      span("openai.inference.client", { kind: "client", ...moved, attributes: [required("gen_ai.operation.name")] }),
    ],
  },
  "schemas/1.44.0": `file_format: 1.1.0
schema_url: https://core.example/schemas/1.44.0
versions:
  1.44.0:
  1.21.0:
    spans:
      changes: [{ rename_attributes: { attribute_map: { http.method: http.request.method } } }]
    metrics:
      changes: [{ rename_attributes: { attribute_map: { type: url.scheme }, apply_to_metrics: [jvm.memory] } }]
  1.17.0:
    all:
      changes: [{ rename_attributes: { attribute_map: { db.cassandra.keyspace: db.namespace } } }]
  1.4.0:
`,
};

const tenantOn = (...types) => ({
  attributes: [attribute("acme.tenant")],
  amendments: types.map((ref) => ({ ref, attributes: [required("acme.tenant")] })),
});

const causes = ({ findings }) => findings.map(({ code, spanType, attribute }) => [code, spanType, attribute].join(" "));
const withAttributes = (record, change) => ({ ...record, attributes: change({ ...record.attributes }) });
const rekeyed = (record, names) =>
  withAttributes(record, (attributes) =>
    Object.fromEntries(
      Object.entries(attributes).flatMap(([key, value]) => (names[key] === null ? [] : [[names[key] ?? key, value]])),
    ),
  );

async function migrated(records, options) {
  const input = join(writeFiles({ "in.jsonl": records.map(toMirrorLine).join("\n") }), "in.jsonl");
  const output = join(scratch(), "out.jsonl");
  await migrateFiles([input], { ...options, output });
  return recordsIn(output);
}

const CORES = [
  ["a small core", true, () => join(writeFiles(SMALL_CORE), "model")],
  ["OpenTelemetry's v1.44.0", hasShared, () => shared("upstream/semconv/v1.44.0/model")],
];

for (const [title, available, corePath] of CORES) {
  describe.skipIf(!available)(`a registry on gen-ai and ${title}`, { timeout: 60_000 }, () => {
    const load = (definitions = {}, order = (list) => list) => {
      const dependencies = order([{ name: "ag2" }, { name: "otel", registry_path: corePath() }]);
      return loadRegistry(writeFiles({ "manifest.yaml": manifest("acme", dependencies), "a.yaml": definitions }));
    };
    const loadPlain = lazy(load);

    it("takes core's attributes and gen-ai's conventions, in either order", async () => {
      const [first, second] = [await loadPlain(), await load({}, (list) => list.toReversed())];
      for (const { model } of [first, second]) {
        const find = (id) => model.attributes.find((entry) => entry.id === id);
        expect(find("server.port")).toMatchObject({ registry: "otel", minimum: 0 });
        expect(find("exception.message")).toMatchObject({ registry: "otel", content: true });
        expect(find("gen_ai.operation.name")).toMatchObject({ registry: "gen-ai" });
        expect(find("gen_ai.system")).toBeUndefined();
        expect(model.spans.filter(({ deprecated, registry }) => deprecated && registry === "otel")).toEqual([]);
        const defined = new Set(model.attributes.map(({ id }) => id));
        const used = [...model.spans, ...model.metrics, ...model.events].flatMap(({ attributes }) => attributes);
        expect(used.filter(({ key }) => !defined.has(key))).toEqual([]);
      }
    });

    it("recognises and passes real HTTP spans", async () => {
      const conventions = await loadPlain();
      const types = (await recordsIn(HTTP)).map(createSpanMatcher(conventions.model)).map((type) => type?.id);
      expect(types.sort()).toEqual(["http.client", "http.client", "http.server", "http.server"]);
      expect(await validateFiles([HTTP], { conventions })).toMatchObject({ passed: true, findings: [] });
    });

    it("names a missing key, a misspelt one, a deprecated one and an unmet amendment", async () => {
      const conventions = await loadPlain();
      const server = (await recordsIn(HTTP)).find(({ kind }) => kind === "SERVER");
      const check = (names, options = { conventions }) =>
        causes(validateSpans([{ ...rekeyed(server, names), parent_span_id: null }], options));
      const missing = "missing-attribute http.server http.request.method";
      expect(check({ "http.request.method": null, "http.response.status_code": null })).toEqual([missing]);
      expect(check({ "http.request.method": "http.request.methd" })).toEqual([
        missing,
        "near-miss-key http.server http.request.methd",
      ]);
      expect(check({ "http.request.method": "http.method" })).toContain("deprecated-attribute http.server http.method");
      expect(check({}, { conventions: await load(tenantOn("http.server")) })).toEqual([
        "missing-attribute http.server acme.tenant",
      ]);
    });

    it("tells databases apart by the value that their prose fixes, and amends them all", async () => {
      const conventions = await load(tenantOn("db.client", "http.client"));
      const client = (attributes) => ({ ...http({}, { name: "call", kind: "CLIENT" }), attributes });
      const check = (attributes) => causes(validateSpans([client(attributes)], { conventions }));
      expect(check({ "db.system.name": "redis", type: "x" })).toEqual([
        "missing-attribute db.redis.client acme.tenant",
        "missing-attribute db.redis.client db.operation.name",
      ]);
      expect(check({ "db.system.name": "sqlite" })).toEqual(["missing-attribute db.client acme.tenant"]);
      const typeOf = createSpanMatcher(conventions.model);
      expect(typeOf(client({ "server.address": "h", "server.port": 1, "acme.tenant": "t" }))).toBeUndefined();
    });

    it("migrates by the schema file and by renamed_to, whatever a span's stamp", async () => {
      const conventions = await loadPlain();
      const current = await recordsIn(HTTP);
      const names = { "http.request.method": "http.method", "http.response.status_code": "http.status_code" };
      for (const more of [{}, { "spanwright.conventions": "gen-ai@1.41,otel@1.44.0" }]) {
        const old = current.map((record) => withAttributes(rekeyed(record, names), (own) => ({ ...own, ...more })));
        const result = await migrated(old, { conventions, to: "otel@1.44.0" });
        const unstamped = result.map((record) => rekeyed(record, { "spanwright.conventions": null }).attributes);
        expect(unstamped).toEqual(current.map(({ attributes }) => attributes));
        expect(result.map(({ scope }) => scope?.schema_url)).toEqual(
          current.map(() => expect.stringMatching(/1\.44\.0$/)),
        );
      }
    });

    it("migrates each key of a template, on a span and its resource, and keeps one that disagrees", async () => {
      const [old, current] = ["db.elasticsearch.path_parts", "db.operation.parameter"];
      const attributes = { "db.system.name": "x", [`${old}.a.b`]: "1", [`${old}.c`]: "2", [`${current}.c`]: "3" };
      const record = { ...http({}, { kind: "CLIENT" }), attributes, resource: { "container.labels.app": "shop" } };
      const [result] = await migrated([record], { conventions: await loadPlain(), to: "otel@1.44.0" });
      expect(rekeyed(result, { "spanwright.conventions": null }).attributes).toEqual({
        "db.system.name": "x",
        [`${current}.a.b`]: "1",
        [`${old}.c`]: "2",
        [`${current}.c`]: "3",
      });
      expect(result.resource).toEqual({ "container.label.app": "shop" });
    });

    it("migrates back to an old name, unless several became one", async () => {
      const [output, conventions] = [join(scratch(), "out.jsonl"), await loadPlain()];
      const report = await migrateFiles([HTTP], { conventions, to: "otel@1.17.0", output });
      expect(JSON.stringify(report)).not.toContain("http.request.method on");
      for (const { attributes } of await recordsIn(output))
        expect(attributes).toMatchObject({ "http.method": "GET", "server.address": "127.0.0.1" });
    });

    it("does not take core's definitions as a promise that their text is safe", async () => {
      const secret = "SELECT 1 WHERE name = 'SECRET'";
      const record = chat({
        "db.query.text": secret,
        "url.full": "https://a.example/?q=SECRET",
        "server.address": "h",
      });
      const [stripped] = await migrated([record], { conventions: await loadPlain(), to: "1.41", stripContent: true });
      expect(JSON.stringify(stripped)).not.toContain("SECRET");
      expect(stripped.attributes["server.address"]).toBe("h");
    });

    it("finds in GenAI spans what it finds without core", async () => {
      const inputs = allRecordings
        .filter(([name]) => /^(ag2|js-frameworks)\/.*otlp/.test(name))
        .map(([, path]) => path);
      const errors = async (options) => {
        const { findings } = await validateFiles(inputs, options);
        return causes({
          findings: findings.filter(({ level, spanType }) => level === "error" && !/^http\./.test(spanType)),
        });
      };
      expect(await errors({ conventions: await loadPlain() })).toEqual(await errors({}));
    });
  });
}

describe.skipIf(!hasShared)("upstream's other registries", { timeout: 60_000 }, () => {
  it("loads its GenAI repository on the whole of v1.44.0, and recognises its spans", async () => {
    const dependencies = { "https://opentelemetry.io/schemas/1.43.0": shared("upstream/semconv/v1.44.0/model") };
    const { model } = await loadRegistry(shared("upstream/semconv-genai"), { dependencies });
    const typeOf = createSpanMatcher(model);
    expect(typeOf(chat({ "gen_ai.provider.name": "cohere" }))).toMatchObject({
      id: "gen_ai.inference.client",
      registry: "semantic-conventions-genai",
    });
    expect(typeOf(chat({ "gen_ai.operation.name": "embeddings" }))?.id).toBe("gen_ai.embeddings.client");
  });

  it("builds on gen-ai and v1.41.1, which has GenAI still", async () => {
    const dependencies = [{ name: "gen-ai" }, { registry_path: shared("upstream/semconv/v1.41.1/model") }];
    const { model } = await loadRegistry(writeFiles({ "manifest.yaml": manifest("acme", dependencies) }));
    const owners = model.attributes.filter(({ id }) => id.startsWith("gen_ai.")).map(({ registry }) => registry);
    expect(new Set(owners)).toEqual(new Set(["gen-ai"]));
  });
});

import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SpanKind } from "@opentelemetry/api";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as builtIn from "#conventions";
import { generate } from "#generator";
import { loadRegistry } from "#registry";
import { createTelemetry, withAttributes } from "#runtime";
import { validateSpans } from "#validate";
import { AWKWARD, AWKWARD_KEY, loadAwkwardRegistry } from "../../test/support/awkward-registry.js";
import { run } from "../../test/support/cli.js";
import { root } from "../../test/support/paths.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../test/support/registry.js";
import { startSdk } from "../../test/support/sdk.js";
import { commentText, createNames, literal } from "../src/targets/typescript/syntax.js";

const compilerOptions = {
  module: "nodenext",
  strict: true,
  noUnusedLocals: true,
  isolatedDeclarations: true,
  declaration: true,
  skipLibCheck: true,
  types: [],
  rootDir: ".",
  outDir: "dist",
};

/** Generates into a project of its own, compiles that with `app`, and loads the result. */
async function build(conventions, app = "export {};") {
  const project = {
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "app.ts": app,
  };
  const cwd = writeFiles(project);
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  await generate(conventions, { out: join(cwd, "generated"), targets: ["typescript"] });
  expect(await run("npx", ["tsc"], { cwd })).toMatchObject({ status: 0, stdout: "" });
  const source = (file) => readFileSync(join(cwd, "generated", file), "utf8");
  return { source, code: await import(pathToFileURL(join(cwd, "dist/generated/index.js")).href) };
}

const load = (definitions, more = {}, dependencies = [{ name: "ag2" }]) =>
  loadRegistry(
    writeFiles({
      "manifest.yaml": { ...manifest("acme", dependencies), versioning: "manual" },
      "spans.yaml": definitions,
      ...more,
    }),
  );

describe("a user's registry", () => {
  const definitions = {
    attributes: [
      attribute("acme.tenant.id", { inherit: true }),
      attribute("acme.order.id"),
      attribute("acme.note", { content: true }),
      attribute("acme.state", { type: enumOf("paid", "open"), field: "phase" }),
      attribute("acme.tier", { type: { ...enumOf("gold"), closed: true } }),
      attribute("acme.old", { deprecated: { reason: "renamed", renamed_to: "acme.order.id" } }),
      attribute("acme.agent.name"),
    ],
    spans: [
      span("acme.refund", {
        name: "refund {acme.order.id}",
        links: [{ name: "asked_in", ref: "gen_ai.execute_tool", requirement_level: "required" }],
        attributes: [
          required("acme.order.id"),
          ...["acme.note", "acme.state", "acme.tier", "acme.old", "acme.agent.name", "gen_ai.agent.name"].map(
            (ref) => ({ ref }),
          ),
        ],
      }),
      span("acme.free"),
    ],
    amendments: [{ ref: "gen_ai.client.inference", attributes: [required("acme.tenant.id")] }],
  };
  const changes = [
    { rename: "attributes", from: "acme.order", to: "acme.order.id" },
    { rename: "attributes", from: "acme.tenant", to: "acme.tenant.id" },
    { map_values: "acme.state", values: { settled: "paid" } },
  ];
  const versions = { "versions.yaml": { versions: [{ version: "0.9.0" }, { version: "1.0.0", changes }] } };
  const app = `
    import { createTelemetry } from "spanwright/runtime";
    import { chat, conventions, free, loadSkill, refund } from "./generated/index.js";
    const t = createTelemetry({ conventions });
    const links = { askedIn: loadSkill.start(t, { toolName: "a", skillName: "b" }) };
    refund.start(t, { orderId: "1", phase: "paid", acmeAgentName: "a", genAiAgentName: "b" }, { links });
    free.start(t, {}, { name: "mine" });
    // @ts-expect-error the amendment requires a tenant
    chat.start(t, { providerName: "openai" });
    // @ts-expect-error the enum is closed
    refund.start(t, { orderId: "1", tier: "tin" }, { links });
    // @ts-expect-error the link is required
    refund.start(t, { orderId: "1" });
    // @ts-expect-error a type without a template needs a name
    free.start(t, {});
    // @ts-expect-error it has no fields
    free.start(t, { orderId: "1" }, { name: "mine" });`;

  it("gives typed builders that write each of its versions, as the built-in ones do when told of it", async () => {
    const { code, source } = await build(await load(definitions, versions), app);
    const { conventions } = code;
    const write = (options) => {
      const sdk = startSdk();
      const t = createTelemetry({ ...sdk.providers, ...options });
      const askedIn = code.executeTool.start(t, { toolName: "find" });
      const fields = { orderId: "7", phase: "paid", note: "secret", acmeAgentName: "a" };
      code.refund.start(t, fields, { links: { askedIn } }).end();
      askedIn.end();
      withAttributes({ "acme.tenant.id": "t1", "acme.note": "secret" }, () =>
        builtIn.chat.run(t, { providerName: "openai" }, () => {}),
      );
      const [refund, , chat] = sdk.spans();
      return { refund, chat, findings: validateSpans(sdk.spans(), { conventions }).findings };
    };

    const newest = write({ conventions });
    expect(newest.refund.attributes).toEqual({
      "acme.order.id": "7",
      "acme.state": "paid",
      "acme.agent.name": "a",
      "spanwright.conventions": "gen-ai@1.41,acme@1.0.0",
    });
    expect(write({}).refund.attributes).toEqual(newest.refund.attributes);

    const pinned = write({ conventions, semconv: "1.36, acme@0.9.0" });
    expect(pinned.refund).toMatchObject({
      name: "refund 7",
      attributes: { "acme.order": "7", "acme.state": "settled" },
      instrumentationScope: { schemaUrl: "https://acme.example/schemas/0.9.0" },
    });
    expect(pinned.chat.attributes).toEqual({
      "acme.tenant": "t1",
      "gen_ai.operation.name": "chat",
      "gen_ai.system": "openai",
      "spanwright.conventions": "gen-ai@1.36,acme@0.9.0",
    });
    expect([newest.findings, pinned.findings]).toEqual([[], []]);
    expect(() => createTelemetry({ conventions, semconv: "acme@3.0.0" })).toThrow("acme@0.9.0");
    expect(source("spans.ts")).toMatch(
      /About acme\.old\.[^/]*Stability: stable\.\s+\* @deprecated Renamed to `acme\.order\.id`/,
    );
  });

  it("gates content of any type, and names a span by values that are not text", async () => {
    const attributes = [
      attribute("acme.header", { type: "template[string]", content: true }),
      attribute("acme.try", { type: "int" }),
    ];
    const uses = ["acme.header", "acme.try", "exception.stacktrace"].map((ref) => ({ ref }));
    const { code } = await build(
      await load({ attributes, spans: [span("acme.call", { name: "call #{acme.try}", attributes: uses })] }),
    );
    const sdk = startSdk();
    for (const captureContent of [false, true]) {
      const fields = { header: { to: "secret" }, exceptionStacktrace: "secret", try: captureContent ? 0 : undefined };
      code.call.start(createTelemetry({ ...sdk.providers, captureContent }), fields).end();
    }

    expect(JSON.stringify(sdk.span("call").attributes)).not.toContain("secret");
    expect(sdk.span("call #0").attributes).toMatchObject({
      "acme.header.to": "secret",
      "exception.stacktrace": "secret",
    });
  });

  it("writes each value of a template of any type as text", async () => {
    const attributes = [attribute("acme.extra", { type: "template[any]" })];
    const spans = [span("acme.call", { name: "call", attributes: [{ ref: "acme.extra" }] })];
    const { code } = await build(await load({ attributes, spans }));
    const sdk = startSdk();
    code.call
      .start(createTelemetry(sdk.providers), { extra: { cart: { items: 2 }, till: "7", none: undefined } })
      .end();

    expect(Object.entries(sdk.span("call").attributes).filter(([key]) => key.startsWith("acme."))).toEqual([
      ["acme.extra.cart", '{"items":2}'],
      ["acme.extra.till", "7"],
    ]);
  });

  it("keeps content off every span under each name that it has had", async () => {
    const attributes = [
      attribute("acme.note", { content: true }),
      attribute("acme.header", { type: "template[string]", content: true }),
    ];
    const changes = [
      { rename: "attributes", from: "acme.memo", to: "acme.note" },
      { remove: "attributes", definition: attribute("acme.letter", { content: true }) },
    ];
    const history = { "versions.yaml": { versions: [{ version: "0.9.0" }, { version: "1.0.0", changes }] } };
    const { code } = await build(await load({ attributes, spans: [span("acme.call", { name: "call" })] }, history));
    const sdk = startSdk();
    const keys = ["acme.note", "acme.memo", "acme.letter", "acme.header.to", "gen_ai.prompt"];
    const custom = { ...Object.fromEntries(keys.map((key) => [key, "secret"])), "acme.notes": "kept" };
    const { conventions } = code;
    for (const [builder, options] of [
      [code.call, {}],
      [code.call, { conventions: builtIn.conventions }],
      [code.call, { conventions, semconv: "acme@0.9.0" }],
      [builtIn.plan, { conventions }],
    ]) {
      const t = createTelemetry({ ...sdk.providers, ...options, spanAttributes: custom });
      withAttributes(custom, () => builder.start(t, {}, { attributes: custom }).end());
    }

    expect(sdk.spans().map(({ attributes }) => attributes["acme.notes"])).toEqual(Array(4).fill("kept"));
    expect(JSON.stringify(sdk.spans().map(({ attributes }) => attributes))).not.toContain("secret");
  });

  it("has its dependencies' builders and model without repeating them", async () => {
    const attributes = [attribute("acme.note", { content: true })];
    const conventions = await load({ attributes, spans: [span("acme.checkpoint.read")] });
    const { code, source } = await build(conventions);
    const sdk = startSdk();
    code.chat
      .start(createTelemetry(sdk.providers), { providerName: "a" }, { attributes: { "acme.note": "secret" } })
      .end();

    expect(sdk.spans()[0].attributes).toEqual({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "a",
      "spanwright.conventions": "gen-ai@1.41,acme@1.0.0",
    });
    expect(Object.keys(code)).toEqual(expect.arrayContaining(Object.keys(builtIn)));
    expect(code.checkpointRead).toHaveProperty("start");
    expect(code.conventions).toMatchObject(JSON.parse(JSON.stringify(conventions)));
    expect(
      ["constants", "data", "spans", "tables"].flatMap((name) => source(`${name}.ts`).split("\n")).length,
    ).toBeLessThan(500);
  });

  it("needs nothing of ours, and may be empty", async () => {
    const { code } = await build(await load({ attributes: [] }, {}, []));

    expect(Object.keys(code)).toEqual(["conventions"]);
  });
});

describe("awkward text", () => {
  it("gives code that compiles, and that writes that text as it is", async () => {
    const conventions = await loadAwkwardRegistry();
    const { code } = await build(conventions);
    const sdk = startSdk();
    const fields = { cents: 5, state: AWKWARD, header: { a: "1" }, weIrdHOMEÉ: "odd", constructor_: "c" };
    for (const semconv of ["acme@2.0.0", "acme@1.0.0"]) {
      const t = createTelemetry({ ...sdk.providers, conventions: code.conventions, semconv });
      code.refund.run(t, fields, (span) => span.addEvent("acme.approved"));
    }

    expect(code.conventions.model).toEqual(conventions.model);
    expect(sdk.spans()).toMatchObject([
      {
        name: `refund ${AWKWARD}`,
        attributes: { "acme.cents": 5, "acme.header.a": "1", [AWKWARD_KEY]: "odd", constructor: "c" },
        events: [{ name: "acme.approved" }],
      },
      {
        name: "repay even",
        kind: SpanKind.CLIENT,
        attributes: { "acme.cents": "5", "acme.plain": "odd" },
        events: [{ name: "acme.ok" }],
      },
    ]);
  });

  it("gives builders legal names of their own", async () => {
    const spans = ["class", "1st", "defineSpan", "conventions", "é", "profile"].map((name) => span(`acme.${name}`));
    const { code } = await build(await load({ spans }, {}, []));

    expect(Object.keys(code)).toEqual(
      expect.arrayContaining(["class_", "_1st", "defineSpan_", "conventions_", "é", "profile_"]),
    );
  });

  it("stays data in any literal, comment or name", () => {
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom("*/", "\n", "/", "*", "__proto__", "`", "\u2028"),
        fc.string({ unit: "binary", maxLength: 1 }),
      ),
    });
    fc.assert(
      fc.property(text, fc.jsonValue(), (key, json) => {
        const value = JSON.parse(JSON.stringify({ [key]: json }));
        const name = createNames([])(key);
        const comment = commentText(key).replaceAll("\n", "\n *");
        const evaluated = new Function(
          `"use strict"; /** ${comment} */ const ${name} = ${literal(value, 100)}; return ${name};`,
        )();

        expect(JSON.stringify(evaluated)).toBe(JSON.stringify(value));
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "#generator";
import { byWord, formatStamp, STAMP, vocabularyOf } from "#model";
import { readRecords, toOtlpLine } from "#records";
import { loadRegistry } from "#registry";
import { migrateFiles } from "#shims/migrate";
import { loadAcmeDialect } from "../../support/acme-dialect.js";
import { AWKWARD, AWKWARD_KEY, loadAwkwardRegistry } from "../../support/awkward-registry.js";
import { awkwardSpans, sourcesOf } from "../../support/awkward-spans.js";
import { collectorBinary, startOtlpCollector } from "../../support/collector.js";
import { lostText } from "../../support/lost-text.js";
import { allRecordings, scratch } from "../../support/paths.js";

const builtIn = await loadRegistry("ag2");

beforeAll(() => collectorBinary());

async function spansIn(path) {
  const spans = {};
  for await (const { record } of readRecords([path], { exact: true })) {
    const { name, kind, status, attributes, events } = record;
    spans[record.span_id] = { name, kind, status, attributes, events };
  }
  return spans;
}

/** Sends OTLP lines through a Collector that runs the generated configuration. */
async function collect(conventions, to, lines) {
  const out = scratch();
  await generate(conventions, { out, targets: ["collector"], semconv: to });
  const [config, output] = [join(out, "collector.yaml"), join(out, "collected.jsonl")];
  const collector = await startOtlpCollector({ output, processors: ["transform/spanwright"], configs: [config] });
  let log = "";
  try {
    for (const body of lines) {
      const response = await fetch(collector.url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      });
      expect(response.status).toBe(200);
    }
  } finally {
    log = await collector.stop();
  }
  expect(
    log
      .split("\n")
      .filter((line) => /\t(warn|error)\t/.test(line))
      .slice(0, 3),
  ).toEqual([]);
  const disclaimed = readFileSync(config, "utf8").matchAll(/^# - .*?The converter (\w+)/gm);
  return {
    spans: await spansIn(output),
    lines: readFileSync(output, "utf8").trim().split("\n"),
    disclaimed: [...disclaimed].map(([, name]) => name),
  };
}

function fileOf(lines) {
  const path = join(scratch(), "spans.jsonl");
  writeFileSync(path, lines.join("\n"));
  return path;
}

async function migrate(conventions, to, lines) {
  const path = fileOf(lines);
  await migrateFiles([path], { to, output: path, conventions });
  return spansIn(path);
}

function without(conventions, converters) {
  const trim = (owner) => ({
    ...owner,
    changes: owner.changes.filter(({ converter }) => !converters.includes(converter)),
  });
  const registries = conventions.registries.map((registry) => ({
    ...registry,
    versions: registry.versions.map(trim),
    dialects: registry.dialects.map(trim),
    ...(registry.repairs && { repairs: trim({ changes: registry.repairs }).changes }),
  }));
  return { ...conventions, registries };
}

/** The Collector must give exactly what `migrate` gives once the converters that it disclaims are taken out. */
async function expectAgreement(conventions, to, lines) {
  const { spans, disclaimed } = await collect(conventions, to, lines);
  const expected = await migrate(without(conventions, disclaimed), to, lines);
  expect(Object.keys(spans).sort()).toEqual(Object.keys(expected).sort());
  for (const [id, span] of Object.entries(spans)) {
    const isHeldBack =
      span.attributes[STAMP] !== expected[id].attributes[STAMP] && !span.attributes[STAMP]?.includes("@");
    if (isHeldBack) for (const { attributes } of [span, expected[id]]) delete attributes[STAMP];
    expect(span, id).toEqual(expected[id]);
  }
  return spans;
}

function lineOf(
  { name = "chat m", kind = "CLIENT", status = "UNSET", attributes, events = [], scope = undefined },
  index,
) {
  const time = "2026-01-01T00:00:00Z";
  const ids = { trace_id: "1".repeat(32), span_id: idOf(index), parent_span_id: null };
  const timed = events.map((event) => ({ at: time, attributes: {}, ...event }));
  const rest = { start: time, end: time, links: [], status_message: null };
  return toOtlpLine([{ ...ids, ...rest, name, kind, status, attributes, events: timed, scope }]);
}

const idOf = (index) => String(index + 1).padStart(16, "0");

describe("on the corpus", () => {
  const lines = () =>
    allRecordings
      .filter(([name]) => /^(ag2|js-frameworks|frameworks)\//.test(name) && name.endsWith(".otlp.jsonl"))
      .flatMap(([, path]) => readFileSync(path, "utf8").trim().split("\n"));

  test.each(["1.36", "1.41", "0.1.0"])("agrees with migrate to %s on every change that it claims", async (to) => {
    const spans = await expectAgreement(builtIn, to, lines());
    expect(Object.keys(spans).length).toBeGreaterThan(500);
  });

  test.each(["1.36", "1.41"])("stamps as %s only what it finishes, and migrate finishes the rest", async (to) => {
    const collected = await collect(builtIn, to, lines());
    const expected = await migrate(builtIn, to, lines());
    const stamped = Object.keys(collected.spans).filter((id) => collected.spans[id].attributes[STAMP]);
    expect(stamped.length).toBeGreaterThan(300);
    for (const id of stamped) expect(collected.spans[id], id).toEqual(expected[id]);
    for (const [id, span] of Object.entries(await migrate(builtIn, to, collected.lines))) {
      expect(span, id).toEqual(expected[id]);
    }
  });
});

describe("on spans made from all of history", () => {
  const providers = [
    "openai",
    "xai",
    "x_ai",
    "gemini",
    "az.ai.openai",
    "mistral",
    "mistral_ai",
    "anthropic",
    "Azure.chat",
  ];
  const count = fc.constantFrom(1, 50, 900);
  const attributes = fc.record(
    {
      "gen_ai.operation.name": fc.constantFrom("chat", "invoke_agent", "invoke_workflow", "retrieval", "execute_tool"),
      "gen_ai.system": fc.constantFrom(...providers),
      "gen_ai.provider.name": fc.constantFrom(...providers, "google", "bedrock", "azure.ai.inference"),
      "gen_ai.usage.prompt_tokens": count,
      "gen_ai.usage.input_tokens": count,
      "gen_ai.usage.cache_creation.input_tokens": count,
      "gen_ai.usage.cache_write.input_tokens": count,
      "gen_ai.usage.cache_read_input_tokens": count,
      "gen_ai.usage.thinking_tokens": count,
      "gen_ai.openai.request.seed": count,
      "gen_ai.request.seed": count,
      "gen_ai.openai.request.response_format": fc.constantFrom("text", "json_schema"),
      "gen_ai.output.type": fc.constantFrom("text", "json"),
      "gen_ai.request.top_k": fc.constantFrom(3, 2.5),
      "gen_ai.retrieval.top_k": count,
      "gen_ai.workflow.name": fc.constant("flow"),
      "gen_ai.agent.name": fc.constantFrom("flow", "bob"),
      "gen_ai.response.finish_reasons": fc.constantFrom(["tool_calls", "END_TURN", "other"], "max_tokens", []),
      "az.namespace": fc.constant("Microsoft.CognitiveServices"),
    },
    { requiredKeys: ["gen_ai.operation.name"] },
  );
  const sparse = fc
    .tuple(attributes, fc.nat(2 ** 20))
    .map(([all, mask]) =>
      Object.fromEntries(Object.entries(all).filter((_, index) => index === 0 || (mask >> index) & 1)),
    );
  const { versions } = builtIn.registries[0];
  const marks = fc.oneof(
    fc.constant({}),
    fc.constantFrom(...versions).map(({ version }) => ({ stamp: `gen-ai@${version},other@1.0.0` })),
    fc.constantFrom(...versions).map(({ schemaUrl }) => ({ scope: { name: "app", schema_url: schemaUrl } })),
    fc.constantFrom({ scope: { name: "opentelemetry.instrumentation.ag2" } }, { stamp: "ag2-python" }),
  );
  const spans = fc.tuple(sparse, marks, fc.constantFrom("CLIENT", "INTERNAL")).map(([all, { stamp, scope }, kind]) => ({
    name: all["gen_ai.operation.name"],
    attributes: { ...all, ...(stamp && { [STAMP]: stamp }) },
    events: [{ name: "note", attributes: all }],
    kind,
    scope,
  }));
  const mcp = (key, code, status) => ({
    name: "tools/call",
    kind: "SERVER",
    status,
    attributes: { "mcp.method.name": "tools/call", [key]: code, ...(status === "ERROR" && { "error.type": code }) },
  });
  const particular = [
    mcp("rpc.response.status_code", "-32602", "ERROR"),
    mcp("rpc.response.status_code", "-32603", "ERROR"),
    { ...mcp("rpc.status_code", "-32602", "UNSET"), scope: { name: "app", schema_url: versions.at(-1).schemaUrl } },
    { name: "execute_tool get weather", kind: "INTERNAL", attributes: { "gen_ai.system": "openai" } },
    {
      name: "invoke_agent",
      attributes: { "gen_ai.operation.name": "invoke_agent", "ag2.span.type": "agent", [STAMP]: "gen-ai@1.36" },
    },
    { name: "GET /", attributes: { "az.namespace": "Microsoft.Storage", "server.address": "example.com" } },
  ];

  test.each(["1.26", "1.30", "1.36", "1.41", "0.1.0"])("agrees with migrate to %s", async (to) => {
    const lines = [...particular, ...fc.sample(spans, { seed: 4, numRuns: 400 })].map(lineOf);
    const collected = await expectAgreement(builtIn, to, lines);
    expect(collected[idOf(0)].attributes[STAMP]).toBe(formatStamp(builtIn, { versions: { "gen-ai": to } }));
    expect(collected[idOf(5)].attributes).toEqual(particular[5].attributes);
  });
});

test.each(["1.36", "1.41", "0.1.0"])("loses no text of awkward spans on the way to %s", async (to) => {
  const records = sourcesOf(builtIn).flatMap((source, seed) => awkwardSpans(source, 30, seed));
  const { spans } = await collect(builtIn, to, records.map(lineOf));
  // It has no report, so the docs name the words that it translates.
  const words = [
    ...byWord(Object.values(vocabularyOf(builtIn)).flat()).keys(),
    "Anthropic",
    "json_schema",
    "completion",
    "embedding",
  ];
  expect(
    records.flatMap((record, index) => lostText({ ...record, scope: undefined }, spans[idOf(index)], words)),
  ).toEqual([]);
});

test("reads what a dialect wrote as text, and keeps a span's own name, as migrate does", async () => {
  const call = (attributes) => ({ attributes: { "llm.request.type": "chat", ...attributes } });
  const old = (name) => ({ name, attributes: { [STAMP]: "gen-ai@1.26", "gen_ai.system": "openai", ...operation } });
  const operation = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "m" };
  const reasons = ['["end_turn"]', "['stop', 'length']", "[]", '["sto', "[1]"];
  const lines = [
    call({ "llm.is_streaming": "False", "gen_ai.usage.prompt_tokens": "12", "llm.presence_penalty": "0.5" }),
    old("summarize"),
    old("m"),
    ...reasons.map((text) => call({ "gen_ai.response.finish_reasons": text })),
  ].map(lineOf);
  const [typed, own, held, ...rest] = Object.values(await expectAgreement(builtIn, "1.41", lines));
  expect(typed.attributes).toMatchObject({
    "gen_ai.request.stream": false,
    "gen_ai.usage.input_tokens": 12,
    "gen_ai.request.presence_penalty": 0.5,
  });
  expect([own, held].map(({ name, attributes }) => [name, attributes["spanwright.original_name"]])).toEqual([
    ["chat m", "summarize"],
    ["chat m", undefined],
  ]);
  expect(rest.map(({ attributes }) => attributes["gen_ai.response.finish_reasons"])).toEqual([
    ["stop"],
    ["stop", "length"],
    [],
    ...reasons.slice(3),
  ]);
});

test("converts a user's dialect, and settles its tokens by their total, as migrate does", async () => {
  const count = fc.constantFrom(0, 2, 5, 7);
  const attributes = fc.record(
    {
      "sdk.step": fc.constantFrom("ask", "think"),
      "sdk.vendor": fc.constantFrom("Acme", "openai", "gemini", "other"),
      ...Object.fromEntries(["in", "out", "cached", "thought", "wait_ms"].map((key) => [`sdk.${key}`, count])),
      "sdk.total": fc.constantFrom(7, 9, 12, 14, 19),
    },
    { requiredKeys: ["sdk.step"] },
  );
  const spans = fc.sample(attributes, { seed: 1, numRuns: 400 }).map((attributes) => ({ name: "ask m", attributes }));
  await expectAgreement(await loadAcmeDialect(), "1.41", spans.map(lineOf));
});

test("repairs any emitter's slips as migrate does, and stamps no span that needs more", async () => {
  const lines = [
    ...["https://me@api.example/v1", "http://[::1]:8080", "localhost:11434", "::1"].map((url) => ({
      "server.address": url,
    })),
    { "gen_ai.response.finish_reasons": "stop", "gen_ai.request.stream": "True", "gen_ai.usage.cached_tokens": "3" },
    { "gen_ai.system_instructions": "Be brief." },
  ].map((attributes, index) => lineOf({ attributes: { "gen_ai.operation.name": "chat", ...attributes } }, index));
  const { spans } = await collect(builtIn, "1.41", lines);
  const expected = await migrate(builtIn, "1.41", lines);
  const [repaired, heldBack] = [Object.values(spans).slice(0, -1), spans[idOf(5)]];
  expect(repaired).toEqual(Object.values(expected).slice(0, -1));
  expect(repaired.map(({ attributes }) => attributes["server.port"])).toEqual([443, 8080, 11434, undefined, undefined]);
  expect(heldBack.attributes[STAMP]).toBeUndefined();
});

test("leaves a span alone if its stamp names a version that is not known", async () => {
  const attributes = { [STAMP]: "gen-ai@9.9", "gen_ai.system": "openai" };
  const { spans } = await collect(builtIn, "1.41", [{ attributes }].map(lineOf));
  expect(spans[idOf(0)].attributes).toEqual(attributes);
});

test("carries a user's spans to another version and back, whatever text their registry holds", async () => {
  const conventions = await loadAwkwardRegistry();
  const old = (state) => ({
    name: `repay ${state}`,
    kind: "CLIENT",
    status: "UNSET",
    attributes: {
      [STAMP]: "gen-ai@1.41,acme@1.0.0",
      "acme.plain": "p",
      "acme.fi": "f",
      "acme.state": state,
      "acme.tags": ["old", 'x,"old"', "old"],
      "acme.cents": "12",
    },
    events: [{ at: "2026-01-01T00:00:00Z", name: "acme.ok", attributes: { "acme.a_b": "v" } }],
  });
  const originals = [old("even"), old("a-b")];

  const current = Object.values(await expectAgreement(conventions, "1.41,acme@2.0.0", originals.map(lineOf)));
  expect(current[0]).toMatchObject({
    name: `refund ${AWKWARD}`,
    kind: "INTERNAL",
    attributes: { [AWKWARD_KEY]: "p", "acme.class": "f", "acme.tags": [AWKWARD, 'x,"old"', AWKWARD], "acme.cents": 12 },
    events: [{ name: "acme.approved", attributes: { "acme.a.b": "v" } }],
  });
  expect(Object.values(await expectAgreement(conventions, "1.41,acme@1.0.0", current.map(lineOf)))).toEqual(originals);
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JsonLogsSerializer, JsonMetricsSerializer, JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { loadRegistry } from "#registry";
import { hasShared, scratch, shared } from "../../../test/support/paths.js";
import { attribute, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { startSdk } from "../../../test/support/sdk.js";
import { assertConforms, formatReport, validateFiles } from "../dist/index.js";
import { asLines, chat, check, codesOf, http, log, MESSAGES, PROVIDER, point } from "./fixtures.js";

const DURATION = "gen_ai.client.operation.duration";
const EVALUATION = "gen_ai.evaluation.result";
const verdict = (attributes = {}) => log(EVALUATION, { "gen_ai.evaluation.name": "tone", ...attributes });
const aboveNotes = ({ findings }) => findings.filter(({ level }) => level !== "note");

it("holds attributes to the definitions, and counts what it leaves alone", async () => {
  const report = await check(
    asLines(
      point({ [PROVIDER]: undefined }),
      verdict({ "gen_ai.evaluation.score.value": "high" }),
      log("", {}, { body: "a" }),
    ),
  );
  expect(report).toMatchObject({ spans: 0, logRecords: 2, dataPoints: 1, otherSignals: 1 });
  expect(report.findings).toMatchObject([
    {
      code: "missing-attribute",
      attribute: PROVIDER,
      message: expect.stringContaining(`metric ${DURATION}`),
      examples: [{ line: 1 }],
    },
    { code: "wrong-type", examples: [{ line: 2 }] },
  ]);
});

it("requires an exception event to say what was thrown", async () => {
  const thrown = (attributes) => check(asLines(log("gen_ai.execute_tool.exception", attributes)));
  expect([codesOf(await thrown({})), codesOf(await thrown({ "exception.type": "E" }))]).toEqual([
    ["missing-attribute"],
    [],
  ]);
});

it.each(["text", "json", "sarif", "github", "junit"])("places a metric's finding in %s", async (format) => {
  const text = await formatReport(await check(asLines(chat(), point({}, { unit: "{tick}" }))), format);
  expect(text).toMatch(format === "json" ? '"line": 2' : "spans.jsonl:2");
  expect(text).toContain(format === "sarif" ? "{{tick}}" : "{tick}");
});

it("the content gate sees bodies, attributes, labels and exemplars, and quotes none", async () => {
  const records = [
    log("gen_ai.user.message", {}, { body: { content: "SECRET" } }),
    log("", { [MESSAGES]: "SECRET" }),
    log("shop.sold", {}, { body: "A SECRET" }),
    point(
      { query: "A SECRET" },
      { name: "shop.searches", exemplars: [{ attributes: { [MESSAGES]: "SECRET" }, measurement: {} }] },
    ),
  ];
  const report = await check(asLines(...records), { forbidContent: true });
  const lines = (code) =>
    report.findings
      .filter((finding) => finding.code === code)
      .map(({ examples }) => examples[0].line)
      .sort();
  expect([lines("forbidden-content"), lines("undeclared-text")]).toEqual([
    [1, 2, 4],
    [3, 4],
  ]);
  expect(JSON.stringify(report)).not.toContain("SECRET");
});

describe("expect", () => {
  const input = asLines(point(), point({ [PROVIDER]: "anthropic" }), verdict());
  it.each([
    [{ metric: DURATION, at_least: 2 }, []],
    [{ metric: DURATION, attributes: { [PROVIDER]: "openai" }, at_least: 2 }, ["signal-count"]],
    [{ metric: "gen_ai.client.token.usage" }, ["signal-count"]],
    [{ event: EVALUATION, attributes: ["gen_ai.evaluation.name"] }, []],
    [{ event: EVALUATION, at_most: 0 }, ["signal-count"]],
  ])("%j", async (item, codes) => {
    expect(codesOf(await check(input, { expect: [item] }))).toEqual(codes);
  });

  it("refuses a name that nothing defines", async () => {
    await expect(check(input, { expect: [{ metric: `${DURATION}s` }] })).rejects.toThrow(`Did you mean "${DURATION}"`);
  });
});

describe("a baseline", () => {
  const faulty = point({ "gen_ai.request.model": "m" }, { unit: "ms" });
  async function baselineOf(...records) {
    const baseline = join(scratch(), "baseline.json");
    await check(asLines(...records), { baseline, updateBaseline: true });
    return baseline;
  }

  it("accepts a metric's findings, and misses what disappears", async () => {
    const baseline = await baselineOf(chat(), faulty, verdict());
    expect(await check(asLines(chat(), faulty, verdict()), { baseline })).toMatchObject({ passed: true, accepted: 1 });
    expect(codesOf(await check(asLines(chat(), point()), { baseline }))).toEqual(["lost-attribute", "lost-signal"]);
    assertConforms([chat()], { baseline });
  });

  it("from before metrics and logs were checked accepts all of theirs but content", async () => {
    const baseline = await baselineOf(chat());
    expect(codesOf(await check(asLines(chat(), faulty), { baseline }))).toEqual(["wrong-unit"]);
    const { accepted, spans } = JSON.parse(readFileSync(baseline, "utf8"));
    writeFileSync(baseline, JSON.stringify({ accepted, spans }));
    const input = asLines(chat(), faulty, log("gen_ai.user.message", {}, { body: { content: "Hello" } }));
    expect(codesOf(await check(input, { baseline, forbidContent: true }))).toEqual(["forbidden-content"]);
  });
});

describe("a registry of one's own", () => {
  const about = { stability: "stable", brief: "About it." };
  const definitions = {
    file_format: "definition/2",
    attributes: ["acme.shop.id", "acme.shop.city", "acme.note"].map((key) => attribute(key)),
    spans: [span("acme.refund", { name: { templates: [{ pattern: "refund" }] } })],
    events: [{ name: "acme.approved", json_schema: "approval.json", ...about }],
    metrics: [{ name: "acme.refunds", instrument: "counter", unit: "{refund}", ...about }],
    entities: [
      { type: "acme.shop", identity: [{ ref: "acme.shop.id" }], description: [required("acme.shop.city")], ...about },
    ],
  };
  const checkUnderAcme = async (...records) => {
    const conventions = await loadRegistry(
      writeFiles({
        "manifest.yaml": manifest("acme", [{ name: "ag2" }]),
        "acme.yaml": definitions,
        "approval.json": '{ "required": ["by"] }',
      }),
    );
    return check(asLines(...records), { conventions });
  };

  it("checks a log event without a namespace, unless that is a span event's name", async () => {
    const events = [{ name: "approved", attributes: [required("acme.note")], ...about }];
    const files = { "manifest.yaml": manifest("acme", [{ name: "ag2" }]), "acme.yaml": { ...definitions, events } };
    const conventions = await loadRegistry(writeFiles(files));
    const report = await check(asLines(log("approved"), log("closed")), { conventions });
    expect(report).toMatchObject({
      otherSignals: 1,
      findings: [{ code: "missing-attribute", attribute: "acme.note" }],
    });
  });

  it("holds a log event's body to its schema", async () => {
    const findingsOf = async (body) => aboveNotes(await checkUnderAcme(log("acme.approved", {}, { body })));
    expect(await findingsOf({ by: "a clerk" })).toEqual([]);
    expect(await findingsOf({})).toMatchObject([{ code: "invalid-body", message: expect.stringContaining("'by'") }]);
  });

  it.each([
    [{ "acme.shop.id": "1" }, ["acme.shop.city"]],
    [{ "acme.shop.id": "1", "acme.shop.city": "Oslo" }, []],
    [{ "acme.shop.city": "Oslo" }, []],
  ])("requires an entity's attributes only of a resource that is one: %j", async (resource, missing) => {
    for (const record of [chat({}, { resource }), point({}, { resource })]) {
      expect((await checkUnderAcme(record)).findings.map(({ attribute }) => attribute)).toEqual(missing);
    }
  });

  it("has its coverage reported", async () => {
    const refunds = point({}, { name: "acme.refunds", unit: "{refund}", type: "sum", monotonic: true });
    const resource = { "acme.shop.id": "1", "acme.shop.city": "Oslo" };
    const report = await checkUnderAcme(http({}, { name: "refund", resource }), refunds, refunds);
    expect(Object.fromEntries(report.coverage.map(({ id, seen }) => [id, seen]))).toEqual({
      ...{ "acme.note": 0, "acme.shop.city": 1, "acme.shop.id": 1, "acme.shop": 1 },
      ...{ "acme.refund": 1, "acme.approved": 0, "acme.refunds": 2 },
    });
    for (const format of ["text", "sarif", "github", "junit"]) {
      expect(await formatReport(report, format)).toContain("attributes: acme.note, acme.approved.");
    }
  });
});

it.each(["1.36", "1.41", "0.1.0", "ag2-python"])("all that the middleware writes in %s passes", async (semconv) => {
  const sdk = startSdk();
  const middleware = new TelemetryMiddleware({
    ...sdk.providers,
    semconv,
    agentName: "triage",
    captureContent: "SPAN_AND_EVENT",
  });
  const request = {
    provider: "openai",
    model: "m",
    baseUrl: "https://api.openai.com",
    messages: [{ role: "user", content: "Hello" }],
  };
  const usage = { inputTokens: 150, outputTokens: 20, cacheReadTokens: 100, reasoningTokens: 5 };
  const fail = async () => Promise.reject(new RangeError("No stock"));
  await middleware.onTurn({ conversationId: "c1" }, async () => {
    await middleware.onLlmCall(request, async (call) =>
      call.report({ id: "r", usage, finishReasons: ["stop"], messages: [{ role: "assistant", content: "Hi" }] }),
    );
    await middleware.onLlmCall(request, fail).catch(() => {});
    await middleware.onEmbeddings({ provider: "openai", model: "e" }, async () => ({ usage: { prompt_tokens: 3 } }));
    await middleware.onRetrieval({ query: "a" }, async () => []);
    await middleware.onToolExecution({ name: "find" }, () =>
      middleware.onHumanInput({ prompt: "Sure?" }, async () => "yes"),
    );
    await middleware.onToolExecution({ name: "find" }, fail).catch(() => {});
  });
  const metrics = Object.values(await sdk.metrics());
  const scopeMetrics = metrics.map((metric) => ({ scope: metric.scope, metrics: [metric] }));
  const requests = [
    JsonTraceSerializer.serializeRequest(sdk.spans()),
    JsonLogsSerializer.serializeRequest(sdk.logs()),
    JsonMetricsSerializer.serializeRequest({ resource: sdk.spans()[0].resource, scopeMetrics }),
  ];
  const input = requests.map((bytes) => `${Buffer.from(bytes)}\n`).join("");
  for (const options of [{}, { semconv }]) {
    const report = await check(input, { complete: true, ...options });
    expect([aboveNotes(report), report.otherSignals]).toEqual([[], 0]);
    expect(Math.min(report.logRecords, report.dataPoints)).toBeGreaterThan(0);
  }
});

describe.skipIf(!hasShared)("the frameworks' metrics and logs", () => {
  const lacks = (key, ...names) => names.map((name) => `missing-attribute metric ${name} ${key}`);
  const [OPERATION, TOKENS] = ["gen_ai.operation.name", "gen_ai.client.token.usage"];
  const adkAgents = lacks(
    OPERATION,
    ...["duration", "inference_calls", "tool_calls"].map((name) => `gen_ai.invoke_agent.${name}`),
  );
  /** Model-labelled against upstream's definitions. A file that is not here has no error. */
  const TRUE_ERRORS = {
    // Its agents' points have only the agent's name.
    "adk.metrics": adkAgents,
    "adk-legacy.metrics": adkAgents,
    // Its points name no operation, and the unit is `token`.
    "langgraph-openllmetry.metrics": [...lacks(OPERATION, DURATION, TOKENS), `wrong-unit metric ${TOKENS}`],
    // It has an address without a port, and the unit is `tokens`.
    "maf.metrics": [...lacks("server.port", DURATION, TOKENS), `wrong-unit metric ${TOKENS}`],
    // These have only names of their own, or plain lines.
    ...Object.fromEntries(
      ["strands.metrics", "strands-3turns.metrics", "strands-latest.metrics", "mastra.logs"].map((name) => [
        name,
        ["nothing-checked"],
      ]),
    ),
  };
  const names = globSync("*.{metrics,logs}.jsonl", { cwd: shared("corpus/frameworks") }).map((file) =>
    file.replace(".jsonl", ""),
  );
  const validate = (name, options) => validateFiles([shared("corpus/frameworks", `${name}.jsonl`)], options);

  it.each(names)("%s has only its true errors", async (name) => {
    const errors = (await validate(name)).findings.filter(({ level }) => level === "error");
    const described = errors.map(({ code, message, attribute }) =>
      [code, /^(metric|log event) [^:]*/.exec(message)?.[0], attribute].filter(Boolean).join(" "),
    );
    expect(described).toEqual(TRUE_ERRORS[name] ?? []);
  });

  it.each([
    ["openai-v2", true],
    ["adk", true],
    ["adk-legacy", true],
    ["openai-v2-content", false],
    ["langgraph-openlit", false],
  ])("the logs of %s pass the content gate: %s", async (name, passes) => {
    const report = await validate(`${name}.logs`, { forbidContent: true });
    expect([report.passed, codesOf(report).includes("forbidden-content")]).toEqual([passes, !passes]);
  });
});

import { describe, expect, it } from "vitest";
import { assertConforms, toConform, validateFiles, validateSpans } from "../dist/index.js";
import { chat, check, event, http, MESSAGES, stamp } from "./fixtures.js";

const gate = (spans, options = {}) => validateSpans([spans].flat(), { forbidContent: true, ...options });
const summary = ({ findings }) => findings.map(({ level, code, attribute }) => [level, code, attribute]);

describe("undeclared text", () => {
  it("fails for each key with free text, and is one note for all tokens", () => {
    const report = gate([
      chat({ question: "Where is SECRET?", order: "SECRET" }),
      http({ tenant: "t1" }, { n: 2, parent: 1 }),
    ]);
    expect(summary(report)).toEqual([
      ["error", "undeclared-text", "question"],
      ["note", "undeclared-text", undefined],
    ]);
    expect(report.findings[1]).toMatchObject({ count: 2, message: expect.stringContaining('"order", "tenant"') });
    expect(JSON.stringify(report)).not.toContain("SECRET");
  });

  it("is found on events, the resource and the scope", () => {
    const text = { note: "a b" };
    const report = gate(
      chat({}, { events: [event("step", text)], resource: text, scope: { name: "a", attributes: text } }),
    );
    expect(report.findings.map(({ message }) => message.split(":")[0])).toEqual([
      "gen_ai.client.inference, event step",
      "resource",
      "scope",
    ]);
  });

  it("is found in a field that the mirror does not define", async () => {
    const report = await check(chat({}, { input: "a b" }), { forbidContent: true });
    expect(summary(report)).toEqual([["error", "undeclared-text", "span.input"]]);
  });

  it("passes where keepText names the key", () => {
    expect(gate(chat({ "acme.note": "a b", "acme.id": "1" }), { keepText: ["acme.*"] }).findings).toEqual([]);
  });

  it("still names the key that fails after thousands of tokens", () => {
    const tokens = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`k${index}`, "a"]));
    expect(summary(gate(chat({ ...tokens, question: "a b" })))).toEqual([
      ["error", "undeclared-text", "question"],
      ["note", "undeclared-text", undefined],
    ]);
  });
});

it("notes sensitive keys together, and fails each once its rule is raised", () => {
  const span = chat({ "url.full": "https://a.test", "db.query.text": "SELECT 1" });
  expect(summary(gate(span, { failOn: "warning" }))).toEqual([["note", "sensitive-text", undefined]]);
  expect(summary(gate(span, { rules: { "sensitive-text": "error" } }))).toEqual([
    ["error", "sensitive-text", "db.query.text"],
    ["error", "sensitive-text", "url.full"],
  ]);
});

describe("error text", () => {
  const exception = event("exception", { "exception.type": "Error", "exception.message": "socket hang up" });
  const failure = { n: 2, parent: 1, status: "ERROR", status_message: "socket hang up", events: [exception] };
  const codesWith = (other) => summary(gate([chat(), other])).map(([level, code]) => `${level} ${code}`);

  it("is only a note on an ordinary request or query", () => {
    const query = { ...failure, name: "SELECT id FROM orders WHERE name = ?", attributes: { "db.system": "mysql" } };
    expect(codesWith(http({ "http.error_message": "socket hang up" }, failure))).toEqual(["note sensitive-text"]);
    expect(codesWith({ ...http({}, failure), ...query })).toEqual(["note sensitive-text"]);
  });

  it.each([
    ["a model call that has HTTP keys", chat({ "http.request.method": "POST" }, failure)],
    ["a dialect's span that has them", http({ "openinference.span.kind": "CHAIN" }, failure)],
    ["a span that could be any library's", { ...http({}, failure), attributes: {} }],
  ])("fails on %s", (_, other) => {
    expect(codesWith(other)).toContain("error forbidden-content");
  });
});

describe("a stamp that names a registry that was not given", () => {
  const stamped = (attributes) => chat({ ...stamp("gen-ai@1.41,acme@1.0.0"), ...attributes });

  it("fails the gate even for one undeclared word", () => {
    expect(summary(gate(stamped({ "acme.note": "SECRET" })))).toContainEqual([
      "error",
      "unknown-registry",
      "acme.note",
    ]);
  });

  it("is a note without such text, or without the gate", () => {
    const note = [["note", "unknown-registry", undefined]];
    expect(summary(gate(stamped({ "acme.cents": 5 })))).toEqual(note);
    expect(summary(validateSpans([stamped({ "acme.note": "SECRET" })]))).toEqual(note);
  });
});

it.each([
  ["spanwright", { [MESSAGES]: "[]" }, "captureContent: false"],
  ["spanwright", { question: "a b" }, "content: true"],
  ["opentelemetry.instrumentation.ag2", { [MESSAGES]: "[]" }, "capture_content=False"],
  ["gen_ai", { [MESSAGES]: "[]" }, "recordInputs"],
  ["gen_ai", { "error.message": "a b" }, /^It comes from "gen_ai".*ShimExporter/],
  ["acme-llm", { [MESSAGES]: "[]" }, 'capture off in "acme-llm"'],
  ["acme-llm", { "it's": "a b" }, "--keep-text 'it'\\''s'"],
])("advises the user of %s on %j", (name, attributes, advice) => {
  const { findings } = gate(chat(attributes, { scope: { name } }));
  expect(findings.find(({ level }) => level === "error").fix).toMatch(advice);
});

describe("an input of which nothing was checked", () => {
  it.each([
    ["other libraries' spans", http()],
    ["the spans of a registry that was not given", http(stamp("gen-ai@1.41,acme@1.0.0"))],
  ])("fails with only %s", async (_, span) => {
    expect(summary(await check(span))).toContainEqual(["error", "nothing-checked", undefined]);
    expect(validateSpans([span]).passed).toBe(false);
  });

  it("passes once one span has a type", () => {
    expect(validateSpans([http(), chat({}, { n: 2, parent: 1 })]).findings).toEqual([]);
  });
});

it("refuses a misspelt option in every function", async () => {
  const refusal = 'There is no option "forbid_content". Did you mean "forbidContent"?';
  for (const validate of [validateSpans, assertConforms, toConform]) {
    expect(() => validate([chat()], { forbid_content: true })).toThrow(refusal);
  }
  await expect(validateFiles(["spans.jsonl"], { forbid_content: true })).rejects.toThrow(refusal);
});

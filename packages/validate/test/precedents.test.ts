import fc from "fast-check";
import { expect, it } from "vitest";
import { conventions as builtIn } from "#conventions/data";
import { parseSelection } from "#model";
import { loadRegistry } from "#registry";
import { allRecordings } from "../../../test/support/paths.js";
import { recordsIn } from "../../../test/support/records.js";
import { attribute, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { Classifier } from "../dist/span/classifier.js";
import { agent, chat, envelope, http, tool } from "./fixtures.js";

function expectAgreement(conventions, semconv) {
  const selection = semconv && parseSelection(conventions, semconv);
  const [remembering, plain] = [true, false].map((remember) => new Classifier(conventions, selection, { remember }));
  const outline = (classified) => {
    const { rules, ...rest } = classified ?? {};
    return JSON.stringify([rules?.type?.id, rules?.edition.source.label, rules?.edition.source.by, rest]);
  };
  return (record) => {
    expect(outline(remembering.classify(record))).toBe(outline(plain.classify(record)));
  };
}

it("classifies every recorded span as it would without precedents", async () => {
  const records = [];
  for (const [name, path] of allRecordings)
    if (/^(?!cases).*\.(otlp|mirror)\.jsonl$/.test(name)) records.push(...(await recordsIn(path)));
  expect(records.length).toBeGreaterThan(200);
  for (const semconv of [undefined, "1.36"])
    [...records, ...records.toReversed()].forEach(expectAgreement(builtIn, semconv));
}, 60_000);

it("does so for spans that differ in any one thing that tells a version or a type", async () => {
  const definitions = {
    attributes: [attribute("acme.id"), attribute("acme.system")],
    spans: [
      span("acme.named", { name: "named {acme.id}", attributes: [required("acme.id")] }),
      span("acme.failed", { match: { present: "acme.id", status: "error" }, attributes: [required("acme.id")] }),
      span("acme.call", { kind: "client", attributes: [required("acme.system")] }),
      span("acme.redis", { kind: "client", note: "`acme.system` MUST be set to `redis`." }),
    ],
  };
  const files = { "manifest.yaml": manifest("acme", [{ name: "ag2" }]), "a.yaml": definitions };
  const agrees = expectAgreement(await loadRegistry(writeFiles(files)));
  const change = fc.constantFrom(
    ...Object.entries({
      "gen_ai.operation.name": ["chat", "execute_tool", "invoke_runner", "embeddings", 7],
      "gen_ai.system": ["openai", "az.ai.openai", "vertex_ai", "xai"],
      "gen_ai.provider.name": ["openai", "aws.bedrock", "x_ai", undefined],
      "ag2.span.type": ["llm", "tool", "envelope"],
      "openinference.span.kind": ["LLM", "TOOL"],
      "spanwright.conventions": ["gen-ai@1.36", "gen-ai@0.1.0", "gen-ai@9", "other@1"],
      "acme.system": ["redis", "sql"],
      "acme.id": ["1"],
    }).flatMap(([key, values]) => values.map((value) => [key, value])),
  );
  const url = (version) => `https://opentelemetry.io/schemas/${version}`;
  const fields = fc.record(
    {
      name: fc.constantFrom("chat x", "named 1", "execute_tool x", "redis"),
      kind: fc.constantFrom("CLIENT", "INTERNAL"),
      status: fc.constant("ERROR"),
      scope: fc.constantFrom(
        { name: "ai" },
        { name: "litellm" },
        ...["1.30.0", "1.41.0"].map((v) => ({ name: "a", schema_url: url(v) })),
      ),
    },
    { requiredKeys: [] },
  );
  const records = fc
    .tuple(fc.constantFrom(chat, tool, agent, envelope, http), fc.array(change, { maxLength: 2 }), fields)
    .map(([make, changes, more]) => make(Object.fromEntries(changes), more));
  fc.assert(fc.property(records, agrees), { seed: 3, numRuns: 4000 });
}, 60_000);

it("does so when every span has a shape or a name of its own", () => {
  const agrees = expectAgreement(builtIn);
  for (let index = 0; index < 8000; index++) {
    agrees(chat({ [`row.${index}.a`]: 1, b: 1, c: 1 }));
    if (index < 100)
      agrees(http({ "gen_ai.request.model": "m" }, { name: index % 2 ? `chat ${index}` : `GET /${index}` }));
  }
}, 60_000);

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { generate } from "#generator";
import { loadRegistry } from "#registry";
import { collectorBinary, startOtlpCollector } from "../../support/collector.js";
import { scratch } from "../../support/paths.js";

beforeAll(() => collectorBinary());

test("the Collector's schema processor brings a 1.26 span to 1.41 by the generated file", async () => {
  const out = scratch();
  await generate(await loadRegistry("gen-ai"), { out, targets: ["otel-schema"] });
  const text = readFileSync(join(out, "otel-schema/gen-ai-1.41.0.yaml"), "utf8");
  // The processor fetches a schema from its own URL, so the file moves to loopback.
  const server = createServer((_, response) => response.end(text.replace("https://opentelemetry.io", origin)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;

  const output = join(out, "spans.jsonl");
  const configs = [{ processors: { schema: { targets: [`${origin}/schemas/1.41.0`] } } }];
  const collector = await startOtlpCollector({ output, processors: ["schema"], configs });
  onTestFinished(async () => void (await collector.stop()));
  const attributes = [
    { key: "gen_ai.system", value: { stringValue: "openai" } },
    { key: "gen_ai.usage.prompt_tokens", value: { intValue: "12" } },
  ];
  const spans = [{ traceId: "1".repeat(32), spanId: "1".repeat(16), name: "chat", attributes }];
  const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ schemaUrl: `${origin}/schemas/1.26.0`, spans }] }] });
  await fetch(collector.url, { method: "POST", headers: { "content-type": "application/json" }, body });
  await collector.stop();

  const [scope] = JSON.parse(readFileSync(output, "utf8")).resourceSpans[0].scopeSpans;
  expect(scope.schemaUrl).toBe(`${origin}/schemas/1.41.0`);
  expect(scope.spans[0].attributes.map(({ key }) => key).sort()).toEqual([
    "gen_ai.provider.name",
    "gen_ai.usage.input_tokens",
  ]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { providerAt, reconcileTokens, tokenRule } from "#model";

test.each([
  ["anthropic", { input: 10, output: 5, cacheRead: 3, cacheWrite: 4 }, [17, 5]],
  ["anthropic", { input: 10, output: 5, cacheRead: 3, total: 15 }, [10, 5]],
  ["anthropic", { input: 10, output: 5, cacheRead: 800, total: 15 }, [810, 5]],
  ["amazon-bedrock", { input: 200, output: 5, cacheRead: 800 }, [1000, 5]],
  ["openai", { input: 10, output: 5, cacheRead: 800 }, [10, 5]],
  ["openai", { input: 32, output: 208, reasoning: 150, total: 390 }, [32, 358]],
  ["xai", { input: 32, output: 208, reasoning: 150, total: 240 }, [32, 208]],
  ["xai", { input: 32, output: 9, reasoning: 94 }, [32, 103]],
  ["google.vertex.chat", { input: 10, output: 20, total: 530 }, [10, 520]],
  ["gemini", { input: 10, output: 20, cacheRead: 5, reasoning: 5, total: 35 }, [10, 25]],
  ["acme", { input: 10, output: 20, cacheRead: 11, reasoning: 5, total: 999 }, [21, 20]],
  [undefined, {}, [undefined, undefined]],
])("%s: %j", (provider, counts, expected) => {
  const { input, output } = reconcileTokens(counts, tokenRule(provider));
  expect([input, output]).toEqual(expected);
});

test("a true total is met, whatever was left out and whatever the rule", () => {
  const [count, rule] = [fc.nat(50), fc.constantFrom("included", "apart", undefined)];
  const property = fc.property(
    fc.record({ fresh: count, cacheRead: count, text: count, reasoning: count }),
    fc.tuple(fc.boolean(), fc.boolean()),
    fc.record({ cache: rule, reasoning: rule }),
    ({ fresh, cacheRead, text, reasoning }, [hasCache, hasReasoning], rule) => {
      const total = fresh + cacheRead + text + reasoning;
      const [input, output] = [fresh + (hasCache ? cacheRead : 0), text + (hasReasoning ? reasoning : 0)];
      const result = reconcileTokens({ input, output, cacheRead, reasoning, total }, rule);
      expect(result.input + result.output).toBe(total);
    },
  );
  fc.assert(property, { seed: 1 });
});

test.each([
  ["api.openai.com", 443, "openai"],
  ["api.openai.com.example.org", 443, undefined],
  ["us-central1-aiplatform.googleapis.com", 443, "gcp.vertex_ai"],
  ["localhost", 11434, "ollama"],
  ["localhost", 8080, undefined],
])("the provider at %s:%d is %s", (host, port, provider) => {
  expect(providerAt(host, port)).toBe(provider);
});

import { calcPrice, findProvider } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createPricer, sumOfCosts } from "#traces";

const micros = (date) => Date.parse(date) * 1000;
const spend = (provider, requestModel, tokens, extra = {}) => ({
  role: "model_call",
  start: micros("2025-10-01T12:00Z"),
  provider,
  requestModel,
  counted: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0, ...tokens },
  ...extra,
});
const costOf = (...args) => createPricer()(spend(...args));

test("cached input is charged at its own rates", () => {
  const tokens = { input: 10_000, cacheRead: 6000, cacheWrite: 3000, output: 500 };
  expect(costOf("anthropic", "claude-sonnet-4-5", tokens).usd).toBeCloseTo(
    (1000 * 3 + 6000 * 0.3 + 3000 * 3.75 + 500 * 15) / 1e6,
    12,
  );
});

test("a long prompt moves the whole call to the higher tier, but a sum of calls stays in the lower", () => {
  const usd = (input, extra = {}) => costOf("gcp.gemini", "gemini-2.5-pro", { input, output: 1000 }, extra).usd;
  expect(usd(200_000)).toBeCloseTo((200_000 * 1.25 + 1000 * 10) / 1e6, 12);
  expect(usd(200_001)).toBeCloseTo((200_001 * 2.5 + 1000 * 15) / 1e6, 12);
  expect(usd(200_001, { role: "turn" })).toBeCloseTo((200_001 * 1.25 + 1000 * 10) / 1e6, 12);
});

test("a call has the price of its own day", () => {
  const on = (date) => costOf("openai", "o3", { input: 1e6 }, { start: micros(date) }).usd;
  expect([on("2025-05-01"), on("2025-07-01")]).toEqual([10, 2]);
});

test.each([
  ["aws.bedrock", "us.anthropic.claude-sonnet-4-20250514-v1:0"],
  ["azure.ai.openai", "gpt-4o"],
  ["gcp.vertex_ai", "gemini-2.5-flash"],
  ["x_ai", "grok-4"],
  ["moonshot_ai", "kimi-k2-thinking"],
  [undefined, "gpt-4o"],
  ["strands-agents", "claude-sonnet-4-5"],
  ["gcp.gemini", "models/gemini-2.5-flash"],
  ["openai", "openai/gpt-4o-mini"],
  [undefined, "groq/llama-3.3-70b-versatile"],
  ["strands-agents", "us.anthropic.claude-sonnet-4-20250514-v1:0"],
  ["Langchain", "gpt-4o"],
])("the conventions' provider %s is found in the list", (provider, model) => {
  expect(costOf(provider, model, { input: 1000 })).toEqual({ usd: expect.toSatisfy((usd) => usd > 0), unpriced: [] });
});

test.each([
  ["openai", "my-model"],
  ["ollama", "gpt-4o"],
  ["ollama", "openai/gpt-4o"],
  [undefined, "ollama/gpt-4o"],
  ["openai", "whisper-1"],
])("%s's %s is unpriced, not free", (provider, model) => {
  expect(costOf(provider, model, { input: 1000 })).toEqual({ usd: 0, unpriced: [model] });
});

test("the user's prices win, under the requested or the answering model's name", () => {
  const price = createPricer({ "GPT-4o": { input: 1, output: "2", cache_read: 0.5 } });
  const tokens = { input: 1e6, cacheRead: 2e5, cacheWrite: 1e5, output: 1e6 };
  const cost = price(spend("openai", "gpt-4o", tokens, { responseModel: "gpt-4o-2024-08-06" }));
  expect(sumOfCosts(cost, price(spend("acme", "x", tokens)))).toEqual({ usd: 2.9, unpriced: ["x"] });
});

test.each([
  [{ m: { input: 1, ouput: 2 } }, 'Did you mean "output"?'],
  [{ m: { input: "$1" } }, '"input" must be a number'],
  [{ m: { input: " " } }, '"input" must be a number'],
  [{ m: { output: 2 } }, '"input" must be a number'],
  [{ m: 3 }, 'The price of "m"'],
  [["m"], "Give prices by model"],
])("%j is refused", (prices, message) => expect(() => createPricer(prices)).toThrow(message));

test("any call costs what the price library's own sum says", () => {
  const models = ["openai", "anthropic", "google", "deepseek", "perplexity", "x-ai"].flatMap((providerId) =>
    findProvider({ providerId }).models.map(({ id }) => [providerId, id]),
  );
  const price = createPricer();
  const counts = fc.array(fc.integer({ min: 1, max: 150_000 }), { minLength: 5, maxLength: 5 });
  const dates = fc.date({ min: new Date("2025-01-01"), max: new Date("2027-01-01"), noInvalidDate: true });
  const property = fc.property(fc.constantFrom(...models), counts, dates, ([providerId, model], parts, timestamp) => {
    const [plain, cacheRead, cacheWrite, text, reasoning] = parts;
    const [input, output] = [plain + cacheRead + cacheWrite, text + reasoning];
    const start = timestamp.getTime() * 1000;
    const ours = price(spend(providerId, model, { input, output, cacheRead, cacheWrite, reasoning }, { start }));
    fc.pre(ours.unpriced.length === 0);
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      output_reasoning_tokens: reasoning,
    };
    expect(ours.usd).toBeCloseTo(calcPrice(usage, model, { providerId, timestamp }).total_price, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

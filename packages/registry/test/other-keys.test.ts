import { expect, it } from "vitest";
import { ContentFilter } from "#shims/core";
import { faults, load } from "./support.js";

it("lets a registry and its dialect say what other keys hold", async () => {
  const conventions = await load({
    "keys.yaml": `
      other_keys:
        - { safe: [queue.*], sensitive: queue.secret.*, content: queue.body }
        - { events: cache.*, safe: key, content_if: { key: "^prompt:" } }`,
    "dialects.yaml": `
      dialects:
        - { name: shop, brief: A shop., base: acme@1.0.0, match: { scope: shop }, keys: { safe: shop.till } }`,
  });
  const reasonFor = (key, value, event) => {
    const reasons = [];
    const holder = { in: event ? "event" : "attribute", event };
    new ContentFilter(conventions).stripAttributes({ [key]: value }, holder, ({ reason }) => reasons.push(reason));
    return reasons[0] ?? "safe";
  };
  expect(["queue.name", "queue.secret.a", "queue.body", "shop.till", "key"].map((key) => reasonFor(key, "a"))).toEqual([
    "safe",
    "sensitive",
    "content",
    "safe",
    "undeclared",
  ]);
  expect([reasonFor("key", "a", "cache.hit"), reasonFor("key", "prompt:a", "cache.hit")]).toEqual(["safe", "content"]);
});

it("reports a misspelt list and a broken expression where they are", async () => {
  const found = await faults({ "keys.yaml": 'other_keys:\n  contnet: a\n  content_if: { a: "(" }\n' });
  expect(found).toMatchObject([
    { at: "keys.yaml:2:3", code: "unknown-key" },
    { at: "keys.yaml:3:20", code: "wrong-value" },
  ]);
});

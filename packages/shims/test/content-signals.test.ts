import fc from "fast-check";
import { expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { ContentFilter } from "#shims/core";

const filter = new ContentFilter(conventions);
const log = (name, body, fields = {}) => ({ name, body, attributes: {}, at: "", observed_at: "", ...fields });
const call = (fields) => ({ id: "call_1", type: "function", function: { name: "find", ...fields } });
const choice = (message) =>
  log("gen_ai.choice", { index: 0, finish_reason: "stop", message: { role: "assistant", ...message } });

test("a message event keeps what it would hold with capture off", () => {
  const off = choice({ tool_calls: [call()] });
  expect(filter.stripLog(choice({ content: "hello", tool_calls: [call({ arguments: { n: 5 } })] }))).toEqual(off);
  expect(filter.stripLog(off)).toBe(off);
});

test.each(["<elided>", "[REDACTED]", "", null, [], {}])("%j is not content", (content) => {
  const record = log("gen_ai.user.message", { content });
  expect(filter.stripLog(record)).toBe(record);
});

test("an event that is named by an attribute follows that name's rules", () => {
  const attributes = { "event.name": "gen_ai.tool.message" };
  expect(filter.stripLog(log("", { id: "call_1", content: "sunny" }, { attributes })).body).toEqual({ id: "call_1" });
});

test("a plain line loses its body, unless that is kept by name", () => {
  const line = log("", "Paid by ann@example.com", { severity_text: "INFO" });
  expect(filter.stripLog(line)).toEqual({ ...line, body: null });
  expect(new ContentFilter(conventions, ["body"]).stripLog(line)).toBe(line);
});

test("no text survives anywhere in a body but under the few safe fields", () => {
  const keys = fc.constantFrom("content", "message", "tool_calls", "function", "arguments", "other", "__proto__");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constant("SECRET"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(keys, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const names = fc.constantFrom("", "gen_ai.choice", "gen_ai.assistant.message", "shop.sold");
  const isClean = (name, body) => !JSON.stringify(filter.stripLog(log(name, body))).includes("SECRET");
  fc.assert(fc.property(names, value, isClean), { seed: 3, numRuns: 300 });
});

test("a data point loses text from its attributes, exemplars, metadata and resource", () => {
  const text = { note: "SECRET" };
  const attributes = { "gen_ai.request.model": "m" };
  const point = {
    name: "a",
    attributes: { ...attributes, ...text },
    exemplars: [{ attributes: text }],
    metadata: text,
    resource: text,
  };
  expect(filter.stripPoint(point)).toEqual({
    name: "a",
    attributes,
    exemplars: [{ attributes: {} }],
    metadata: {},
    resource: {},
  });
});

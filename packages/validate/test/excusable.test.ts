import { expect, test } from "vitest";
import { EXCUSABLE_RULES } from "../../registry/src/format/rules.js";
import { RELATION_RULES } from "../src/catalogue/relation-rules.js";
import { SPAN_RULES } from "../src/catalogue/span-rules.js";

test("a dialect may name any rule on a span's conventions or relations", () => {
  const codes = Object.keys({ ...SPAN_RULES, ...RELATION_RULES });
  expect(codes.filter((code) => !EXCUSABLE_RULES.includes(code))).toEqual(["unknown-version", "unknown-registry"]);
});

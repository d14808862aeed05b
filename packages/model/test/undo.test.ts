import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { modelAt, undoChanges } from "../src/index.js";

const documented = { registry: "acme", brief: "", stability: "stable" };
const member = (value) => ({ id: value, value, brief: "", stability: "stable" });
const attribute = (id, more = {}) => ({ id, type: "string", field: id, ...documented, ...more });
const use = (key, more = {}) => ({ key, level: "recommended", ...more });
const span = (id, more = {}) => ({
  id,
  kinds: ["client"],
  names: ["{op} {id}"],
  links: [],
  events: ["paid"],
  builders: [],
  attributes: [use("id", { level: "required", samplingRelevant: true }), use("op")],
  ...documented,
  ...more,
});

const BASE_MATCH = { attributes: { op: ["buy", "sell"] }, kinds: ["client"] };
const MODEL = {
  attributes: [
    attribute("id"),
    attribute("op", { members: ["buy", "sell"].map(member) }),
    attribute("part", { atMost: "id" }),
  ],
  spans: [
    span("audit", {
      parents: ["order"],
      links: [{ name: "of", targets: ["order"], level: "required", attributes: { op: "buy" }, agreesOn: ["id"] }],
    }),
    span("order", { match: BASE_MATCH, builders: [{ name: "buy", fixed: { op: "buy" } }] }),
    span("rush", { refines: "order", names: ["rush"], match: { ...BASE_MATCH, present: ["id"] } }),
  ],
  events: [{ id: "paid", name: "paid.{id}", attributes: [use("id")], ...documented }],
  metrics: [],
  entities: [],
};

const before = (...changes) => undoChanges(MODEL, changes);
const find = (entries, id) => entries.find((entry) => entry.id === id);
const keys = (signal) => signal.attributes.map(({ key }) => key);
const rename = (from, to, more = {}) => ({ op: "rename", section: "attributes", from, to, ...more });
const edit = (field, from, to) => ({ op: "edit", section: "spans", id: "order", field, from, to });

describe("undoing", () => {
  test("an addition removes the entry and what refers to it", () => {
    const model = before(
      { op: "add", section: "attributes", ids: ["op"] },
      { op: "add", section: "events", ids: ["paid"] },
    );
    expect(find(model.attributes, "op")).toBeUndefined();
    expect(find(model.spans, "order")).toMatchObject({ attributes: [{ key: "id" }], events: [] });
  });

  test("a removal puts the entry back in order", () => {
    const model = before({ op: "remove", section: "attributes", definition: attribute("old") });
    expect(model.attributes.map(({ id }) => id)).toEqual(["id", "old", "op", "part"]);
  });

  test("an attribute's rename reaches every mention of it", () => {
    const model = before(rename("$&", "id"), rename("verb", "op"));
    expect(JSON.stringify(model)).not.toMatch(/"(id|op)"(?!:")(?!,"(registry|brief))|\{(id|op)\}/);
    expect(find(model.spans, "order").names).toEqual(["{verb} {$&}"]);
  });

  test("a rename on some signals reaches their refinements and nothing else", () => {
    const model = before(rename("part", "id", { on: { spans: ["order"] } }));
    expect(model.spans.map(keys)).toEqual([
      ["id", "op"],
      ["op", "part"],
      ["op", "part"],
    ]);
    expect(model.attributes).toEqual(MODEL.attributes);
  });

  test("a span type's rename reaches refinements, parents and links", () => {
    const model = before({ op: "rename", section: "spans", from: "sale", to: "order" });
    expect(find(model.spans, "rush").refines).toBe("sale");
    expect(find(model.spans, "audit")).toMatchObject({ parents: ["sale"], links: [{ targets: ["sale"] }] });
  });

  test("a value map splits merged values, in members, matches, builders and links", () => {
    const model = before({
      op: "map_values",
      key: "op",
      values: [
        ["get", "buy"],
        ["take", "buy"],
      ],
    });
    expect(find(model.attributes, "op").members.map(({ value }) => value)).toEqual(["get", "take", "sell"]);
    expect(find(model.spans, "order")).toMatchObject({
      match: { attributes: { op: ["get", "take", "sell"] } },
      builders: [{ fixed: { op: "get" } }],
    });
    expect(find(model.spans, "audit").links[0].attributes).toEqual({ op: "get" });
  });

  test("added and removed values restores the members", () => {
    const model = before(
      { op: "add_values", key: "op", values: ["buy"] },
      { op: "remove_values", key: "op", members: [member("lend")] },
    );
    expect(find(model.attributes, "op").members.map(({ value }) => value)).toEqual(["sell", "lend"]);
  });

  test("a level replaces the requirement and keeps the rest of the use", () => {
    const level = (key, from) => ({ op: "level", keys: [key], on: { spans: ["order"] }, from, to: null });
    const model = before(level("id", { level: "opt_in" }), level("op", null), level("part", { level: "required" }));
    const expected = [use("id", { level: "opt_in", samplingRelevant: true }), use("part", { level: "required" })];
    expect(model.spans.map(({ attributes }) => attributes)).toEqual([MODEL.spans[0].attributes, expected, expected]);
  });

  test("an edit changes a refinement only in what it inherited", () => {
    const model = before(edit("kinds", ["server"], ["client"]), edit("names", ["order"], ["{op} {id}"]));
    expect(find(model.spans, "rush")).toMatchObject({ kinds: ["server"], names: ["rush"] });
  });

  test("an edit of a match leaves a refinement its own part", () => {
    const model = before(edit("match", { absent: ["part"] }, BASE_MATCH));
    expect(find(model.spans, "rush").match).toEqual({ present: ["id"], absent: ["part"] });
  });
});

test("modelAt undoes later versions and then the dialect, and leaves a registry that is not named", () => {
  const versions = [[], [rename("first", "second")], [rename("second", "id")]].map((changes, index) => ({
    version: `${index}`,
    changes,
  }));
  const dialects = [{ name: "slang", changes: [rename("odd", "second")] }];
  const conventions = { model: MODEL, registries: [{ name: "acme", versions, dialects }] };
  const keyAt = (selection) => keys(modelAt(conventions, selection).events[0])[0];
  expect([{}, { acme: "1" }, { acme: "0" }].map((versions) => keyAt({ versions }))).toEqual(["id", "second", "first"]);
  expect(keyAt({ versions: { acme: "1" }, dialect: "slang" })).toBe("odd");
});

describe("for any history", () => {
  const key = fc.constantFrom("id", "op", "part");
  const fresh = fc.oneof(fc.constantFrom("__proto__", "constructor", "$1"), fc.stringMatching(/^[a-z]{5}$/));
  const requirement = fc.constantFrom(null, { level: "required" }, { level: "opt_in" });
  const change = fc.oneof(
    fc.tuple(fresh, key).map(([from, to]) => rename(`${from}.${to}`, to)),
    key.map((id) => ({ op: "add", section: "attributes", ids: [id] })),
    fc.record({
      op: fc.constant("level"),
      keys: fc.tuple(key),
      on: fc.constant({ spans: ["order"] }),
      from: requirement,
    }),
    fc.constantFrom(edit("kinds", ["server"], ["client"]), edit("match", null, BASE_MATCH)),
    fc.tuple(fc.oneof(key, fresh), fresh).map(([id, old]) => ({ op: "map_values", key: id, values: [[old, "buy"]] })),
  );
  const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 200 });

  test("the model and the changes are left as they were", () => {
    check(fc.array(change), (changes) => {
      const snapshot = JSON.stringify([MODEL, changes]);
      undoChanges(MODEL, changes);
      expect(JSON.stringify([MODEL, changes])).toBe(snapshot);
    });
  });

  test("undoing in two parts gives the same as undoing at once", () => {
    check(fc.array(change, { maxLength: 4 }), fc.array(change, { maxLength: 4 }), (early, late) => {
      const text = (model) => JSON.parse(JSON.stringify(model));
      expect(text(undoChanges(undoChanges(MODEL, late), early))).toEqual(text(before(...early, ...late)));
    });
  });

  test("a rename or a value map followed by its opposite changes nothing", () => {
    check(key, fresh, (id, other) => {
      const map = (from, to) => ({ op: "map_values", key: "op", values: [[from, to]] });
      expect(before(rename(id, other), rename(other, id), map("buy", other), map(other, "buy"))).toEqual(MODEL);
    });
  });
});

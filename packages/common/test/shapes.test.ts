import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { perShape } from "../src/shapes.js";

test("decides once for each list of keys, and gives what deciding afresh would", () => {
  const decide = vi.fn((keys) => keys.join());
  const shapeOf = perShape(decide);
  const objects = fc.sample(fc.dictionary(fc.constantFrom("a", "b", "c", "1"), fc.nat()), { seed: 1, numRuns: 500 });
  const expected = objects.map((object) => Object.keys(object).join());
  expect(objects.map(shapeOf)).toEqual(expected);
  expect(decide).toHaveBeenCalledTimes(new Set(expected).size);
});

test("forgets when every object has a new shape", () => {
  const decide = vi.fn((keys) => keys);
  const shapeOf = perShape(decide);
  shapeOf({ first: 1 });
  for (let id = 0; id < 30_000; id++) shapeOf({ [`id.${id}`]: 1 });
  expect(shapeOf({ first: 1 })).toEqual(["first"]);
  expect(decide).toHaveBeenCalledTimes(30_002);
});

import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadRegistry } from "#registry";
import { emit } from "../src/targets/collector/index.js";

// What the configuration does is tested against a real Collector, among the integration tests.
const conventions = await loadRegistry("ag2");
const configFor = (semconv) => emit(conventions, { semconv })[0].text;

test("converts to what builders write, unless told otherwise", () => {
  expect(configFor(undefined)).toBe(configFor("1.41"));
  expect(Object.keys(parse(configFor("1.36")).processors)).toEqual(["transform/spanwright"]);
});

test("names the changes on the way to its version that it cannot express", () => {
  expect(configFor("0.1.0")).toMatch(/^# - up to gen-ai@0\.1\.0: The converter structured_values/m);
  expect(configFor("1.36")).toMatch(/^# - from ag2-python: The converter openai_messages/m);
  expect(configFor("1.36")).not.toContain("up to gen-ai@1.37");
});

test("refuses a dialect and an unknown version", () => {
  expect(() => configFor("ag2-python")).toThrow("cannot write the dialect ag2-python");
  expect(() => configFor("1.99")).toThrow('Unknown convention version "1.99"');
});

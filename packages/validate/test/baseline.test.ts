import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratch } from "../../../test/support/paths.js";
import { agent, chat, check, codesOf, INPUT, OTHER_TRACE, OUTPUT, tool } from "./fixtures.js";

const run = (attributes = { [INPUT]: "12" }, fields = {}) => [
  agent({}, fields),
  chat({ [OUTPUT]: 3, ...attributes }, { n: 2, parent: 1, ...fields }),
  tool({}, { n: 3, parent: 1, ...fields }),
];

async function baselineOf(spans, options) {
  const baseline = join(scratch(), "baseline.json");
  const report = await check(spans, { baseline, updateBaseline: true, ...options });
  return { baseline, report, text: readFileSync(baseline, "utf8") };
}

it("accepts today's findings, however often they occur", async () => {
  const { baseline, report } = await baselineOf(run());
  expect(report).toMatchObject({ passed: true, errors: 0, accepted: 1, findings: [] });
  const twice = [...run(), ...run(undefined, { trace_id: OTHER_TRACE })];
  expect(await check(twice, { baseline })).toMatchObject({ passed: true, accepted: 2 });
});

it("is the same text for another recording", async () => {
  const other = run({ [INPUT]: "99" }, { trace_id: OTHER_TRACE }).toReversed();
  expect((await baselineOf(other)).text).toBe((await baselineOf(run())).text);
});

it("fails on a new finding of an accepted rule", async () => {
  const { baseline } = await baselineOf(run());
  const { findings } = await check(run({ [INPUT]: "12", [OUTPUT]: "3" }), { baseline });
  expect(findings).toMatchObject([{ code: "wrong-type", attribute: OUTPUT }]);
});

it("fails when a key or a span type disappears", async () => {
  const { baseline } = await baselineOf(run({ "shop.tenant": "a" }));
  expect((await check(run({}), { baseline })).findings).toMatchObject([
    { code: "lost-attribute", attribute: "shop.tenant" },
  ]);
  expect(codesOf(await check(run({ "shop.tenant": "a" }).slice(0, 2), { baseline }))).toEqual(["lost-span-type"]);
});

it("allows new keys and types, fewer list items, and a run in which nothing fails", async () => {
  const failing = { "error.type": "429", "ag2.span.cut_short": true, "shop.items.0.id": 1, "shop.items.1.id": 2 };
  const { baseline } = await baselineOf([chat(failing, { status: "ERROR" })]);
  expect((await check(run({ "shop.items.0.id": 1 }), { baseline })).findings).toEqual([]);
});

it("never accepts an unmet expectation", async () => {
  const { report } = await baselineOf(run(), { expect: ["plan"] });
  expect(codesOf(report)).toEqual(["missing-span"]);
});

it("refuses a baseline that is missing or is something else, and reads one saved on Windows", async () => {
  const { baseline, text } = await baselineOf(run());
  await expect(check(run(), { baseline: `${baseline}x` })).rejects.toThrow(/no baseline .* --update-baseline/);
  await expect(check(run(), { baseline: scratch() })).rejects.toThrow(/The baseline .* cannot be read/);
  writeFileSync(baseline, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect((await check(run(), { baseline })).passed).toBe(true);
  writeFileSync(baseline, "{}");
  await expect(check(run(), { baseline })).rejects.toThrow("is not a baseline");
});

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeView } from "#inspect";
import { spanwright } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { call, mirrorFile, node } from "../../../test/support/span-files.js";

const dataOf = (page) => JSON.parse(/id="run">(.*?)<\/script>/s.exec(readFileSync(page, "utf8"))[1]);
const sameId = { span_id: "a".repeat(16) };

test("a finding is on its own span, and not on another trace's with the same id", async () => {
  const page = join(scratch(), "run.html");
  await writeView([mirrorFile(call("many", 1, [], {}, sameId), call(1, 1, [], {}, sameId))], page);
  const { traces, findings } = dataOf(page);
  const wrongType = findings.findIndex(({ code }) => code === "wrong-type");
  expect(traces.map(({ spans }) => spans[0].findings?.includes(wrongType) ?? false)).toEqual([true, false]);
});

test("findings follow the config's rules", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "spanwright.config.yaml"), "rules: { wrong-type: note }\n");
  await spanwright(["view", mirrorFile(call("many", 1)), "-o", "run.html"], { cwd });
  expect(dataOf(join(cwd, "run.html")).findings).toContainEqual(
    expect.objectContaining({ code: "wrong-type", level: "note" }),
  );
});

test("any value under any key that the page reads is shown without a crash", async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  const page = join(scratch(), "run.html");
  await fc.assert(
    fc.asyncProperty(value, async (odd) => {
      const messages = JSON.stringify([{ role: "assistant", parts: [{ type: "tool_call", name: odd }] }]);
      const file = mirrorFile(
        node("network.envelope x", { "ag2.span.type": "envelope", "ag2.network.audience": [odd] }),
        node("agent.lifetime a", { "ag2.span.type": "agent_lifetime", "ag2.agent.id": odd }),
        call(odd, odd, [], { "gen_ai.output.messages": messages }),
      );
      expect(await writeView([file], page, { content: true })).toBe(3);
    }),
    { seed: 9, numRuns: 12, examples: [[{ toString: 1 }]] },
  );
});

test("the page never replaces an input, even one that a folder holds", async () => {
  const file = mirrorFile(call(1, 1));
  const before = readFileSync(file, "utf8");
  await expect(writeView([dirname(file)], file)).rejects.toThrow(/is an input/);
  expect(readFileSync(file, "utf8")).toBe(before);
});

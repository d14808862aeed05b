import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { computeStats, loadTree, treeAsText, writeView } from "#inspect";
import { toOtlpLine } from "#records/core";
import { validateFiles } from "#validate";
import { hasShared, scratch, shared } from "../../../test/support/paths.js";
import { call, mirrorFile, turn, usage } from "../../../test/support/span-files.js";

const DETAILS = "gen_ai.client.inference.operation.details";

/** An event on the span with this number, in the first trace. */
const event = (span, name, attributes, body = null) => ({ span, name, attributes, body });

function logFile(...events) {
  const logs = events.map(({ span, ...fields }, at) => ({
    ...fields,
    at: new Date(Date.UTC(2027, 0, 2, 12) + at).toISOString(),
    observed_at: "",
    trace_id: "1".padStart(32, "0"),
    span_id: String(span).padStart(16, "0"),
  }));
  const path = join(scratch(), "logs.jsonl");
  writeFileSync(path, `${toOtlpLine(logs)}\n`);
  return path;
}

async function totals(...files) {
  const { tokens, caveats } = await computeStats(files);
  return [tokens.input, tokens.output, ...caveats.map(({ code }) => code)];
}

async function pageOf(files, options) {
  const page = join(scratch(), "run.html");
  await writeView(files, page, options);
  return JSON.parse(/<script type="application\/json"[^>]*>(.*?)<\/script>/s.exec(readFileSync(page, "utf8"))[1]);
}

const messagesOf = ({ messages }) =>
  messages.map(({ direction, role, parts }) => `${direction} ${role} ${parts[0]?.text}`);

test("usage that is only in a log event counts on its span, once", async () => {
  const spans = mirrorFile(turn("a", [call(), call(20, 2)], usage(30, 3)));
  const logs = () => logFile(event(2, DETAILS, usage(10, 1)), event(3, DETAILS, usage(20, 2)));
  expect(await totals(logs(), spans, logs())).toEqual([30, 3]);
  expect([...treeAsText(await loadTree([spans, logs()], { where: ["agent=a"] }))].join("")).toMatch(
    /chat small.*10 in, 1 out/,
  );
});

test("a budget counts it too", async () => {
  const files = [mirrorFile(call()), logFile(event(1, DETAILS, usage(10, 1)))];
  const { findings } = await validateFiles(files, { expect: [{ budget: { input_tokens: 9 } }] });
  expect(findings).toContainEqual(expect.objectContaining({ code: "over-budget" }));
});

test("a turn holds the events of calls that have no spans", async () => {
  const logs = () => logFile(event(1, DETAILS, usage(10, 1)), event(1, DETAILS, usage(10, 1)));
  expect(await totals(mirrorFile(turn("a", [])), logs(), logs())).toEqual([20, 2, "unmatched-roll-up"]);
});

test("usage whose span is missing is a caveat", async () => {
  expect(await totals(mirrorFile(call(5, 5)), logFile(event(9, DETAILS, usage(10, 1))))).toEqual([
    5,
    5,
    "usage-without-span",
  ]);
});

test("a tree does not repeat an event's name, or show its stamp", async () => {
  const logs = logFile(event(1, "", { "event.name": "shop.sold", "spanwright.conventions": "gen-ai@1.41", items: 2 }));
  expect([...treeAsText(await loadTree([mirrorFile(call()), logs], {}))].join("")).toContain("shop.sold items=2\n");
});

test("logs alone are refused", async () => {
  await expect(totals(logFile(event(1, DETAILS, usage(10, 1))))).rejects.toThrow("no spans");
});

const said = (role, content) => [{ role, parts: [{ type: "text", content }] }];
test.each([
  [
    "one event for each",
    [
      event(1, "gen_ai.user.message", {}, { content: "SECRET question" }),
      event(1, "gen_ai.choice", {}, { index: 0, finish_reason: "stop", message: { content: "SECRET answer" } }),
    ],
  ],
  [
    "one event for the call",
    [
      event(1, DETAILS, {
        "gen_ai.input.messages": said("user", "SECRET question"),
        "gen_ai.output.messages": said("assistant", "SECRET answer"),
      }),
    ],
  ],
])("messages in %s are the span's, and are shown only when asked for", async (_, events) => {
  const files = [mirrorFile(call(1, 1)), logFile(...events)];
  const { traces } = await pageOf(files, { content: true });
  expect(messagesOf(traces[0].spans[0])).toEqual(["input user SECRET question", "output assistant SECRET answer"]);
  const quiet = JSON.stringify([await pageOf(files), await loadTree(files)]);
  expect(quiet).toContain(events[0].name);
  expect(quiet).not.toContain("SECRET");
});

test.skipIf(!hasShared)("the official Python instrumentation's prompts are on its spans", async () => {
  const files = [shared("corpus/frameworks/openai-v2-content.*.jsonl")];
  const { traces, caveats } = await pageOf(files, { content: true });
  expect(messagesOf(traces[0].spans[0])).toContain("input system You triage requests. SECRET-7731");
  expect(caveats).toEqual([]);
  expect(JSON.stringify(await pageOf(files))).not.toContain("SECRET");
});

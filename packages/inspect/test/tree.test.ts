import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadTree, treeAsJson, treeAsText } from "#inspect";
import { spanwright } from "../../../test/support/cli.js";
import { call, mirrorFile, node, recordsOf, tool, turn, writeRecords } from "../../../test/support/span-files.js";

const tree = async (file, options) => [...treeAsText(await loadTree([file], options))].join("");
const inChannel = {
  attributes: { "ag2.link.kind": "in_channel" },
  span_id: "2".padStart(16, "0"),
  trace_id: "2".padStart(32, "0"),
};
const failure = { status: "ERROR", status_message: "no such order: SECRET" };

const consultation = () =>
  mirrorFile(
    node("agent.lifetime alice", {
      "ag2.span.type": "agent_lifetime",
      "ag2.agent.id": "a1",
      "gen_ai.agent.name": "alice",
    }),
    node("network.channel consulting", { "ag2.span.type": "channel", "ag2.network.channel_id": "c1" }),
    node(
      "network.envelope ag2.msg.text",
      {
        "ag2.span.type": "envelope",
        "ag2.network.channel_id": "c1",
        "ag2.network.sender_id": "a1",
        "ag2.network.event_type": "ag2.msg.text",
      },
      [turn("bob", [call(10, 1), tool("find", [], { "error.type": "KeyError" }, failure)])],
      { links: [inChannel] },
    ),
  );

test("a channel reads as a conversation, with names, links, tokens and failures", async () => {
  expect((await tree(consultation())).replace(/^trace .*\n/gm, "")).toBe(`agent.lifetime alice  1ms

network.channel consulting  1ms
└─ 1. alice → all  ag2.msg.text (trace 00000000)
   └─ invoke_agent bob  1ms  10 in, 1 out

network.envelope ag2.msg.text  alice → all  1ms  10 in, 1 out
├─ ↗ in_channel: network.channel consulting (trace 00000000)
└─ invoke_agent bob  1ms  10 in, 1 out
   ├─ chat small  1ms  10 in, 1 out
   └─ execute_tool find  1ms  ✗ ERROR KeyError

`);
});

test("error text is shown only when asked for", async () => {
  expect(await tree(consultation(), { content: true })).toContain("KeyError: no such order: SECRET");
});

test.each([{ errors: true }, { where: ["tool=find"] }, { trace: ["3".padStart(32, "0")] }])(
  "%j shows the whole trace, and names from outside it",
  async (filters) => {
    const text = await tree(consultation(), filters);
    expect(text.match(/^trace /gm)).toHaveLength(1);
    expect(text).toMatch(/alice → all[\s\S]*in_channel: network.channel consulting[\s\S]*chat small/);
  },
);

test("filters work on standard input", async () => {
  const { stdout } = await spanwright(["tree", "-", "--errors"], { input: readFileSync(consultation(), "utf8") });
  expect(stdout).toContain("execute_tool find");
});

test("orphans stay visible, and control characters are spelt out", async () => {
  const text = await tree(mirrorFile(node("lost\u001b[2J", {}, [], { parent_span_id: "f".repeat(16) })));
  expect(text).toContain("lost\\u001b[2J  1ms  (orphan: parent ffffffffffffffff is missing)");
});

test("a cycle and a copy are called what they are", async () => {
  const records = recordsOf([turn("a", [call(10, 1)])]);
  expect(await tree(writeRecords([...records, records[1]]))).toMatch(/chat small {2}1ms {2}\(a copy of/);
  records[0].parent_span_id = records[1].span_id;
  expect(await tree(writeRecords(records))).toMatch(/\(its parents form a cycle\)\n/);
});

test("a filter keeps spans whose ids are malformed", async () => {
  const file = mirrorFile(node("failed", {}, [], { ...failure, span_id: "7" }), node("fine", {}, [], { span_id: "8" }));
  expect(await tree(file, { errors: true })).toMatch(/^trace .*\nfailed .*\n\n$/);
});

test("an envelope has each turn that it caused, also after one that sent another", async () => {
  const envelope = (turns) =>
    node("network.envelope x", { "ag2.span.type": "envelope", "ag2.network.channel_id": "c1" }, turns);
  const run = await loadTree([mirrorFile(envelope([turn("a", [envelope([turn("b", [turn("c")])])]), turn("d")]))]);
  const names = ({ turns }) => turns.map(([trace, span]) => run.traces[trace].spans[span].agentName);
  expect(run.channels[0].messages.map(names)).toEqual([["a", "d"], ["b"]]);
});

test("a channel opens when its span starts, so before any message", async () => {
  const events = [{ name: "opened", at: "2027-01-02T12:00:00.002500Z", attributes: {} }];
  const channel = node("network.channel x", { "ag2.span.type": "channel", "ag2.network.channel_id": "c1" }, [], {
    events,
  });
  const { channels, traces } = await loadTree([mirrorFile(channel)]);
  expect(channels[0].events).toMatchObject([{ name: "opened", at: traces[0].start }]);
});

test("its JSON is the run", async () => {
  const run = await loadTree([consultation()]);
  expect(JSON.parse([...treeAsJson(run)].join(""))).toEqual(run);
});

test("a deep trace prints in linear space", async () => {
  let deep = node("leaf");
  for (let depth = 0; depth < 20_000; depth++) deep = node("step", {}, [deep]);
  const text = await tree(mirrorFile(deep));
  expect(text).toContain("(depth 20000) leaf");
  expect(text.length).toBeLessThan(20_000 * 200);
});

test("a line has the cost of all below it, which is a lower bound while a model has no price", async () => {
  const file = mirrorFile(turn("a", [call(1000, 500), call(1, 1, [], { "gen_ai.request.model": "mystery" })]));
  const run = await loadTree([file], { prices: { small: { input: 1, output: 2 } } });
  expect([...treeAsText(run)].join("").match(/out.*/g)).toEqual(["out  $0.002000+", "out  $0.002000", "out"]);
});

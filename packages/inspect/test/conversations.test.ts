import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadTree, writeView } from "#inspect";
import { scratch } from "../../../test/support/paths.js";
import { call, mirrorFile, node, turn } from "../../../test/support/span-files.js";

const envelope = (id, sender, children = [], attributes = {}) =>
  node(
    "network.envelope ag2.msg.text",
    {
      "ag2.span.type": "envelope",
      "ag2.network.channel_id": "c",
      "ag2.network.envelope_id": id,
      "ag2.network.sender_id": sender,
      ...attributes,
    },
    children,
  );
const reply = (id, sender, cause) => envelope(id, sender, [], { "ag2.network.causation_id": cause });
const lifetime = (id, name, ms) =>
  node(
    `agent.lifetime ${name}`,
    { "ag2.span.type": "agent_lifetime", "ag2.agent.id": id, "gen_ai.agent.name": name },
    [],
    { ms },
  );
const ask = (id, ...turns) => envelope(id, "x", turns);
const [ann, bob] = [turn("ann", []), turn("bob", [])];

test.each([
  ["the one reply to one agent's turn", [ask("1", bob), reply("2", "y", "1")], ["x", "bob"]],
  [
    "a message's only recipient",
    [envelope("1", "x", [bob], { "ag2.network.audience": ["y"] }), envelope("2", "y")],
    ["x", "bob"],
  ],
  ["not one of two who replied", [ask("1", bob), reply("2", "y", "1"), reply("3", "z", "1")], ["x", "y", "z"]],
  ["not a reply to two agents' turns", [ask("1", ann, bob), reply("2", "y", "1")], ["x", "y"]],
  [
    "not a reply to a failed turn",
    [ask("1", turn("bob", [], {}, { status: "ERROR" })), reply("2", "y", "1")],
    ["x", "y"],
  ],
  [
    "not one whose clues disagree",
    [ask("1", bob), reply("2", "y", "1"), ask("3", ann), reply("4", "y", "3")],
    ["x", "y", "x", "y"],
  ],
  [
    "not with the name of an agent that is alive",
    [lifetime("b", "bob", 99), ask("1", bob), reply("2", "y", "1")],
    ["x", "y"],
  ],
  ["with the name of one that had left", [lifetime("b", "bob", 1), ask("1", bob), reply("2", "y", "1")], ["x", "bob"]],
])("an id without a lifetime span is named: %s", async (_, roots, senders) => {
  const { channels } = await loadTree([mirrorFile(...roots)]);
  expect(channels[0].messages.map(({ from }) => from)).toEqual(senders);
});

test("a message is quoted from the model that read it, or else from the one that wrote it, and only with content", async () => {
  const said = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
  const chat = (heard, answer) =>
    call(1, 1, [], {
      "gen_ai.input.messages": said("user", heard),
      "gen_ai.output.messages": said("assistant", answer),
    });
  const answering = turn("bob", [chat("[x]: Which\n colour?", "Blue."), turn("helper", [chat("Look it up", "Found")])]);
  const file = mirrorFile(ask("1", answering), reply("2", "y", "1"), reply("3", "y", "1"));
  const quotes = async (content) => {
    const page = join(scratch(), "run.html");
    await writeView([file], page, { content });
    const { channels } = JSON.parse(/id="run">(.*?)<\/script>/s.exec(readFileSync(page, "utf8"))[1]);
    return channels[0].messages.map(({ text }) => text);
  };
  expect(await quotes(true)).toEqual(["Which colour?", undefined, "Blue."]);
  expect(await quotes(false)).toEqual([undefined, undefined, undefined]);
});

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { assertConforms } from "#validate";
import { recording } from "../../../test/support/paths.js";
import { eventNames, startHub } from "./support.js";

const readLines = (name) =>
  readFileSync(recording("ag2", name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** What a span says, without its ids, its times, and the attributes that we add. */
function essence({ name, kind, status, status_message, attributes, events }) {
  const isOurs = (key) => /^(spanwright\.|error\.type|ag2\.span\.dropped_events)/.test(key);
  return {
    ...{ name, kind, status, status_message },
    attributes: Object.fromEntries(Object.entries(attributes).filter(([key]) => !isOurs(key))),
    events: events.map(({ name, attributes }) => ({ name, attributes })),
  };
}

async function replay(scenario) {
  const theirs = readLines(`${scenario}.mirror.jsonl`).filter(({ kind }) => kind !== "PRODUCER");
  // The custom attributes of the recorded run are those that a span has beyond its own.
  const custom = Object.entries(theirs[0].attributes).filter(
    ([key]) => !/^(ag2\.(span|agent|network)|gen_ai)\./.test(key),
  );
  const { hub, sdk, records } = startHub({ captureContent: true, spanAttributes: Object.fromEntries(custom) });
  for (const { callback, args } of readLines(`${scenario}.callbacks.ndjson`)) {
    await hub[callback.replace(/_(.)/g, (_, letter) => letter.toUpperCase())](...args);
  }
  await hub.shutdown();
  assertConforms(sdk.spans());
  const isLost = ({ kind, attributes }) => kind === "PRODUCER" || attributes["ag2.span.cut_short"];
  const ours = records().filter((record) => !isLost(record));
  return { theirs: theirs.map(essence), ours: ours.map(essence), lost: records().filter(isLost) };
}

describe("replaying Python AG2's callbacks", () => {
  it.each([
    ["consulting", []],
    ["identity", []],
    ["tasks", []],
    ["hub-faults", ["network.envelope ag2.msg.text", "agent.lifetime alice", "agent.lifetime dana"]],
  ])("gives the spans of %s, and those that AG2 loses", async (scenario, lostNames) => {
    const { theirs, ours, lost } = await replay(scenario);
    expect(ours).toEqual(theirs);
    expect(lost.map(({ name }) => name)).toEqual(lostNames);
  });

  it("gives the spans of hub-limits, with the event that AG2's flood pushed out", async () => {
    const { theirs, ours, lost } = await replay("hub-limits");
    const flooded = theirs.find(({ events }) => events.length === 128);
    expect(eventNames(flooded)).not.toContain("opened");
    flooded.events[0] = { name: "opened", attributes: {} };
    expect(ours).toEqual(theirs);
    expect(lost.map(({ attributes }) => attributes["ag2.span.type"])).toEqual(["agent_lifetime", "agent_lifetime"]);
  });
});

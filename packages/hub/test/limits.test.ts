import { describe, expect, it } from "vitest";
import { HubTelemetry } from "#hub";
import { captureWarnings, numbered } from "../../mirror/test/support.js";
import { envelope, eventNames, metadata, post, startHub } from "./support.js";

const summary = ({ attributes }) =>
  [
    attributes["ag2.network.channel_id"] ?? attributes["ag2.agent.id"],
    attributes["ag2.span.resumed"] && "resumed",
    attributes["ag2.span.cut_short"] && "cut short",
  ]
    .filter(Boolean)
    .join(" ");

describe("past maxOpenSpans", () => {
  it("the idlest channel's span ends with its events, and a later callback resumes it", async () => {
    const warnings = captureWarnings();
    const { hub, records } = startHub({ maxOpenSpans: 2 });
    for (const id of ["busy", "idle"]) hub.onChannelEvent(id, "created", { metadata });
    hub.onChannelEvent("idle", "opened");
    await post(hub, { channel_id: "busy" });
    hub.onChannelEvent("new", "created", { metadata });
    for (const id of ["busy", "idle", "new"]) hub.onChannelEvent(id, "closed");

    expect(records("channel").map(summary)).toEqual(["idle cut short", "busy", "idle resumed", "new"]);
    expect(eventNames(records("channel")[0])).toEqual(["opened"]);
    expect(warnings).toEqual([expect.stringContaining("More than 2 channels have an open span")]);
  });

  it("neither agents that never leave nor deliveries that never settle pile up, and each has its span", async () => {
    captureWarnings();
    const { hub, records } = startHub({ maxOpenSpans: 200 });
    for (const id of numbered(1000)) {
      hub.onAgentEvent(id, "registered", { passport: { name: `agent ${id}` } });
      hub.traceEnvelope(envelope(), () => new Promise(() => {}));
    }
    expect([records("agent_lifetime").length, records("envelope").length]).toEqual([800, 800]);
    await hub.shutdown();
    expect(records("agent_lifetime").map(summary)).toEqual(numbered(1000).map((id) => `${id} cut short`));
  });
});

it("warns once of a misspelt option", () => {
  const warnings = captureWarnings();
  for (const _ of numbered(2)) new HubTelemetry({ capture_content: true });
  expect(warnings).toEqual([expect.stringContaining('Did you mean "captureContent"?')]);
});

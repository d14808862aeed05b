import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, InMemorySpanExporter } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hubResource } from "#hub";
import { TelemetryMiddleware } from "#middleware";
import { FileStore, MirrorProcessor } from "#mirror";
import { withAttributes } from "#runtime";
import { assertConforms } from "#validate";
import { spanwright, succeed } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { captureWarnings, mirrorNames, mirrorRecords } from "../../mirror/test/support.js";
import { envelope, eventNames, idOf, linksOf, metadata, post, startHub } from "./support.js";

const MARK = "MARK-secret";
const marked = () => new Error(MARK, { cause: new Error(MARK) });

/** Every callback, with the marker wherever text can travel. */
async function useEverything(hub) {
  hub.onAgentEvent("a1", "registered", { passport: { name: "alice", auth: { claim: MARK } } });
  for (const kind of ["resume_set", "observation_recorded", "skill_set", "rule_set"]) {
    hub.onAgentEvent("a1", kind, { resume: { summary: MARK }, capability: "search", outcome: "completed" });
  }
  hub.onInboxPressure("a1", 4, 5);
  for (const [id, ending] of [
    ["c1", "closed"],
    ["c2", "expired"],
  ]) {
    const sent = envelope({ channel_id: id, event_data: { text: MARK } });
    hub.onChannelEvent(id, "created", { metadata: { ...metadata, labels: { intent: MARK } } });
    hub.onChannelEvent(id, "opened", { metadata });
    await hub.traceEnvelope(sent, async (stamped) => hub.onDispatchFailed(stamped, "a2", marked()));
    await hub.traceEnvelope(sent, () => Promise.reject(marked())).catch(() => {});
    hub.onEnvelopePosted(sent, metadata);
    hub.onEnvelopeRejected(sent, { type: "ProtocolError", message: MARK });
    hub.onTurnFailed(id, "a1", sent.envelope_id, MARK);
    hub.onExpectationFired(id, { name: "reply_within", on_violation: "audit" }, { violator_ids: [], detail: MARK });
    hub.onTaskEvent("t1", "failed", { channel_id: id, owner_id: "a1", reason: MARK });
    hub.onTaskEvent("t2", "mirror_failed", { exc_type: "AccessDeniedError", exc_message: MARK });
    hub.onChannelEvent(id, ending, { reason: MARK, metadata: { ...metadata, close_reason: MARK } });
    hub.onEnvelopeRejected(sent, marked());
    hub.onTurnFailed(id, "a1", sent.envelope_id, marked());
  }
  hub.onAgentEvent("a1", "unregistered", { name: "alice" });
  hub.resumeAgent("a2");
  await hub.shutdown();
}

describe("all that the hub writes", () => {
  it.each([undefined, "1.36", "0.1.0", "ag2-python"])("is free of findings and of content, as %s", async (semconv) => {
    const { hub, sdk, store } = startHub({ semconv });
    await useEverything(hub);
    const exported = sdk.spans().map(({ name, attributes, events, status }) => ({ name, attributes, events, status }));
    expect(readFileSync(store.location, "utf8") + JSON.stringify(exported)).not.toContain(MARK);
    const { stdout } = await spanwright([
      "validate",
      store.location,
      "--complete",
      "--forbid-content",
      "--format=json",
    ]);
    expect(JSON.parse(stdout).findings.filter(({ level }) => level !== "note" || semconv !== "ag2-python")).toEqual([]);
  });

  it("has reasons and error text with capture on", async () => {
    const { hub, sdk, records } = startHub({ captureContent: true });
    await useEverything(hub);
    expect(records("channel")[0].events.at(-1).attributes).toEqual({ reason: MARK });
    expect(records("task").map((task) => task.status_message)).toContain(MARK);
    assertConforms(sdk.spans());
  });

  it("carries custom attributes and the hub's id, and reaches subscribers, whatever another of them does", async () => {
    const resource = resourceFromAttributes(hubResource("hub-001"));
    const { hub, records } = startHub({
      sdk: { resource },
      spanAttributes: { "ag2.org.id": "acme", "ag2.span.type": "x" },
    });
    const [seen, unsubscribed] = [[], []];
    hub.subscribe(async (record) => {
      record.name = "changed";
      throw new Error("a subscriber's fault");
    });
    hub.subscribe((record) => seen.push(record));
    hub.subscribe((record) => unsubscribed.push(record))();
    await withAttributes({ "acme.tenant.id": "t1" }, () => useEverything(hub));
    expect([seen, unsubscribed]).toEqual([records(), []]);
    expect(records("x")).toEqual([]);
    for (const record of seen) {
      expect(record.attributes).toMatchObject({ "ag2.org.id": "acme", "acme.tenant.id": "t1" });
      expect(record.resource).toEqual({ "service.instance.id": "hub-001", "ag2.hub.id": "hub-001" });
    }
  });

  it("reaches subscribers also with a number that JSON lacks", () => {
    const { hub } = startHub({ spanAttributes: { "acme.score": Number.NaN } });
    const seen = [];
    hub.subscribe(({ attributes }) => seen.push(attributes["acme.score"]));
    hub.onTaskEvent("t1", "completed");
    expect(seen).toEqual([Number.NaN]);
  });

  it("is in the mirror once when a processor writes to the same folder", async () => {
    const folder = scratch();
    const spanProcessors = [new MirrorProcessor(new FileStore(folder))];
    const { hub, sdk } = startHub({ store: new FileStore(folder), sdk: { spanProcessors } });
    await useEverything(hub);
    expect(mirrorRecords(folder).map(({ span_id }) => span_id)).toEqual(sdk.spans().map(idOf));
  });
});

describe("channels, tasks and lifetimes", () => {
  it("each root a trace, linked to the span that led to them, and take nothing from its turn", async () => {
    const { hub, sdk, records } = startHub();
    await new TelemetryMiddleware({ agentName: "bob", ...sdk.providers }).onTurn({ conversationId: "k" }, async () => {
      hub.onAgentEvent("a1", "registered", { passport: { name: "alice" } });
      hub.onChannelEvent("c1", "created", { metadata });
      hub.onTaskEvent("t1", "completed", { channel_id: "c1" });
    });
    await hub.shutdown();
    const [task, channel, lifetime] = records();
    const triggered = ["triggered_by", idOf(sdk.span("invoke_agent bob"))];
    expect([task, channel, lifetime].map(linksOf)).toEqual([
      [["in_channel", channel.span_id], triggered],
      [triggered],
      [triggered],
    ]);
    expect(records().map((record) => record.parent_span_id)).toEqual([null, null, null]);
    expect(JSON.stringify(records())).not.toMatch(/bob|conversation/);
  });

  it("dates a task by its payload, to the microsecond", () => {
    const { hub, records } = startHub();
    hub.onTaskEvent("t1", "progress", {});
    hub.onTaskEvent("t1", "completed", {
      started_at: "2027-01-02T14:12:19.123759+01:00",
      at: new Date("2027-01-02T13:12:20Z"),
    });
    expect(records()).toMatchObject([
      { name: "network.task task", status: "OK", start: "2027-01-02T13:12:19.123759Z", end: "2027-01-02T13:12:20Z" },
    ]);
  });

  it.each([new Date(Number.NaN), "yesterday", null])("still gives a task a real time when it started at %s", (time) => {
    const { hub, sdk } = startHub();
    hub.onTaskEvent("t1", "completed", { started_at: time });
    expect(sdk.spans()).toHaveLength(1);
    assertConforms(sdk.spans());
  });

  it("keeps one lifetime across a dropped connection", () => {
    const { hub, records } = startHub();
    for (const kind of ["registered", "disconnected", "registered", "unregistered", "unregistered"]) {
      hub.onAgentEvent("a1", kind, { passport: { name: "alice" } });
    }
    expect(records().map((record) => [record.name, eventNames(record)])).toEqual([
      ["agent.lifetime alice", ["unregistered"]],
    ]);
  });

  it("keeps the first of each kind of event under any flood, in order, and counts the rest", () => {
    const kinds = fc.array(fc.constantFrom("A", "A", "A", "A", "A", "A", "B", "C"), { maxLength: 300, size: "max" });
    const property = fc.property(kinds, fc.constantFrom(8, 128), (types, eventCountLimit) => {
      const spanLimits = { eventCountLimit };
      const { hub, sdk } = startHub({ store: undefined, spanLimits, sdk: { spanLimits } });
      hub.onChannelEvent("c1", "created", { metadata });
      hub.onChannelEvent("c1", "opened", {});
      types.forEach((type, index) => void hub.onTurnFailed("c1", "a1", String(index), { type }));
      hub.onChannelEvent("c1", "closed", {});
      const [{ events, attributes, droppedEventsCount }] = sdk.spans();
      const kept = events.slice(1, -1).map((event) => Number(event.attributes["ag2.network.envelope_id"]));
      expect([events[0].name, events.at(-1).name, droppedEventsCount]).toEqual(["opened", "closed", 0]);
      expect(kept).toEqual(expect.arrayContaining(types.map((type) => types.indexOf(type))));
      expect(kept).toEqual(kept.toSorted((a, b) => a - b));
      expect(kept.length + (attributes["ag2.span.dropped_events"] ?? 0)).toBe(types.length);
    });
    fc.assert(property, { seed: 5, numRuns: 30 });
  });

  it("keeps rare events under a flood whose every error is of another type", () => {
    const { hub, records } = startHub();
    hub.onChannelEvent("c1", "created", { metadata });
    for (let n = 0; n < 500; n++) {
      hub.onEnvelopeRejected(envelope(), { type: `Error${n}` });
      if (n % 200 === 0) hub.onTurnFailed("c1", "a1", "e1", new Error());
    }
    hub.onChannelEvent("c1", "closed", {});
    const rare = eventNames(records()[0]).filter((name) => name !== "envelope_rejected");
    expect(rare).toEqual(["turn_failed", "turn_failed", "turn_failed", "closed"]);
  });

  it("names a resumed lifetime as soon as the name is known", async () => {
    const { hub, records } = startHub();
    hub.onInboxPressure("a1", 4, 5);
    hub.onAgentEvent("a1", "registered", { passport: { name: "alice" } });
    await hub.shutdown();
    expect(records().map(({ name }) => name)).toEqual(["agent.lifetime alice"]);
  });
});

describe("checkpoints", () => {
  it("are events on the active span, with a size and never the state, and a flood leaves room for others", () => {
    const { hub, sdk, tracer } = startHub();
    hub.onCheckpointRead("outside any span", null);
    tracer.startActiveSpan("tool", (span) => {
      hub.onCheckpointRead("t0", { note: MARK });
      hub.onCheckpointRead("t1", null);
      hub.onCheckpointWrite("t1", { note: "é" });
      for (let n = 0; n < 200; n++) hub.onCheckpointWrite("t1", 7);
      span.end();
    });
    const { events, attributes } = sdk.span("tool");
    expect(events.slice(0, 4).map(({ name, attributes }) => [name, ...Object.values(attributes)])).toEqual([
      ["checkpoint.read", "t0", true],
      ["checkpoint.read", "t1", false],
      ["checkpoint.write", "t1", 13],
      ["checkpoint.write", "t1", 7],
    ]);
    expect(events.length + attributes["ag2.span.dropped_events"]).toBe(203);
  });
});

describe("stopping and restarting", () => {
  it("shutdown ends what is open as cut short, once, and flushes the provider", async () => {
    const exporter = new InMemorySpanExporter();
    const { hub, sdk, records } = startHub({ sdk: { spanProcessors: [new BatchSpanProcessor(exporter)] } });
    hub.onAgentEvent("a1", "registered", {});
    hub.onChannelEvent("c1", "created", { metadata });
    hub.onTurnFailed("c1", "a1", "e1", new Error());
    let deliver = () => {};
    const sending = hub.traceEnvelope(envelope(), () => new Promise((resolve) => (deliver = resolve)));
    await hub.shutdown();
    expect([exporter.getFinishedSpans().length, sdk.open()]).toEqual([3, []]);
    deliver();
    await sending;
    hub.onChannelEvent("c1", "closed", { metadata });
    await hub.shutdown();
    expect(records().map(({ attributes }) => attributes["ag2.span.cut_short"])).toEqual([true, true, true]);
    expect(eventNames(records("channel")[0])).toEqual(["turn_failed"]);
  });

  it("a process that exits without shutdown still mirrors what was open", async () => {
    const folder = scratch();
    const program = `
      import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
      import { HubTelemetry } from "spanwright/hub";
      import { FileStore } from "spanwright/mirror";
      const hub = new HubTelemetry({ store: new FileStore(process.argv[1]), tracerProvider: new BasicTracerProvider() });
      hub.onAgentEvent("a1", "registered", { passport: { name: "alice" } });
      hub.onChannelEvent("c1", "created", {});
      hub.traceEnvelope(${JSON.stringify(envelope())}, () => process.exit());`;
    await succeed(process.execPath, ["--input-type=module", "--eval", program, folder]);
    expect(mirrorNames(folder).sort()).toEqual([
      "agent.lifetime alice",
      "network.channel channel",
      "network.envelope ag2.msg.text",
    ]);
  });

  it.each([
    ["when told to", (hub) => [hub.resumeChannel("c1", metadata), hub.resumeAgent("a1", { name: "alice" })]],
    ["at their next callback", (hub) => hub.onEnvelopePosted(envelope(), metadata)],
  ])("resumes earlier channels and agents %s", async (_, resume) => {
    const { hub, sdk, records } = startHub();
    resume(hub);
    await post(hub);
    hub.onAgentEvent("a1", "skill_set", { removed: false });
    hub.onChannelEvent("c1", "closed", { metadata });
    hub.onAgentEvent("a1", "unregistered", { name: "alice" });
    const [message, skill, channel, lifetime] = records();
    expect([channel.name, lifetime.name]).toEqual(["network.channel consulting", "agent.lifetime alice"]);
    expect([channel, lifetime].map(({ attributes }) => attributes["ag2.span.resumed"])).toEqual([true, true]);
    expect([linksOf(message), skill.parent_span_id]).toEqual([[["in_channel", channel.span_id]], lifetime.span_id]);
    assertConforms(sdk.spans());
  });

  it("holds no more memory after ten times as many consultations", async () => {
    const program = `
      import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
      import { HubTelemetry } from "spanwright/hub";
      const hub = new HubTelemetry({ store: { append() {} }, tracerProvider: new BasicTracerProvider() });
      let next = 0;
      const heapAfter = (count) => {
        for (const last = next + count; next < last; next++) {
          const id = String(next);
          hub.onAgentEvent(id, "registered", { passport: { name: id } });
          hub.onChannelEvent(id, "created", {});
          hub.traceEnvelope({ channel_id: id, sender_id: id, event_type: "ag2.msg.text", envelope_id: id }, () => {});
          hub.onChannelEvent(id, "closed", {});
          hub.onAgentEvent(id, "unregistered", {});
        }
        gc();
        return process.memoryUsage().heapUsed;
      };
      console.log(-heapAfter(3000) + heapAfter(30_000));`;
    const growth = await succeed(process.execPath, ["--expose-gc", "--input-type=module", "--eval", program]);
    expect(Number(growth)).toBeLessThan(2 ** 20);
  });
});

it("an unwritable mirror fails no send, and the provider still gets the spans", async () => {
  const warnings = captureWarnings();
  const { hub, sdk, store } = startHub();
  writeFileSync(dirname(store.location), "a file where the folder should be");
  await useEverything(hub);
  expect(hub.stats).toMatchObject({ written: 0, pending: sdk.spans().length });
  expect(warnings).toHaveLength(1);
});

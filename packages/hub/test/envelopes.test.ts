import { trace } from "@opentelemetry/api";
import { AlwaysOffSampler } from "@opentelemetry/sdk-trace-base";
import { describe, expect, it } from "vitest";
import { HubTelemetry, stampReply } from "#hub";
import { TelemetryMiddleware } from "#middleware";
import { FileStore } from "#mirror";
import { run } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { captureWarnings } from "../../mirror/test/support.js";
import { envelope, eventNames, idOf, linksOf, metadata, post, startHub } from "./support.js";

describe("traceEnvelope", () => {
  it("starts a trace, stamps a copy without a propagator, and links to the channel and the poster", async () => {
    const { hub, sdk, records, tracer } = startHub();
    hub.onChannelEvent("c1", "created", { metadata });
    const sent = Object.freeze(envelope({ audience: ["bob-id"], trace_id: "the sender's" }));
    const poster = tracer.startActiveSpan("request", (span) => {
      hub.traceEnvelope(sent, (stamped) => {
        const { traceId, spanId } = trace.getActiveSpan().spanContext();
        expect(stamped).toEqual({ ...sent, trace_id: `00-${traceId}-${spanId}-01` });
      });
      return span;
    });
    await hub.shutdown();
    const [record, channel] = records();
    expect(record).toMatchObject({ name: "network.envelope ag2.msg.text", kind: "PRODUCER", parent_span_id: null });
    expect(record.attributes["ag2.network.audience"]).toEqual(["bob-id"]);
    expect(linksOf(record)).toEqual([
      ["in_channel", channel.span_id],
      ["triggered_by", idOf(poster)],
    ]);
    expect(sdk.spans().map(idOf)).toEqual([record.span_id, channel.span_id]);
  });

  it.each(["ag2.channel.invite", "ag2.task.cancelled"])("leaves %s alone", (event_type) => {
    const { hub, sdk } = startHub();
    const sent = envelope({ event_type });
    expect(hub.traceEnvelope(sent, (stamped) => stamped)).toBe(sent);
    expect(sdk.spans()).toEqual([]);
  });

  it("counts failed deliveries on the right envelope, among several under way", async () => {
    const { hub, records } = startHub();
    hub.onChannelEvent("c1", "created", { metadata });
    const send = (failures) =>
      hub.traceEnvelope(envelope({ envelope_id: `e${failures}` }), async (stamped) => {
        await new Promise(setImmediate);
        for (let n = 0; n < failures; n++) hub.onDispatchFailed({ ...stamped }, `r${n}`, new RangeError("gone"));
      });
    await Promise.all([0, 1, 2].map(send));
    await hub.shutdown();
    expect(records("envelope").map((r) => [r.status, r.attributes["ag2.network.dispatch_failures"]])).toEqual([
      ["UNSET", undefined],
      ["ERROR", 1],
      ["ERROR", 2],
    ]);
    expect(eventNames(records("channel")[0])).toEqual(Array(3).fill("dispatch_failed"));
  });

  it.each([
    ["a copy that has been given its id since", (stamped) => ({ ...stamped, envelope_id: "assigned" })],
    ["the envelope as it was sent", (_, sent) => sent],
  ])("counts a failure that is reported on %s, from outside its context", async (_, reported) => {
    const { hub, records } = startHub({ sdk: { contextManager: false } });
    captureWarnings();
    const sent = envelope({ envelope_id: "" });
    await hub.traceEnvelope(sent, async (stamped) => hub.onDispatchFailed(reported(stamped, sent), "bob-id", "gone"));
    expect(records("envelope")[0].attributes["ag2.network.dispatch_failures"]).toBe(1);
  });

  it("counts a failure whose error cannot be read", () => {
    const { hub, records } = startHub();
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    hub.traceEnvelope(envelope(), (stamped) => hub.onDispatchFailed(stamped, "bob-id", proxy));
    expect(records("envelope")[0].attributes["ag2.network.dispatch_failures"]).toBe(1);
  });

  it("does not fail a question because a reply copied from it is rejected", () => {
    const { hub, records } = startHub();
    hub.onChannelEvent("c1", "created", { metadata });
    hub.traceEnvelope(envelope(), (question) => {
      hub.onEnvelopeRejected({ ...question, envelope_id: "", causation_id: question.envelope_id }, "out of turn");
    });
    expect(records("envelope")[0].status).toBe("UNSET");
  });

  it("keeps an envelope's class", () => {
    class Message {
      toLine() {
        return JSON.stringify(this);
      }
    }
    const line = startHub().hub.traceEnvelope(Object.assign(new Message(), envelope()), (stamped) => stamped.toLine());
    expect(JSON.parse(line).trace_id).toMatch(/^00-/);
  });

  it.each([
    [
      "thrown",
      (error) => () => {
        throw error;
      },
    ],
    ["rejected", (error) => () => Promise.reject(error)],
  ])("records an exception that is %s once, and passes it on", async (_, failing) => {
    const { hub, records } = startHub();
    const error = new TypeError("the log is full");
    await expect(async () => hub.traceEnvelope(envelope(), failing(error))).rejects.toBe(error);
    expect(records()).toMatchObject([{ status: "ERROR", attributes: { "error.type": "TypeError" } }]);
    expect(eventNames(records()[0])).toEqual(["exception"]);
  });

  it("leaves a trace of a send to a closed channel", () => {
    const { hub, records } = startHub();
    hub.onChannelEvent("c1", "created", { metadata });
    hub.onChannelEvent("c1", "closed", { reason: "done" });
    hub.onEnvelopeRejected(envelope({ envelope_id: "" }), { type: "ProtocolError", message: "closed" });
    const [channel, rejected] = records();
    expect(rejected).toMatchObject({ status: "ERROR", attributes: { "error.type": "ProtocolError" } });
    expect([eventNames(rejected), linksOf(rejected)]).toEqual([
      ["envelope_rejected"],
      [["in_channel", channel.span_id]],
    ]);
  });

  it("gives a rejected protocol envelope no span, but keeps the event", () => {
    const { hub, records } = startHub();
    hub.onEnvelopeRejected(envelope({ event_type: "ag2.channel.invite.ack" }), { type: "ProtocolError" });
    expect(records().map((record) => [record.name, eventNames(record)])).toEqual([
      ["network.channel", ["envelope_rejected"]],
    ]);
  });

  it("still sends an envelope that it cannot read", () => {
    expect(startHub().hub.traceEnvelope(null, () => "sent")).toBe("sent");
  });
});

describe("a reply", () => {
  async function consult(...agentNames) {
    const started = startHub();
    const question = await post(started.hub);
    for (const agentName of agentNames) {
      started.hub.onAgentEvent(`${agentName}-id`, "registered", { passport: { name: agentName } });
      await new TelemetryMiddleware({ agentName, ...started.sdk.providers }).onTurn(
        { envelope: question },
        async () => "",
      );
    }
    const turnOf = (name) => idOf(started.sdk.span(`invoke_agent ${name}`));
    return { ...started, question, turnOf, reply: { causation_id: question.envelope_id, sender_id: "bob-id" } };
  }

  it("links to the turn of the agent that sent it, though that turn has ended", async () => {
    const { hub, records, reply, turnOf } = await consult("bob", "carol");
    await post(hub, reply);
    expect(linksOf(records()[1])).toEqual([["written_by", turnOf("bob")]]);
  });

  it("links to no other agent's turn", async () => {
    const { hub, records, reply } = await consult("carol");
    hub.onAgentEvent("bob-id", "registered", { passport: { name: "bob" } });
    await post(hub, reply);
    expect(linksOf(records()[1])).toEqual([]);
  });

  it.each([
    ["was registered without a name", ["bob"], "nameless-id"],
    ["has its name for an id", ["carol", "bob"], "bob"],
  ])("links to the turn of an agent that %s", async (_, agentNames, sender_id) => {
    const { hub, records, reply, turnOf } = await consult(...agentNames);
    hub.onAgentEvent(sender_id, "registered", {});
    await post(hub, { ...reply, sender_id });
    expect(linksOf(records()[1])).toEqual([["written_by", turnOf("bob")]]);
  });

  it("links to a long turn, during which thousands of others ran", async () => {
    const { hub, sdk, records } = startHub();
    const question = await post(hub);
    const [bob, carol] = ["bob", "carol"].map((agentName) => new TelemetryMiddleware({ agentName, ...sdk.providers }));
    await bob.onTurn({ envelope: question }, async () => {
      for (let n = 0; n < 3000; n++) await carol.onTurn({ envelope: envelope() }, async () => "");
    });
    await post(hub, { causation_id: question.envelope_id });
    expect(linksOf(records()[1])).toEqual([["written_by", idOf(sdk.span("invoke_agent bob"))]]);
  });

  it("names its turn to a hub in another process", async () => {
    const { hub, records, reply, turnOf } = await consult("bob");
    const { trace_id } = stampReply(envelope(reply));
    await post(hub, { causation_id: "answered elsewhere", trace_id });
    expect(linksOf(records()[1])).toEqual([["written_by", turnOf("bob")]]);
  });

  it("does not take the question's traceparent, copied along, for a turn's", async () => {
    const { hub, records, question, reply } = await consult();
    await post(hub, { ...question, ...reply, envelope_id: "reply" });
    expect(linksOf(records()[1])).toEqual([]);
  });

  it("does not take its own traceparent, read from an earlier hub's log, for a turn's", async () => {
    const logged = await post(startHub().hub, { causation_id: "e1" });
    const { hub, records } = startHub();
    await post(hub, logged);
    expect(linksOf(records()[0])).toEqual([]);
  });
});

describe("when nothing records", () => {
  it("passes envelopes through, and says once that the store stays empty", async () => {
    const warnings = captureWarnings();
    const store = new FileStore(scratch());
    const hub = new HubTelemetry({ store });
    hub.onChannelEvent("c1", "created", { metadata });
    expect([(await post(hub)).trace_id, (await post(hub)).trace_id]).toEqual([null, null]);
    await hub.shutdown();
    expect(warnings).toEqual([expect.stringContaining(`Nothing is written to ${store.location}`)]);
  });

  it("says so at exit, if the sampler took nothing and the hub was never shut down", async () => {
    const program = `
      import { AlwaysOffSampler, BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
      import { HubTelemetry } from "spanwright/hub";
      const tracerProvider = new BasicTracerProvider({ sampler: new AlwaysOffSampler() });
      new HubTelemetry({ store: { append() {} }, tracerProvider }).onChannelEvent("c1", "created", {});
      new HubTelemetry({ store: { append() {}, location: "tasks" }, tracerProvider }).onTaskEvent("t1", "completed");`;
    const { stderr } = await run(process.execPath, ["--input-type=module", "--eval", program]);
    expect(stderr.match(/Check its sampler/g)).toHaveLength(2);
  });

  it("is silent without a store", async () => {
    const warnings = captureWarnings();
    await post(new HubTelemetry());
    expect(warnings).toEqual([]);
  });

  it("stamps an unsampled envelope, so that its turn is unsampled too, and mirrors nothing", async () => {
    const warnings = captureWarnings();
    const { hub, records } = startHub({ sdk: { sampler: new AlwaysOffSampler() } });
    expect((await post(hub)).trace_id).toMatch(/^00-(?!0{32})[\da-f]{32}-[\da-f]{16}-00$/);
    await hub.shutdown();
    expect(records()).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining("Check its sampler")]);
  });
});

// Usage: hub-load.js envelopes|records COUNT FOLDER. Prints the microseconds that our telemetry takes for each.
// It does what peers/ag2/hub.py does: the real SDK with no exporter, and the mirror on disk.
import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { HubTelemetry } from "spanwright/hub";
import { FileStore } from "spanwright/mirror";

const [work, count, folder] = [process.argv[2], Number(process.argv[3]), process.argv[4]];
const newId = () => Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex");
const [channel_id, alice, bob] = [newId(), newId(), newId()];
const metadata = { manifest: { type: "conversation" }, creator_id: alice, state: "active" };

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const hub = new HubTelemetry({ store: new FileStore(folder), tracerProvider: new BasicTracerProvider() });
hub.onAgentEvent(alice, "registered", {});
hub.onChannelEvent(channel_id, "created", { metadata });

async function time(action) {
  const started = performance.now();
  await action();
  await hub.flush();
  return performance.now() - started;
}

async function envelopes() {
  const batch = Array.from({ length: 1000 }, (_, turn) => ({
    channel_id,
    sender_id: turn % 2 ? bob : alice,
    audience: null,
    event_type: "ag2.msg.text",
    event_data: { text: "What is the capital of France?" },
    envelope_id: newId(),
    causation_id: null,
    trace_id: null,
  }));
  const deliver = async (envelope) => envelope.envelope_id;
  const deliverTraced = async (envelope) => {
    hub.onEnvelopePosted(envelope, metadata);
    return envelope.envelope_id;
  };
  const sendAll = (send) =>
    time(async () => {
      for (let turn = 0; turn < count; turn++) await send(batch[turn % batch.length]);
    });
  // The plain run comes first, before tracing has switched on the hooks that slow every promise.
  const plain = await sendAll(deliver);
  return (await sendAll((envelope) => hub.traceEnvelope(envelope, deliverTraced))) - plain;
}

const records = () =>
  time(() => {
    for (let done = 0; done < count; done++) hub.onAgentEvent(alice, "skill_set", { removed: false });
  });

const ms = await { envelopes, records }[work]();
if (hub.stats.written !== count) throw new Error(`The mirror has ${hub.stats.written} of ${count} records.`);
console.log((ms / count) * 1000);

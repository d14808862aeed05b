import { existsSync } from "node:fs";
import { HubTelemetry } from "#hub";
import { FileStore } from "#mirror";
import { scratch } from "../../../test/support/paths.js";
import { startSdk } from "../../../test/support/sdk.js";
import { mirrorRecords } from "../../mirror/test/support.js";

/** A hub on the real SDK, mirrored to a new folder. `sdk` holds options for the tracer provider. */
export function startHub({ sdk: sdkOptions = {}, ...options } = {}) {
  const sdk = startSdk(sdkOptions);
  const folder = scratch();
  const store = new FileStore(folder);
  const hub = new HubTelemetry({ store, ...sdk.providers, ...options });
  const records = (type = undefined) =>
    (existsSync(store.location) ? mirrorRecords(folder) : []).filter(
      ({ attributes }) => !type || attributes["ag2.span.type"] === type,
    );
  return { hub, sdk, store, records, tracer: sdk.providers.tracerProvider.getTracer("application") };
}

export const metadata = { manifest: { type: "consulting" }, creator_id: "alice-id", state: "active" };

export const envelope = (fields = {}) => ({
  channel_id: "c1",
  sender_id: "alice-id",
  audience: null,
  event_type: "ag2.msg.text",
  event_data: { text: "Hello" },
  envelope_id: crypto.randomUUID(),
  causation_id: null,
  trace_id: null,
  ...fields,
});

export const post = (hub, fields = {}) => hub.traceEnvelope(envelope(fields), async (stamped) => stamped);
export const linksOf = (record) => record.links.map((link) => [link.attributes["ag2.link.kind"], link.span_id]);
export const eventNames = (record) => record.events.map(({ name }) => name);
export const idOf = (span) => span.spanContext().spanId;

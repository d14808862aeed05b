import { SpanStatusCode, type TimeInput } from "@opentelemetry/api";
import { type NetworkChannelSpan, networkTask } from "#conventions";
import { hrTimeOf } from "#records/core";
import type { TaskPayload } from "./payloads.js";
import type { Recorder } from "./recorder.js";
import { trigger } from "./trigger.js";

const ENDINGS: readonly string[] = ["completed", "failed", "expired", "cancelled", "mirror_failed"];

/** A listener hears of a task only when it ends, so the span is made then and dated back. */
export function recordTask(
  recorder: Recorder,
  taskId: string,
  kind: string,
  payload: TaskPayload,
  inChannel: NetworkChannelSpan | undefined,
): void {
  if (!ENDINGS.includes(kind)) return;
  const fields = {
    taskId,
    capability: payload.capability || "task",
    outcome: payload.outcome || kind,
    ownerId: payload.owner_id || undefined,
    channelId: payload.channel_id || undefined,
  };
  const endTime = readTime(payload.at);
  const startTime = readTime(payload.started_at) ?? endTime;
  const links = { inChannel, triggeredBy: trigger() };
  const span = networkTask.start(recorder.telemetry, fields, { root: true, startTime, links });
  if (kind === "completed") span.otel.setStatus({ code: SpanStatusCode.OK });
  else span.fail(payload.reason || kind, { type: payload.exc_type || kind, exception: false });
  recorder.finish(span, endTime);
}

/** A time that cannot be read is left out, so that the span takes the present. */
function readTime(time: TaskPayload["at"]): TimeInput | undefined {
  if (typeof time === "string") return hrTimeOf(time);
  return time && Number.isFinite(Number(time)) ? time : undefined;
}

import { type Span, trace } from "@opentelemetry/api";
import { ATTR_AG2_SPAN_DROPPED_EVENTS, checkpointRead, checkpointWrite } from "#conventions";
import { shared, type Telemetry } from "#runtime";

type Kind = "writes" | "reads";
const counts = /* @__PURE__ */ shared("checkpoints", () => new WeakMap<Span, Record<Kind | "dropped", number>>());

export function recordWrite(telemetry: Telemetry, checkpointTaskId: string, state: unknown): void {
  const span = activeSpanWithRoom(telemetry, "writes");
  if (span) checkpointWrite.addTo(telemetry, span, { checkpointTaskId, checkpointBytes: sizeOf(state) });
}

export function recordRead(telemetry: Telemetry, checkpointTaskId: string, found: unknown): void {
  const span = activeSpanWithRoom(telemetry, "reads");
  const checkpointHit = found !== undefined && found !== null && found !== false;
  if (span) checkpointRead.addTo(telemetry, span, { checkpointTaskId, checkpointHit });
}

/** The span is not ours to end, so its events cannot be held back. Instead a flood stops short of the limit. */
function activeSpanWithRoom(telemetry: Telemetry, kind: Kind): Span | undefined {
  const span = trace.getActiveSpan();
  if (!span?.isRecording()) return undefined;
  const count = counts.get(span) ?? { writes: 0, reads: 0, dropped: 0 };
  counts.set(span, count);
  const limit = telemetry.spanLimits.eventCountLimit;
  const isRare = ++count[kind] <= limit / 32;
  if (isRare || count.writes + count.reads <= limit * 0.8) return span;
  span.setAttribute(ATTR_AG2_SPAN_DROPPED_EVENTS, ++count.dropped);
  return undefined;
}

function sizeOf(state: unknown): number | undefined {
  if (typeof state === "number") return state;
  if (ArrayBuffer.isView(state)) return state.byteLength;
  try {
    return new TextEncoder().encode(typeof state === "string" ? state : JSON.stringify(state)).length;
  } catch {
    // A state that is not JSON was still saved somehow, so the event stays.
    return undefined;
  }
}

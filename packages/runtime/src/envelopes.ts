// What the hub and the middleware share: the trace context that an envelope carries, and who answered which envelope.
import { isSpanContextValid, type SpanContext } from "@opentelemetry/api";
import { shared } from "./shared.js";

const TRACEPARENT = /^(?!ff)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/** Reads a W3C traceparent without a propagator. Anything else, all-zero ids included, gives `undefined`. */
export function parseTraceparent(text: unknown): SpanContext | undefined {
  if (typeof text !== "string") return undefined;
  const [, traceId = "", spanId = "", flags = ""] = TRACEPARENT.exec(text.trim().toLowerCase()) ?? [];
  const context = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(context) ? context : undefined;
}

/** Gives `undefined` for the all-zero context that spans have when there is no provider. */
export function formatTraceparent(context: SpanContext): string | undefined {
  if (!isSpanContextValid(context)) return undefined;
  return `00-${context.traceId}-${context.spanId}-${context.traceFlags.toString(16).padStart(2, "0")}`;
}

/** Remembers at least the last `size` entries, and never more than twice as many. */
export class Recent<Value> {
  readonly #size: number;
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  get(key: string): Value | undefined {
    return this.#newer.get(key) ?? this.#older.get(key);
  }

  set(key: string, value: Value): void {
    if (this.#newer.size >= this.#size) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#newer.set(key, value);
  }
}

/** By envelope id, then by agent name: a broadcast starts a turn in each recipient. */
const turns = /* @__PURE__ */ shared("turns", () => new Recent<Map<string, SpanContext>>(1024));

/** A reply is usually posted after its turn has ended, when the context no longer says which turn that was. */
export function rememberTurn(envelopeId: unknown, agentName: string, turn: SpanContext): void {
  if (typeof envelopeId !== "string" || envelopeId === "" || !isSpanContextValid(turn)) return;
  turns.set(envelopeId, (turns.get(envelopeId) ?? new Map()).set(agentName, turn));
}

/** This process's recent turns for an envelope, by agent name. */
export function turnsFor(envelopeId: string): ReadonlyMap<string, SpanContext> | undefined {
  return turns.get(envelopeId);
}

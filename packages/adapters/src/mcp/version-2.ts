// Version 2 of the SDK traces itself if it is asked to. A transport cannot see that option, only its effects.
import { type Attributes, type Context, context, trace } from "@opentelemetry/api";
import { ATTR_MCP_METHOD_NAME } from "#conventions";
import { lateBoundContext } from "#middleware";
import { parseTraceparent } from "#runtime/envelopes";
import type { Call } from "./messages.js";

const isSpanFor = (method: string, span: unknown) =>
  (span as { attributes?: Attributes } | undefined)?.attributes?.[ATTR_MCP_METHOD_NAME] === method;

/** A sender starts its own span, and has put that span in the message before the transport sees it. */
export function isSentTraced({ method, params }: Call): boolean {
  const active = trace.getSpan(context.active());
  const sent = parseTraceparent(params?._meta?.traceparent);
  return isSpanFor(method, active) && sent?.spanId === active?.spanContext().spanId;
}

/** A receiver starts its own span while the message is being delivered. This context notices that. */
export function noticingSpan(method: string, current: () => Context, onSpan: () => void): Context {
  return lateBoundContext(current, (derived, value) => {
    if (isSpanFor(method, value)) onSpan();
    return noticingSpan(method, () => derived, onSpan);
  });
}

// Version 2 of the SDK traces itself if it is asked to. A transport cannot see that option, only its effects.
import { type Attributes, type Context, context, trace } from "@opentelemetry/api";
import { ATTR_MCP_METHOD_NAME } from "#conventions";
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

/**
 * A receiver starts its own span while the message is being delivered, and calls the handler a moment later.
 * So this context notices whether such a span is put in it and, if none was, can still become our span's.
 */
export class WatchedContext implements Context {
  sawSpan = false;
  current: Context;
  readonly #method: string;
  readonly #origin: WatchedContext;

  constructor(current: Context, method: string, origin?: WatchedContext) {
    this.current = current;
    this.#method = method;
    this.#origin = origin ?? this;
  }

  getValue(key: symbol): unknown {
    return this.current.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    if (isSpanFor(this.#method, value)) this.#origin.sawSpan = true;
    return new WatchedContext(this.current.setValue(key, value), this.#method, this.#origin);
  }

  deleteValue(key: symbol): Context {
    return this.current.deleteValue(key);
  }
}

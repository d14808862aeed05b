import type { Context, Span } from "@opentelemetry/api";
import { lateBoundContext } from "../late-bound.js";
import type { Operation } from "../operation.js";

/** The span that Anthropic's client writes for each call unless it is told not to. */
export const ANTHROPIC_CLIENT_SPAN = "anthropic.messages.create";

const USAGE_KEY = /^gen_ai\.usage\./;

/**
 * A call's context, which keeps the tokens off a client's own span for that call, so that they are counted once.
 * The span has started by the time it is made active, so it cannot be left out altogether.
 */
export function withholdingClientUsage(call: Operation): Context {
  const { context } = call;
  return lateBoundContext(
    () => context,
    (derived, value) => {
      const span = value as (Span & { name?: string }) | undefined;
      if (span?.name !== ANTHROPIC_CLIENT_SPAN || !call.open || !call.span.recording) return derived;
      const { setAttribute } = span;
      span.setAttribute = (key, attribute) => (USAGE_KEY.test(key) ? span : setAttribute.call(span, key, attribute));
      return derived;
    },
  );
}

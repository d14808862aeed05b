import type { Span } from "@opentelemetry/api";

/** The span that Anthropic's client writes for each call unless it is told not to. */
export const ANTHROPIC_CLIENT_SPAN = "anthropic.messages.create";

const USAGE_KEY = /^gen_ai\.usage\./;

/**
 * If `value` is a client's own span for a call that one of ours records, keeps the tokens off it, so that they are
 * counted once. The span has started by the time it shows, so it cannot be left out altogether.
 */
export function withholdClientUsage(value: unknown): void {
  const span = value as (Span & { name?: string }) | null | undefined;
  if (span?.name !== ANTHROPIC_CLIENT_SPAN || Object.hasOwn(span, "setAttribute")) return;
  const { setAttribute } = span;
  span.setAttribute = (key, attribute) => (USAGE_KEY.test(key) ? span : setAttribute.call(span, key, attribute));
}

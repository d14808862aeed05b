import { type Context, isSpanContextValid, type Link, type Span, type SpanContext, trace } from "@opentelemetry/api";
import type { SpanDefinition } from "./definitions.js";
import type { LinkToAny, SpanOfType, SpanOptions } from "./types.js";

export type Links = Record<string, LinkToAny | undefined>;

function spanOf(target: SpanOfType | Span | SpanContext): Span {
  if ("otel" in target) return target.otel;
  return "spanId" in target && !("spanContext" in target) ? trace.wrapSpanContext(target) : (target as Span);
}

export function parentContext(parent: SpanOptions["parent"], active: Context): Context {
  if (!parent) return active;
  if ("getValue" in parent) return parent;
  return "otel" in parent ? parent.context : trace.setSpan(active, spanOf(parent));
}

/** In the definition's order, and without the targets that were never real spans. */
export function linksOf({ links = {} }: SpanDefinition, targets: Links): Link[] {
  const found: Link[] = [];
  for (const name in links) {
    const named = targets[name];
    for (const target of Array.isArray(named) ? named : [named]) {
      const context = target && spanOf(target).spanContext();
      if (context && isSpanContextValid(context)) found.push({ context, attributes: links[name] });
    }
  }
  return found;
}

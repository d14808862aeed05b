import { isSpanContextValid, type Link, type Span, type SpanContext } from "@opentelemetry/api";
import type { SpanDefinition, Values } from "./definitions.js";
import type { SpanOfType } from "./typed-span.js";

type LinkTarget = SpanOfType | Span | SpanContext;

function contextOf(target: LinkTarget): SpanContext {
  if ("otel" in target) return target.otel.spanContext();
  return "spanContext" in target ? target.spanContext() : target;
}

/** Targets that were never real spans are left out. */
export function linksTo({ links }: SpanDefinition, targets: Values): Link[] {
  const found: Link[] = [];
  for (const name in links) {
    const named = Object.hasOwn(targets, name) && targets[name];
    for (const target of Array.isArray(named) ? named : [named]) {
      const context = target && contextOf(target);
      if (context && isSpanContextValid(context)) found.push({ context, attributes: links[name] });
    }
  }
  return found;
}

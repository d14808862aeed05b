import { isSpanContextValid, type Link, type Span, type SpanContext } from "@opentelemetry/api";
import type { Scalar } from "./definitions.js";
import type { Values } from "./plan.js";
import type { SpanOfType } from "./types.js";

function contextOf(target: SpanOfType | Span | SpanContext): SpanContext {
  if ("otel" in target) return target.otel.spanContext();
  return "spanContext" in target ? target.spanContext() : target;
}

/** Called by generated code, with the attributes that each link carries. Targets that were never real spans are left out. */
export function defineLinks(links: Record<string, Record<string, Scalar>>): (targets?: Values) => Link[] {
  return (targets) => {
    const found: Link[] = [];
    if (!targets) return found;
    for (const name in links) {
      const named = Object.hasOwn(targets, name) && targets[name];
      for (const target of Array.isArray(named) ? named : [named]) {
        const context = target && contextOf(target);
        if (context && isSpanContextValid(context)) found.push({ context, attributes: links[name] });
      }
    }
    return found;
  };
}

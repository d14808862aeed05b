import { perShared } from "#common/memoize";
import type { RunSpan, Trace } from "../run/types.js";
import { run } from "./data.js";

/** All that the page shows of a span. A field reads `key=value`, so either finds it, and so do both together. */
const textOf = perShared((span: RunSpan): string => {
  const { traceId, spanId, name, type, failure, remark, envelope, groups, events, findings = [], messages = [] } = span;
  const fields = [...(span.attributes ?? []), ...(span.resource ?? []), ...events.flatMap((event) => event.fields)];
  return [
    [traceId, spanId, name, type, failure, remark, envelope?.sender, envelope?.audience, groups?.agent],
    events.map((event) => event.name),
    fields.map(([key, value]) => `${key}=${value ?? ""}`),
    findings.map((number) => run.findings[number]?.code),
    messages.flatMap(({ parts }) => parts.flatMap((part) => [part.name, part.callId, part.text, part.result])),
  ]
    .flat()
    .join("\n")
    .toLowerCase();
});

export function wordsOf(query: string): string[] {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Each word may be on any of its spans. */
export function traceMatches({ spans }: Trace, words: string[]): boolean {
  return words.every((word) => spans.some((span) => textOf(span).includes(word)));
}

export function spanMatches(span: RunSpan, words: string[]): boolean {
  return words.length > 0 && words.every((word) => textOf(span).includes(word));
}

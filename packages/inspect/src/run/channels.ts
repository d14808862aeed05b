import { byStart } from "./traces.js";
import type { Channel, Message, RunSpan, SpanPlace, Trace } from "./types.js";

/** Each channel as a conversation: its envelopes in order, with the turns that they caused. */
export function findChannels(traces: Trace[]): Channel[] {
  const channels = new Map<string, Channel>();
  const channelOf = (id: string) => {
    if (!channels.has(id)) channels.set(id, { id, messages: [] });
    return channels.get(id) as Channel;
  };
  for (const [traceAt, { spans }] of traces.entries()) {
    for (const [spanAt, { role, channelId, envelope }] of spans.entries()) {
      if (channelId === undefined) continue;
      const place: SpanPlace = [traceAt, spanAt];
      if (role === "channel") channelOf(channelId).span ??= place;
      if (!envelope) continue;
      const turns = turnsBelow(spans, spanAt).map((turnAt): SpanPlace => [traceAt, turnAt]);
      channelOf(channelId).messages.push({
        envelope: place,
        from: envelope.sender ?? "?",
        to: envelope.audience ?? [],
        turns,
      });
    }
  }
  const span = ({ envelope: [traceAt, spanAt] }: Message) => traces[traceAt]?.spans[spanAt] as RunSpan;
  for (const { messages } of channels.values()) messages.sort((a, b) => byStart(span(a), span(b)));
  return [...channels.values()];
}

/** The outermost turns below a span, without those of another envelope. */
function turnsBelow(spans: RunSpan[], parentAt: number): number[] {
  const { depth: parentDepth } = spans[parentAt] as RunSpan;
  const turns: number[] = [];
  let turnDepth = Number.POSITIVE_INFINITY;
  for (let at = parentAt + 1; at < spans.length; at++) {
    const { depth, role } = spans[at] as RunSpan;
    if (depth <= parentDepth || role === "envelope") break;
    if (depth > turnDepth) continue;
    turnDepth = role === "agent" ? depth : Number.POSITIVE_INFINITY;
    if (role === "agent") turns.push(at);
  }
  return turns;
}

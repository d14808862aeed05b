import { entryOf } from "#common";
import { EVENT_OPENED } from "#conventions/constants";
import { isRun } from "#traces";
import { spanIn } from "./places.js";
import { byStart } from "./traces.js";
import type { Channel, Message, SpanPlace, Trace } from "./types.js";

/** Each channel as a conversation: its envelopes in order, with the turns that they caused. */
export function findChannels(traces: Trace[]): Channel[] {
  const channels = new Map<string, Channel>();
  const channelOf = (id: string) => entryOf(channels, id, () => ({ id, events: [], messages: [] }));
  for (const [traceAt, { spans }] of traces.entries()) {
    // By depth, the message that would have caused a turn there: the nearest above, unless a turn lies between.
    const causes: (Message | undefined)[] = [];
    for (const [spanAt, { role, channelId, envelope, depth, start, events }] of spans.entries()) {
      const place: SpanPlace = [traceAt, spanAt];
      if (isRun({ role })) causes[depth]?.turns.push(place);
      causes[depth + 1] = isRun({ role }) ? undefined : causes[depth];
      if (channelId === undefined) continue;
      if (role === "channel") {
        channelOf(channelId).span ??= place;
        // An SDK may round a span's start down and not an event's time, which would put the first message before this.
        for (const event of events) {
          channelOf(channelId).events.push(event.name === EVENT_OPENED ? { ...event, at: start } : event);
        }
      }
      if (!envelope) continue;
      const message: Message = {
        envelope: place,
        from: envelope.sender ?? "?",
        to: envelope.audience ?? [],
        turns: [],
      };
      channelOf(channelId).messages.push(message);
      causes[depth + 1] = message;
    }
  }
  const span = ({ envelope }: Message) => spanIn(traces, envelope);
  for (const { messages } of channels.values()) messages.sort((a, b) => byStart(span(a), span(b)));
  return [...channels.values()];
}

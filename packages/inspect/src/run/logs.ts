// Shows a log event as an event of the span that it names, and its messages as that span's.
import { isMapping } from "#common";
import { ATTR_GEN_AI_OPERATION_NAME, EVENT_GEN_AI_CLIENT_INFERENCE_OPERATION_DETAILS } from "#conventions/constants";
import { type Conventions, parseSelection, STAMP } from "#model";
import { type Attributes, asSpan, EVENT_NAME_KEY, eventNameOf, type LogRecord } from "#records";
import { type ContentFilter, createConverter, createDetector } from "#shims/core";
import type { DetailOptions } from "./describe.js";
import { describeEvent } from "./failures.js";
import { MESSAGE_KEYS, readMessages } from "./messages.js";
import type { SpanDetail } from "./types.js";

/** The last version in which each message was an event of its own. */
const MESSAGE_EVENTS_VERSION = "gen-ai@1.36";

export interface LogDetail {
  traceId: string;
  spanId: string;
  event: SpanDetail["events"][number];
  /** Kept only where messages are shown. */
  log?: LogRecord;
}

/** Gives nothing for a plain log line, or an event outside any span. */
export function describeLog(
  log: LogRecord,
  options: DetailOptions,
  filter: ContentFilter | undefined,
): LogDetail | undefined {
  const { trace_id: traceId, span_id: spanId } = log;
  if (!traceId || !spanId || eventNameOf(log) === "") return undefined;
  const showsMessages = options.content && options.attributes;
  const shown = filter?.stripLog(log) ?? log;
  const event = describeEvent(
    { name: eventNameOf(shown), at: log.at || log.observed_at, attributes: fieldsIn(shown) },
    fieldsIn(log),
  );
  if (showsMessages) event.fields = event.fields.filter(([key]) => !MESSAGE_KEYS.includes(key));
  // This event repeats its span's attributes, which a tree does not show.
  if (!options.attributes && event.name === EVENT_GEN_AI_CLIENT_INFERENCE_OPERATION_DETAILS)
    event.fields = event.fields.filter(([key]) => MESSAGE_KEYS.includes(key));
  return { traceId, spanId, event, log: showsMessages ? log : undefined };
}

function fieldsIn({ attributes, body }: LogRecord): Attributes {
  const { [EVENT_NAME_KEY]: _name, [STAMP]: _stamp, ...own } = attributes;
  return { ...own, ...(isMapping(body) ? body : body !== null && { body }) } as Attributes;
}

/** Adds a span's log events to it. The messages that the span has itself win, in each direction. */
export function createLogJoiner(conventions: Conventions): (span: SpanDetail, details: LogDetail[]) => void {
  const convert = createConverter(conventions, { structured: true, exact: true });
  const hasMessageEvents = conventions.registries.some(({ name }) => MESSAGE_EVENTS_VERSION.startsWith(`${name}@`));
  const detect = createDetector(
    conventions,
    hasMessageEvents ? parseSelection(conventions, MESSAGE_EVENTS_VERSION) : undefined,
  );
  return (span, details) => {
    const distinct = [...new Map(details.map((detail) => [JSON.stringify(detail.event), detail])).values()];
    span.events = [...span.events, ...distinct.map(({ event }) => event)].sort((a, b) => a.at - b.at);
    const logs = distinct.flatMap(({ log }) => log ?? []);
    if (!logs[0]) return;
    const record = {
      ...asSpan(logs[0], "CLIENT"),
      attributes: Object.assign({ [ATTR_GEN_AI_OPERATION_NAME]: "chat" }, ...logs.map(({ attributes }) => attributes)),
      events: logs.map((log) => ({
        name: eventNameOf(log),
        at: log.at,
        attributes: fieldsIn({ ...log, attributes: {} }),
      })),
    };
    const source = detect(record);
    const logged = readMessages((source ? convert(record, source) : record).attributes);
    span.messages = (["input", "output"] as const).flatMap((side) => {
      const [own = [], fromLogs = []] = [span.messages ?? [], logged].map((all) =>
        all.filter(({ direction }) => direction === side),
      );
      return own.length > 0 ? own : fromLogs;
    });
  };
}

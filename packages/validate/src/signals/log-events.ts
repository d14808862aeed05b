import { isMapping } from "#common";
import { EVENT_EXCEPTION } from "#conventions/constants";
import { GEN_AI } from "#model";
import type { LogRecord } from "#records/core";
import { type OnFault, quote } from "../findings.js";
import { exceptionFault } from "../span/events.js";
import type { SignalRules } from "./classifier.js";

/** These are about a response or a session, which may outlive any span. */
const STANDS_ALONE = /^gen_ai\.(?:evaluation|client\.realtime_session)\./;

export function checkLogEvent(log: LogRecord, { definition, edition, checkBody }: SignalRules, onFault: OnFault): void {
  const { id, registry, attributes } = definition;
  const { body } = log;
  const misshapen = body === null ? undefined : checkBody?.(body);
  if (misshapen) onFault({ code: "invalid-body", about: misshapen.message, message: misshapen.message });
  if (isMapping(body)) {
    const misplaced = attributes.filter(({ key }) => Object.hasOwn(body, key) && !Object.hasOwn(log.attributes, key));
    for (const { key } of misplaced) {
      const message = `${quote(key)} is in the body, and belongs among the attributes.`;
      onFault({ code: "invalid-body", about: key, message });
    }
  }

  const fault = id.endsWith(`.${EVENT_EXCEPTION}`) ? exceptionFault(log, undefined) : undefined;
  if (fault) onFault(fault);

  if (log.span_id !== null && log.trace_id !== null) return;
  const describesSpan =
    registry === GEN_AI ? !STANDS_ALONE.test(id) : edition.model.spans.some(({ events }) => events.includes(id));
  if (describesSpan)
    onFault({ code: "unlinked-event", message: "It has no span id, so nothing joins it to its span." });
}

import { isMapping } from "#common";
import { EVENT_EXCEPTION } from "#conventions/constants";
import { GEN_AI } from "#model";
import type { LogRecord } from "#records/core";
import { type OnFault, quote } from "../findings.js";
import { exceptionFault } from "../span/events.js";
import type { SignalRules } from "./classifier.js";

/** What a field holds. A name that ends in `?` is optional. */
type Shape = "string" | "number" | [Shape] | { [field: string]: Shape };

const MESSAGE = {
  "role?": "string",
  "tool_calls?": [{ id: "string", type: "string", function: { name: "string" } }],
} satisfies Shape;

/** Only the events that held messages before 1.37 define a body. The registry's format has no place for one. */
const BODIES: Record<string, Shape> = {
  "gen_ai.system.message": MESSAGE,
  "gen_ai.user.message": MESSAGE,
  "gen_ai.assistant.message": MESSAGE,
  "gen_ai.tool.message": { "role?": "string", id: "string" },
  "gen_ai.choice": { index: "number", finish_reason: "string", "message?": MESSAGE },
};

/** These are about a response or a session, which may outlive any span. */
const STANDS_ALONE = /^gen_ai\.(?:evaluation|client\.realtime_session)\./;

export function checkLogEvent(log: LogRecord, { definition, edition }: SignalRules, onFault: OnFault): void {
  const { id, registry, attributes } = definition;
  const shape = Object.hasOwn(BODIES, id) ? BODIES[id] : undefined;
  const onBodyFault = (about: string, flaw: string) =>
    onFault({ code: "invalid-body", about, message: `${quote(about)} ${flaw}.` });
  if (shape && log.body !== null) checkShape(log.body, shape, "body", onBodyFault);
  if (isMapping(log.body)) {
    const { body } = log;
    const misplaced = attributes.filter(({ key }) => Object.hasOwn(body, key) && !Object.hasOwn(log.attributes, key));
    for (const { key } of misplaced) onBodyFault(key, "is in the body, and belongs among the attributes");
  }

  const fault = id.endsWith(`.${EVENT_EXCEPTION}`) ? exceptionFault(log, undefined) : undefined;
  if (fault) onFault(fault);

  if (log.span_id !== null && log.trace_id !== null) return;
  const describesSpan =
    registry === GEN_AI ? !STANDS_ALONE.test(id) : edition.model.spans.some(({ events }) => events.includes(id));
  if (describesSpan)
    onFault({ code: "unlinked-event", message: "It has no span id, so nothing joins it to its span." });
}

function checkShape(value: unknown, shape: Shape, path: string, report: (path: string, flaw: string) => void): void {
  if (typeof shape === "string") {
    if (typeof value !== shape) report(path, `is not a ${shape}`);
  } else if (Array.isArray(shape)) {
    if (!Array.isArray(value)) report(path, "is not a list");
    else for (const item of value) checkShape(item, shape[0], `${path}[]`, report);
  } else if (!isMapping(value)) report(path, "is not a map");
  else {
    for (const [declared, inner] of Object.entries(shape)) {
      const field = declared.replace("?", "");
      if (value[field] != null) checkShape(value[field], inner, `${path}.${field}`, report);
      else if (field === declared) report(`${path}.${field}`, "is missing, and is required");
    }
  }
}

// Name templates, as the runtime's tables want them.
import { type EventType, lineage, type Model, type SpanType, templateKeys, templateParts } from "#model";
import { type OlderVersion, pastOf } from "./versions.js";

/** The runtime writes this event itself, through `fail`, so that its text passes the content gate. */
const EXCEPTION_EVENT = "exception";

/** The events that `addEvent` takes. One with a template goes by the text that its name starts with. */
export function spanEvents(model: Model, span: SpanType): { name: string; event: EventType }[] {
  const named = model.events
    .filter(({ id }) => span.events.includes(id) && id !== EXCEPTION_EVENT)
    .map((event) => ({ name: fixedStart(event.name ?? event.id, event.id), event }));
  const isShared = (name: string) => named.filter((other) => other.name === name).length > 1;
  return named.map(({ name, event }) => ({ name: isShared(name) ? event.id : name, event }));
}

/** The event called `ID.exception` or `ID.operation.exception` after the nearest type or namespace that has one. */
export function exceptionEvent(model: Model, span: SpanType, version?: OlderVersion): string | undefined {
  const has = ({ events }: Model, name: string) => events.some(({ id }) => id === name);
  const newest = lineage(model.spans, span.id)
    .flatMap((id) => id.split(".").map((_, dropped, words) => words.slice(0, words.length - dropped).join(".")))
    .flatMap((id) => [`${id}.exception`, `${id}.operation.exception`])
    .find((name) => has(model, name));
  if (!newest || !version) return newest;
  const { id } = pastOf(version, "events", newest);
  return has(version.model, id) ? id : undefined;
}

function fixedStart(template: string, id: string): string {
  const [start = "", ...rest] = templateParts(template);
  return (rest.length > 0 ? start.replace(/[\s\p{P}]+$/u, "") : start) || id;
}

/** The templates that are tried in turn, ending with one that always fits, as one of only `isFixed` keys does. */
export function namesOf(templates: string[], id: string, isFixed = (_key: string) => false): string[] {
  const alwaysFits = templates.findIndex((template) => templateKeys(template).every(isFixed));
  return alwaysFits < 0 ? [...templates, fixedStart(templates.at(-1) ?? "", id)] : templates.slice(0, alwaysFits + 1);
}

export function mapKeys(template: string, respell: (key: string) => string): string {
  return templateParts(template)
    .map((part, index) => (index % 2 === 0 ? part : `{${respell(part)}}`))
    .join("");
}

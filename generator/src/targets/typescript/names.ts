// Name templates, as the runtime's tables want them.
import { type EventType, type Model, type SpanType, templateKeys, templateParts } from "#model";
import { Code, quote } from "./syntax.js";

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

function fixedStart(template: string, id: string): string {
  const [start = "", ...rest] = templateParts(template);
  return (rest.length > 0 ? start.replace(/[\s\p{P}]+$/u, "") : start) || id;
}

/** A function that fills in the first template whose attributes are all present. `isFixed` ones always are. */
export function nameFunction(templates: string[], id: string, isFixed = (_key: string) => false): Code {
  const fallback = quote(fixedStart(templates.at(-1) ?? "", id));
  const read = (key: string) => `text(${quote(key)})`;
  const choices = templates.map((template) => {
    const parts = templateParts(template).map((part, index) => (index % 2 ? read(part) : part && quote(part)));
    const needed = templateKeys(template).filter((key) => !isFixed(key));
    return { test: needed.map(read).join(" && "), name: parts.filter(Boolean).join(" + ") || fallback };
  });
  const body = choices.reduceRight(
    (otherwise, { test, name }) => (test ? `${test}\n      ? ${name}\n      : ${otherwise}` : name),
    fallback,
  );
  return new Code(`(${templateKeys(templates[0] ?? "").length > 0 ? "text" : ""}) => ${body}`);
}

export function inNewestKeys(template: string, pastKeys: Map<string, string>): string {
  const newestKey = (key: string) => [...pastKeys].find(([, past]) => past === key)?.[0] ?? key;
  return templateParts(template)
    .map((part, index) => (index % 2 === 0 ? part : `{${newestKey(part)}}`))
    .join("");
}

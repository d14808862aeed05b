// Name templates, as the runtime's tables want them.
import { type EventType, type Model, type SpanType, templateKeys, templateParts } from "#model";
import { camelCase } from "#registry";
import { Code, createNames, PureCall, quote, templateText } from "./syntax.js";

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

/**
 * Fills in the first template whose attributes are all present, as `isFixed` ones always are. It is code because that
 * is both smaller and quicker than a runtime that reads templates.
 */
export function nameFunction(
  model: Model,
  templates: string[],
  id: string,
  isFixed = (_key: string) => false,
): Code | PureCall {
  const alwaysFits = templates.findIndex((template) => templateKeys(template).every(isFixed));
  const tried = alwaysFits < 0 ? templates : templates.slice(0, alwaysFits + 1);
  const fallback = fixedStart(templates.at(-1) ?? "", id);
  const claim = createNames(["keyOf", "values"]);
  const variables = new Map([...new Set(tried.flatMap(templateKeys))].map((key) => [key, claim(camelCase(key))]));
  if (variables.size === 0) return new PureCall("fixedName", tried[0] ?? fallback);

  const read = (key: string) => `values[${variables.get(key)}]`;
  const isText = (key: string) => model.attributes.some(({ id, type }) => id === key && type === "string");
  const isPresent = (key: string) => (isText(key) ? read(key) : `${read(key)} !== undefined`);
  const returns = tried.map((template) => {
    const parts = templateParts(template).map((part, index) => (index % 2 ? `\${${read(part)}}` : templateText(part)));
    const needed = templateKeys(template).filter((key) => !isFixed(key));
    const test = needed.map(isPresent).join(" && ");
    return `${test && `if (${test}) `}return \`${parts.join("")}\`;`;
  });
  if (alwaysFits < 0) returns.push(`return ${quote(fallback)};`);
  const lines = [
    ...[...variables].map(([key, name]) => `const ${name} = keyOf(${quote(key)});`),
    "return (values) => {",
    ...returns.map((line) => `  ${line}`),
    "};",
  ];
  return new Code(`(keyOf) => {\n${lines.map((line) => `  ${line}\n`).join("")}}`);
}

export function inNewestKeys(template: string, pastKeys: Map<string, string>): string {
  const newestKey = (key: string) => [...pastKeys].find(([, past]) => past === key)?.[0] ?? key;
  return templateParts(template)
    .map((part, index) => (index % 2 === 0 ? part : `{${newestKey(part)}}`))
    .join("");
}

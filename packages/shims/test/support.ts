import { conventions as builtIn } from "#conventions/data";
import { ORIGINAL_NAME, parseSelection, STAMP } from "#model";
import { createConverter, createDetector } from "#shims/core";

export const span = (attributes, fields = {}) => ({
  attributes,
  end: "2027-01-02T10:00:01Z",
  events: [],
  kind: "INTERNAL",
  links: [],
  name: "work",
  parent_span_id: null,
  span_id: "00f067aa0ba902b7",
  start: "2027-01-02T10:00:00Z",
  status: "UNSET",
  status_message: null,
  trace_id: "4bf92f3577b34da6a3ce929d0e0e4736",
  ...fields,
});

export const chat = (attributes, fields = {}) =>
  span(
    { "gen_ai.operation.name": "chat", "gen_ai.request.model": "m", ...attributes },
    { name: "chat m", kind: "CLIENT", ...fields },
  );

export const event = (name, attributes = {}) => ({ at: "2027-01-02T10:00:00.5Z", attributes, name });

export const stamped = (record, stamp) => ({ ...record, attributes: { ...record.attributes, [STAMP]: stamp } });

function deepFreeze(value) {
  if (typeof value === "object" && value !== null)
    for (const item of Object.values(Object.freeze(value))) deepFreeze(item);
  return value;
}

/** A function that converts frozen records, so that any change to its input throws, and adds the `notes` that it heard. */
export function converterTo(to, { conventions = builtIn, from, ...options } = {}) {
  let notes = [];
  const observe = (outcome, description) => notes.push(`${outcome}: ${description}`);
  const detect = createDetector(conventions, from && parseSelection(conventions, from));
  const convert = createConverter(conventions, { to: parseSelection(conventions, to), observe, ...options });
  return (record) => {
    notes = [];
    const converted = convert(deepFreeze(record), detect(record));
    return Object.defineProperty({ ...converted }, "notes", { value: notes });
  };
}

export const convert = (record, to, options = {}) => converterTo(to, options)(record);

/** The attributes in 1.41, with JSON text parsed, and without the span's former name. */
export function upgraded(record) {
  const { attributes: all, name, kind } = convert(record, "1.41");
  const { [ORIGINAL_NAME]: _, ...attributes } = all;
  const parse = (key, value) => (/messages$|definitions$|instructions$/.test(key) ? JSON.parse(value) : value);
  return {
    name,
    kind,
    ...Object.fromEntries(Object.entries(attributes).map(([key, value]) => [key, parse(key, value)])),
  };
}

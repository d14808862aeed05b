// What a conversion lost. It shares no code with the shims' own check, so that it can find that check's faults.

/** The words by which message shapes tell their parts apart. Another shape says the same by other means. */
const SHAPE_WORDS = new Set(
  `function function_call function_call_output function_call_result message text input_text output_text json image
  image_url input_image file base64 url uri reasoning thinking tool-call tool-result tool_call tool_call_response tool_use
  tool_result system user assistant model tool`.split(/\s+/),
);

/** Generated spans number their texts like this. They are found wherever they stand, also in a longer text. */
const NUMBERED = /<\d+>/g;

function parsed(text) {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Each text in a value, with the field that holds it. JSON text counts as what it holds. */
function* textsIn(value, field = "") {
  const numbered = typeof value === "string" && value.match(NUMBERED);
  const inside = typeof value === "string" ? parsed(value) : value;
  for (const text of numbered || []) yield { value: text, field };
  if (Array.isArray(inside)) for (const item of inside) yield* textsIn(item, field);
  else if (inside?.constructor === Object)
    for (const [name, item] of Object.entries(inside)) yield* textsIn(item, name);
  else if (!numbered && value !== null && value !== undefined && value !== "") yield { value, field };
}

function textsOf({ name, status_message, attributes, events, links, resource, scope }) {
  const { "spanwright.conventions": _stamp, ...own } = attributes;
  const others = [...events, ...(links ?? [])].map((holder) => [holder.name, holder.attributes]);
  return [...textsIn([name, status_message, own, others, resource, scope?.name, scope?.attributes])];
}

/** The texts of the span `before` that are neither in the span `after` nor named in a line of the `report`. */
export function lostText(before, after, report) {
  const kept = new Set(textsOf(after).map(({ value }) => String(value).toLowerCase()));
  const named = new Set(report.flatMap((line) => line.split(" ")));
  const isKept = ({ value, field }) =>
    kept.has(value.toLowerCase()) ||
    named.has(value) ||
    (/(^|\.)(type|role|modality)$/.test(field) && SHAPE_WORDS.has(value));
  // A name that a template made from the span's attributes changes with them.
  const isMadeOfKept = ({ value }) =>
    value === before.name && value.split(" ").every((word) => isKept({ value: word }));
  return textsOf(before)
    .filter((text) => typeof text.value === "string" && !isKept(text) && !isMadeOfKept(text))
    .map(({ field, value }) => `${field}: ${value}`);
}

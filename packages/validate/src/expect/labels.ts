// What the trace table keeps of each span for the sake of `expect`, after the label that holds its profile.
import { ATTR_GEN_AI_CONVERSATION_ID } from "#conventions/constants";
import { hasKey, type Scalar } from "#model";
import type { Attributes } from "#records/core";
import { asText, type Reading, type TraceSpan } from "#traces";
import type { TypeRules } from "../span/type-rules.js";
import type { Expectations, Selector } from "./parse.js";

export const isSelected = ({ labels }: TraceSpan, selector: number): boolean => labels[1]?.[selector] === "1";
export const traceIdOf = ({ labels }: TraceSpan): string | undefined => labels[2];
export const conversationIdOf = ({ labels }: TraceSpan): string | undefined => labels[3];

export type Labeller = (reading: Reading, rules: TypeRules | undefined) => (string | undefined)[];

export function createLabeller({ selectors, items }: Expectations): Labeller {
  // Ids take more memory than all the rest, and a span that the whole run lacks is in no trace.
  const namesTraces = items.some(
    (item) => item.kind !== "count" || item.per !== "run" || item.atMost < Number.MAX_SAFE_INTEGER,
  );
  const namesConversations = items.some(({ per }) => per === "conversation");
  return (reading, rules) => [
    rules?.type && selectors.map((selector) => Number(selects(selector, reading, rules))).join(""),
    namesTraces ? reading.record.trace_id : undefined,
    namesConversations ? asText(reading.attributes[ATTR_GEN_AI_CONVERSATION_ID]) : undefined,
  ];
}

/** A key counts under its name in the span's own version, and in the newest. */
function selects(selector: Selector, { record, attributes, role }: Reading, { lineage, edition }: TypeRules): boolean {
  const holds = ([key, wanted]: [string, Scalar | null]) =>
    edition.namesOf(key).some((name) => has(record.attributes, name, wanted) || has(attributes, name, wanted));
  const isOfSort = selector.type === undefined ? selector.role === role : lineage.includes(selector.type);
  return isOfSort && selector.fixed.every(holds) && selector.attributes.every(holds);
}

export function has(attributes: Attributes, key: string, wanted: Scalar | null): boolean {
  // As text, since YAML reads an unquoted `404` as a number.
  const isWanted = (value: unknown) => typeof value !== "object" && String(value) === String(wanted);
  return hasKey(attributes, key) && (wanted === null || [attributes[key]].flat().some(isWanted));
}

import type { StepOf } from "#model";
import type { AttributeValue } from "#records/core";
import { cast } from "../cast.js";
import { conflictBetween } from "../move.js";
import type { SpanDraft } from "../span-draft.js";
import type { SpanEdit, StepContext } from "./step.js";

/** Gives a key a value from elsewhere on the span, unless it has one. */
export function fillEdit(step: StepOf<"fill">, { exact = false }: StepContext): SpanEdit {
  const { key, from, event, values, take } = step;
  const valueOn = reader(step, exact);
  const description = `${key} from ${event ? `the ${event} event` : (from ?? "the span's name and keys")}`;
  return (draft) => {
    const value = take || !draft.has(key) ? valueOn(draft) : undefined;
    if (value === undefined) return;
    const { revision } = draft;
    draft.fill(key, value);
    if (take && from && draft.get(key) === value) {
      if (values) draft.respell(from, () => value);
      draft.take(from);
    } else if (take && from && values) draft.observe("conflict", conflictBetween(from, key));
    if (draft.revision !== revision) draft.observe("changed", description);
  };
}

function reader(step: StepOf<"fill">, exact: boolean): (draft: SpanDraft) => AttributeValue | undefined {
  const { value, from, event, values, divideBy, fromName, type } = step;
  const pattern = fromName === undefined ? undefined : new RegExp(fromName);
  const meanings = values && new Map<unknown, AttributeValue>(Object.entries(values));
  return (draft) => {
    const named = pattern?.exec(draft.name);
    if (named === null) return undefined;
    if (from === undefined) return value ?? (named?.groups?.value || undefined);
    const found = event ? draft.events.findLast(({ name }) => name === event)?.attributes[from] : draft.get(from);
    if (meanings) return meanings.get(found);
    if (found === "" || found === null) return undefined;
    if (type !== "any" && (type === "string") !== (typeof found === "string")) return undefined;
    if (divideBy === undefined) return found;
    const number = cast(found, "double", false);
    return typeof number === "number" ? cast(number / divideBy, "double", exact) : undefined;
  };
}

import { compileCondition, type Step, templateParts } from "#model";
import { callEdit } from "../converters/index.js";
import { castEdit, mapEdit, moveEdit, respellEdit } from "./attributes.js";
import { fillEdit } from "./fill.js";
import { addressEdit, parseEdit } from "./repairs.js";
import { eventNameEdit, keepingName, kindEdit, statusEdit, typeWithin } from "./spans.js";
import type { AttributeEdit, SpanEdit, StepContext } from "./step.js";
import { tokensEdit } from "./tokens.js";

/** What a step does to any attributes, if it works on one key and needs nothing else of a span. */
export function attributeEdit(step: Step, context: StepContext): { key: string; edit: AttributeEdit } | undefined {
  if (step.do === "move") return { key: step.from, edit: moveEdit(step, context) };
  if (step.do === "map") return { key: step.key, edit: mapEdit(step) };
  if (step.do === "respell") return { key: step.key, edit: respellEdit(step) };
  return step.do === "cast" ? { key: step.key, edit: castEdit(step, context) } : undefined;
}

function ownEdit(step: Step, context: StepContext): SpanEdit | undefined {
  switch (step.do) {
    case "fill":
      return fillEdit(step, context);
    case "parse":
      return parseEdit(step, context);
    case "address":
      return addressEdit(step);
    case "tokens":
      return tokensEdit(step, context);
    case "status":
      return statusEdit(step);
    case "kind":
      return kindEdit(step);
    case "name":
      return keepingName(step.naming);
    case "rename":
      return step.section === "events" && !step.split ? eventNameEdit(step) : undefined;
    case "call":
      return callEdit(step, context);
    default:
      return undefined;
  }
}

/** What a step does to a span, with its events and links. */
export function spanEdit(step: Step, context: StepContext): SpanEdit | undefined {
  const { on, when, anywhere } = step;
  const { key, edit: onAttributes } = attributeEdit(step, context) ?? {};
  const edit = step.do === "map" ? keepingName(step.naming, onAttributes) : (onAttributes ?? ownEdit(step, context));
  if (!edit) return undefined;
  const [holds, typeOf] = [when && compileCondition(when), on && typeWithin(on)];
  const isForOneKey = key !== undefined && !(step.do === "move" && step.template);
  const onSpan: SpanEdit = (draft) => {
    if ((!isForOneKey || draft.has(key)) && (!holds || holds(draft)) && (!typeOf || typeOf(draft))) edit(draft);
  };
  if (!onAttributes || when || !(anywhere || on?.events.length)) return onSpan;
  return (draft) => {
    onSpan(draft);
    for (const [index, event] of draft.eventAttributes.entries()) {
      if (!on || isNamedIn(on.events, draft.events[index]?.name ?? "")) onAttributes(event);
    }
    if (anywhere) for (const link of draft.linkAttributes) onAttributes(link);
  };
}

/** Whether a name on the wire is that of one of these events or metrics. */
export function isNamedIn(signals: { id: string; name?: string }[], name: string): boolean {
  return signals.some((type) => {
    const [start = "", ...rest] = templateParts(type.name ?? type.id);
    return rest.length === 0 ? name === start : name.startsWith(start);
  });
}

import {
  appliesTo,
  compileCondition,
  createNamer,
  type NamedSection,
  onAttributesAlone,
  type Step,
  type StepOf,
} from "#model";
import type { SpanDraft } from "../span-draft.js";
import { isNamedIn, spanEdit } from "./index.js";
import type { StepContext } from "./step.js";

/** A log event or a data point on its way to another version. */
export interface SignalDraft {
  name: string;
  unit: string | undefined;
  /** Its attributes, as those of a span that has nothing else. */
  draft: SpanDraft;
  /** Keys whose value its new name now says. */
  implied: string[];
  /** Whether its emitter has also recorded it under this name. */
  hasTwin(name: string): boolean;
}

export type SignalEdit = (signal: SignalDraft) => void;

/** What a step does to a log event or a data point. */
export function signalEdit(section: NamedSection, step: Step, context: StepContext): SignalEdit | undefined {
  if (!appliesTo(section, step, context.direction)) return undefined;
  if (step.do === "rename") return renameEdit(step, context);
  if (step.do === "unit") return unitEdit(step);
  const { on } = step;
  const edit = spanEdit(onAttributesAlone(step), context);
  return edit && ((signal) => (!on || isNamedIn(on[section], signal.name)) && edit(signal.draft));
}

function renameEdit({ names, split = {}, when, section }: StepOf<"rename">, { direction }: StepContext): SignalEdit {
  const [from, to] = [createNamer([names[0]]), createNamer([names[1]])];
  const holds = when && compileCondition(when);
  const noun = section === "metrics" ? "metric" : "event";
  const changed = `${noun} ${names.join(" → ")}`;
  const conflict = `${noun} ${names[0]} is also recorded as ${names[1]}; both are kept`;
  return (signal) => {
    const { draft } = signal;
    const name = from(draft.attributes) === signal.name && (!holds || holds(draft)) && to(draft.attributes);
    if (!name || name === signal.name) return;
    if (signal.hasTwin(name)) return draft.observe("conflict", conflict);
    signal.name = name;
    if (direction === "up") signal.implied.push(...Object.keys(split));
    else for (const [key, value] of Object.entries(split)) draft.fill(key, value);
    draft.observe("changed", changed);
  };
}

function unitEdit({ prefix, unit, spellings }: StepOf<"unit">): SignalEdit {
  return (signal) => {
    if (!spellings.includes(signal.unit ?? "") || !signal.name.startsWith(prefix)) return;
    signal.draft.observe("changed", `unit ${signal.unit} → ${unit}`);
    signal.unit = unit;
  };
}

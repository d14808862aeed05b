import { lazy } from "#common";
import { allChanges, compileCondition, type Scalar, type Scope, type ValueType } from "#model";
import type { AttributeValue } from "#records/core";
import { cast } from "./cast.js";
import type { AttributeDraft } from "./draft.js";
import { keyNames } from "./key-names.js";
import { createMove } from "./move.js";
import type { Draft } from "./span-draft.js";
import { nameFor } from "./span-types.js";
import { type AttributeStep, type ChangeOf, oriented, type Step, type StepContext } from "./step.js";

/** A change to one key, which spans, events, links and resources can all hold. */
export interface KeyStep {
  key: string;
  onSpan: Step;
  onResource: AttributeStep;
}

function everywhere(key: string, edit: AttributeStep, onSpan: Step = edit): KeyStep {
  return {
    key,
    onResource: edit,
    onSpan(draft) {
      onSpan(draft);
      for (const event of draft.eventAttributes) edit(event);
      for (const link of draft.linkAttributes) edit(link);
    },
  };
}

function within(
  { spans = [], events = [], entities }: Scope,
  key: string,
  edit: AttributeStep,
  onSpan: Step,
  context: StepContext,
): KeyStep {
  return {
    key,
    onResource: entities?.length ? edit : () => {},
    onSpan(draft) {
      if (draft.has(key) && context.before().isOneOf(draft, spans)) onSpan(draft);
      if (events.length === 0) return;
      for (const [index, event] of draft.eventAttributes.entries()) {
        if (event.has(key) && context.before().isEvent(draft.events[index]?.name ?? "", events)) edit(event);
      }
    },
  };
}

export function renameStep({ on, downWhen, ...names }: ChangeOf<"rename">, context: StepContext): KeyStep {
  const [from, to] = oriented(context, names.from, names.to);
  const move = createMove(from, to, valueMeaning(names.to, context));
  const qualifies = downWhen && context.direction === "down" ? compileCondition(downWhen) : undefined;
  const onSpan: Step = qualifies ? (draft) => draft.has(from) && qualifies(draft) && move(draft) : move;
  const onOthers: AttributeStep = qualifies ? () => {} : move;
  return on ? within(on, from, onOthers, onSpan, context) : everywhere(from, onOthers, onSpan);
}

/** Gives a value's newest spelling, so that `xai` under an old key agrees with `x_ai` under the new one. */
function valueMeaning(key: string, { conventions }: StepContext): (value: AttributeValue) => unknown {
  const maps = lazy(() => {
    const names = keyNames(conventions, key);
    return allChanges(conventions).flatMap((change) =>
      change.op === "map_values" && names.includes(change.key) ? [new Map<unknown, Scalar>(change.values)] : [],
    );
  });
  return (value) => maps().reduce((spelling, map) => map.get(spelling) ?? spelling, value);
}

export function valueMapStep({ key, values }: ChangeOf<"map_values">, context: StepContext): KeyStep {
  const pairs = values.map(([old, current]) => oriented(context, old, current));
  // A value that stands for several older ones has no way back.
  const mappings = new Map<unknown, Scalar | undefined>();
  for (const [from, to] of pairs) mappings.set(from, mappings.has(from) ? undefined : to);
  const isMapped = (value: unknown) => mappings.has(value);
  const isAffected = (value: unknown) => (Array.isArray(value) ? value.some(isMapped) : isMapped(value));
  const edit = (draft: AttributeDraft) => {
    if (!isAffected(draft.get(key))) return;
    draft.respell(key, (word) => {
      const mapped = mappings.get(word);
      if (mapped === undefined && isMapped(word)) {
        draft.observe("unconverted", `${key}: ${word} stands for several older values`);
      }
      return mapped ?? word;
    });
  };
  return everywhere(key, edit, (draft) => isAffected(draft.get(key)) && keepingName(draft, context, edit));
}

/** A span that is named after its attributes still is after they change. */
function keepingName(draft: Draft, context: StepContext, edit: Step): void {
  const type = context.before().match(draft);
  const templated = type && nameFor(type, draft);
  edit(draft);
  if (type && templated === draft.name) draft.rename(nameFor(type, draft) ?? templated, templated);
}

export function typeStep(change: ChangeOf<"edit">, context: StepContext): KeyStep {
  const [from, to] = oriented(context, change.from as ValueType, change.to as ValueType);
  const key = change.id;
  const changed = `${key}: ${from} → ${to}`;
  const unconverted = `${key} has a value that does not fit ${to}`;
  return everywhere(key, (draft) => {
    const value = draft.get(key);
    if (value === undefined) return;
    const result = cast(value, to, context.exact ?? false);
    if (result === undefined) return draft.observe("unconverted", unconverted);
    if (result === value) return;
    draft.set(key, result);
    draft.observe("changed", changed);
  });
}

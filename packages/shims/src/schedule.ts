import { memoize, perShape } from "#common";
import { type Direction, keysNeeded, type Plan, type Step } from "#model";
import type { Attributes } from "#records/core";
import { keysNeededBy } from "./converters/index.js";
import type { SpanDraft } from "./span-draft.js";

/**
 * Runs the steps that a record's keys call for, in order. Which those are is decided once for each shape, and a key
 * that a step adds calls for the later steps that need it.
 */
export function createSchedule<Subject>(
  plan: Plan,
  editOf: (step: Step, direction: Direction) => ((subject: Subject) => void) | undefined,
): (subject: Subject, draft: SpanDraft) => void {
  const steps = plan.flatMap(({ steps, direction }) =>
    steps.flatMap((step) => {
      const edit = editOf(step, direction);
      return edit ? { edit, needs: (step.do === "call" && keysNeededBy(step.converter)) || keysNeeded(step) } : [];
    }),
  );
  const always = steps.flatMap(({ needs }, index) => (needs ? [] : index));
  const needing = memoize((key: string) => {
    const isMet = (need: string) => (need.endsWith(".") ? key.startsWith(need) : key === need);
    return steps.flatMap(({ needs }, index) => (needs?.some(isMet) ? index : []));
  });
  const dueFor = perShape((keys) => keys.flatMap(needing));
  const due = new Uint8Array(steps.length);
  const callFor = (indexes: number[]) => {
    for (const index of indexes) due[index] = 1;
  };
  const callForKeys = ({ attributes }: { attributes: Attributes }) => callFor(dueFor(attributes));

  return (subject, draft) => {
    due.fill(0);
    callFor(always);
    callForKeys(draft);
    draft.eventAttributes.forEach(callForKeys);
    draft.linkAttributes.forEach(callForKeys);
    for (let index = 0; index < due.length; index++) {
      if (due[index] === 0) continue;
      steps[index]?.edit(subject);
      draft.settle();
      while (draft.written.length > 0) callFor(needing(draft.written.pop() as string));
    }
  };
}

import { memoize, perShape } from "#common";
import type { Attributes } from "#records/core";
import type { Draft } from "./span-draft.js";

/** One step of a plan. With `needs`, it does nothing to a record that has none of those keys anywhere. */
export interface Scheduled<Subject> {
  edit(subject: Subject): void;
  needs: readonly string[] | undefined;
}

/**
 * Runs the steps that a record's keys call for, in order. Which those are is decided once for each shape, and a key
 * that a step adds calls for the later steps that need it.
 */
export function createSchedule<Subject>(steps: Scheduled<Subject>[]): (subject: Subject, draft: Draft) => void {
  const indexesWhere = (test: (step: Scheduled<Subject>) => boolean) =>
    steps.flatMap((step, index) => (test(step) ? index : []));
  const always = indexesWhere(({ needs }) => !needs);
  const needing = memoize((key: string) => indexesWhere(({ needs }) => needs?.includes(key) ?? false));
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

import type { AttributeValue } from "#records/core";
import type { AttributeDraft } from "./draft.js";
import { stringifyJson } from "./json.js";
import type { AttributeEdit } from "./steps/step.js";

/**
 * Moves a value to another key, under the one rule for conflicts: a value that is already there stays, and
 * so does a differing one under its own key. `meaning` makes two spellings of one value equal.
 */
export function createMove(
  from: string,
  to: string,
  meaning: (value: AttributeValue) => unknown = (value) => value,
): AttributeEdit {
  const moved = `${from} → ${to}`;
  const conflict = conflictBetween(from, to);
  return (draft: AttributeDraft) => {
    const value = draft.get(from);
    if (value === undefined) return;
    if (!draft.move(from, to)) {
      const existing = draft.get(to) as AttributeValue;
      if (!isSame(meaning(existing), meaning(value))) return draft.observe("conflict", conflict);
      if (!isSame(existing, value)) draft.respell(from, () => existing);
      draft.fill(to, value);
      draft.take(from);
    }
    draft.observe("changed", moved);
  };
}

export function conflictBetween(from: string, to: string): string {
  return `${from} disagrees with ${to}, which wins; both are kept`;
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || ((typeof a === "object" || typeof b === "object") && stringifyJson(a) === stringifyJson(b));
}

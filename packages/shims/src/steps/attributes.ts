import { memoize } from "#common";
import { findQualified, type Scalar, type StepOf } from "#model";
import type { AttributeValue } from "#records/core";
import { cast, fromText } from "../cast.js";
import type { AttributeDraft } from "../draft.js";
import { createMove } from "../move.js";
import type { AttributeEdit, StepContext } from "./step.js";

export function moveEdit(
  { from, to, synonyms, type, template }: StepOf<"move">,
  { exact }: StepContext,
): AttributeEdit {
  if (template) return moveEach(`${from}.`, `${to}.`);
  const move = createMove(from, to, (value) => synonyms.reduce((word, [a, b]) => (word === a ? b : word), value));
  if (!type) return move;
  return (draft) => {
    const text = draft.text(from);
    const typed = text === undefined ? undefined : fromText(text, type, exact);
    if (typed !== undefined && typed !== text) {
      draft.set(from, typed);
      draft.settle();
    }
    move(draft);
  };
}

function moveEach(from: string, to: string): AttributeEdit {
  // The new prefix may begin with the old one.
  const isOld = (key: string) => key.startsWith(from) && !(to.startsWith(from) && key.startsWith(to));
  return (draft) => {
    for (const key of Object.keys(draft.attributes).filter(isOld)) createMove(key, to + key.slice(from.length))(draft);
  };
}

export function mapEdit({ key, values, merged }: StepOf<"map">): AttributeEdit {
  const mappings = new Map<unknown, Scalar>(values);
  return (draft) =>
    draft.respell(key, (word) => {
      if (merged.includes(word as Scalar)) {
        draft.observe("unconverted", `${key}: ${word} stands for several older values`);
      }
      return mappings.get(word) ?? word;
    });
}

/** Some libraries write one word bare, and others the whole list as text. */
export function listUnder(draft: AttributeDraft, key: string): AttributeValue | undefined {
  const value = draft.get(key);
  if (typeof value !== "string") return value;
  return value.startsWith("[") ? fromText(value, "string[]") : [value];
}

export function respellEdit({ key, words, list }: StepOf<"respell">): AttributeEdit {
  const names = new Map(words);
  const nameOf = memoize((word: string) => (list ? names.get(word.toLowerCase()) : findQualified(names, word)) ?? word);
  return (draft) => {
    const value = list ? listUnder(draft, key) : draft.text(key);
    if (value === undefined) return;
    if (value !== draft.get(key)) {
      draft.set(key, value);
      draft.settle();
      draft.observe("changed", `${key}: text → a list`);
    }
    draft.respell(key, (word) => (typeof word === "string" ? nameOf(word) : word));
  };
}

export function castEdit({ key, from, to }: StepOf<"cast">, { exact = false }: StepContext): AttributeEdit {
  const changed = `${key}: ${from} → ${to}`;
  const unconverted = `${key} has a value that does not fit ${to}`;
  return (draft) => {
    const value = draft.get(key);
    if (value === undefined) return;
    const result = cast(value, to, exact);
    if (result === undefined) return draft.observe("unconverted", unconverted);
    if (result === value) return;
    draft.set(key, result);
    draft.observe("changed", changed);
  };
}

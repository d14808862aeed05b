import { finishReason } from "#model";
import { fieldsOf, listOf, textOf } from "#providers";
import { cast } from "../cast.js";
import { conflictBetween, createMove } from "../move.js";
import { listUnder } from "../steps/attributes.js";
import { namerOf, recordKind } from "../steps/spans.js";
import type { NamedConverter } from "./converter.js";
import { FINISH_REASONS, OPERATION, REQUEST_MODEL, RESPONSE_MODEL } from "./keys.js";

export const singleFinishReason: NamedConverter = {
  summary: `a single finish reason → ${FINISH_REASONS}`,
  up(draft, { options }) {
    const key = options.from as string;
    const reason = draft.text(key);
    if (reason === undefined) return;
    draft.fill(FINISH_REASONS, [reason]);
    const [first] = listOf(listUnder(draft, FINISH_REASONS));
    if (finishReason(textOf(first)) === finishReason(reason)) draft.take(key);
    else draft.observe("conflict", conflictBetween(key, FINISH_REASONS));
  },
};

export const jsonFields: NamedConverter = {
  summary: "fields of a JSON value → keys of their own",
  up(draft, { options, typeOf, exact = false }) {
    const { from, keys } = options as { from: string[]; keys: Record<string, string> };
    const fields = fieldsOf(from.map((key) => draft.json(key)).find(Boolean));
    for (const [name, key] of Object.entries(keys)) {
      const value = name.split(".").reduce<unknown>((holder, field) => fieldsOf(holder)[field], fields);
      // The conventions leave out a flag that is off.
      if (value !== undefined && value !== false) draft.fill(key, cast(value, typeOf(key), exact));
    }
  },
};

/** A library's one model name is the request's until a response gives another. */
export const modelName: NamedConverter = {
  summary: "the model's name → the request's or the response's",
  up(draft, { options }) {
    const key = options.from as string;
    const differs = draft.has(REQUEST_MODEL) && draft.get(REQUEST_MODEL) !== draft.get(key);
    createMove(key, differs ? RESPONSE_MODEL : REQUEST_MODEL)(draft);
  },
};

export const conventionalNames: NamedConverter = {
  summary: "span names and kinds → the conventions'",
  up(draft, context) {
    const type = draft.has(OPERATION) ? context.types()(draft) : undefined;
    if (!type) return;
    draft.rename(namerOf(type.names)(draft.attributes) ?? draft.name);
    // These libraries leave every span's kind at the default, also for a call to a provider.
    if (draft.kind === "INTERNAL") draft.update("kind", recordKind(type.kinds[0]));
  },
};

export const liftEvents: NamedConverter = {
  summary: "an event's attributes → the span's",
  up(draft, { options }) {
    const lifted = new Set<string>();
    for (const [index, event] of draft.eventAttributes.entries()) {
      if (draft.events[index]?.name !== options.event) continue;
      for (const [key, value] of Object.entries(event.attributes)) {
        // Several events may each hold some of the messages.
        const [earlier, more] = lifted.has(key) ? [draft.json(key), event.json(key)] : [];
        if (!draft.has(key)) lifted.add(key);
        if (Array.isArray(earlier) && Array.isArray(more)) draft.setJson(key, [...earlier, ...more]);
        else if (!draft.has(key) || draft.get(key) === value) draft.fill(key, value);
        else continue;
        event.take(key);
      }
      draft.dropIfEmptied(event);
    }
  },
};

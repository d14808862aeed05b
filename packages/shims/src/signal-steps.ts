import { lazy } from "#common";
import { createNamer, type SpanKind } from "#model";
import type { SpanRecord } from "#records/core";
import type { Draft } from "./span-draft.js";
import { nameFor } from "./span-types.js";
import { type ChangeOf, oriented, type Step, type StepContext } from "./step.js";

export function recordKind(kind: SpanKind): SpanRecord["kind"] {
  return kind.toUpperCase() as SpanRecord["kind"];
}

/** A span's type on both sides of an edit, if the edit is to that type. */
function editedTypes(draft: Draft, id: string, context: StepContext) {
  const before = context.before().match(draft);
  const after = before && context.before().lineageOf(before).includes(id) && context.after().byId(before.id);
  return after ? { before, after } : undefined;
}

/** A kind that the type stops allowing becomes the one that its builder writes. */
export function kindStep(change: ChangeOf<"edit">, context: StepContext): Step | undefined {
  const [from, to] = oriented(context, change.from as SpanKind[], change.to as SpanKind[]);
  const lost = from.filter((kind) => !to.includes(kind)).map(recordKind);
  if (lost.length === 0) return undefined;
  const description = `${change.id}: kind ${lost.join(", ")} → ${recordKind(to[0] as SpanKind)}`;
  return (draft) => {
    const kinds = lost.includes(draft.kind) ? editedTypes(draft, change.id, context)?.after.kinds : undefined;
    if (!kinds || kinds.map(recordKind).includes(draft.kind)) return;
    draft.update("kind", recordKind(kinds[0]));
    draft.observe("changed", description);
  };
}

/** Renames only a span that followed the old template: any other name is its author's choice. */
export function nameStep(change: ChangeOf<"edit">, context: StepContext): Step | undefined {
  const [, templates] = oriented(context, change.from as string[] | null, change.to as string[] | null);
  if (!templates?.length) return undefined;
  const changed = `${change.id}: name → ${templates[0]}`;
  const unconverted = `${change.id} lacks the attributes for the name ${templates[0]}`;
  return (draft) => {
    const types = editedTypes(draft, change.id, context);
    if (!types) return;
    const templated = nameFor(types.before, draft);
    if (types.before.names.length > 0 && templated !== draft.name) return;
    const name = nameFor(types.after, draft);
    if (name === undefined) return draft.observe("unconverted", unconverted);
    if (name === draft.name) return;
    draft.rename(name, templated);
    draft.observe("changed", changed);
  };
}

/** Follows a change to an event's id, or to the name that it has on the wire. */
export function eventNameStep(oldId: string, currentId: string, context: StepContext): Step {
  const [fromId, toId] = oriented(context, oldId, currentId);
  const naming = lazy(() => {
    const [from, to] = [context.before().eventName(fromId), context.after().eventName(toId)];
    return { from: createNamer([from]), to: createNamer([to]), description: `event ${from} → ${to}` };
  });
  return (draft) => {
    for (const [index, event] of draft.events.entries()) {
      const { from, to, description } = naming();
      const { attributes } = draft.eventAttributes[index] ?? event;
      const name = from(attributes) === event.name ? to(attributes) : undefined;
      if (name !== undefined) draft.renameEvent(index, name, description);
    }
  };
}

import { memoize, perShared } from "#common";
import {
  type Attribute,
  createNamer,
  createSpanMatcher,
  type MatchableSpan,
  type Naming,
  type Reach,
  type SpanKind,
  type SpanType,
  type StepOf,
} from "#model";
import type { SpanRecord } from "#records/core";
import type { SpanEdit } from "./step.js";

export const namerOf = memoize(createNamer);

/** Many steps, of many plans, stand at one point in history. */
const matcherOf = perShared((spans: SpanType[]) =>
  perShared((attributes: Attribute[]) => createSpanMatcher({ spans, attributes })),
);

export function recordKind(kind: SpanKind): SpanRecord["kind"] {
  return kind.toUpperCase() as SpanRecord["kind"];
}

/** Gives a span's type if that is within reach. */
export function typeWithin({
  spans,
  among,
  attributes,
}: Reach | Naming): (span: MatchableSpan) => SpanType | undefined {
  if (spans.length === 0) return () => undefined;
  const match = matcherOf(among)(attributes);
  return (span) => {
    const type = match(span);
    return type && spans.includes(type) ? type : undefined;
  };
}

/** Around `edit`, renames a span that followed its template: any other name is its author's choice. */
export function keepingName(naming: Naming, edit?: SpanEdit): SpanEdit {
  const typeOf = typeWithin(naming);
  return (draft) => {
    const type = typeOf(draft);
    const templated = type && namerOf(type.names)(draft.attributes);
    edit?.(draft);
    if (!type || (type.names.length > 0 && templated !== draft.name)) return;
    const templates = naming.templates[type.id] as string[];
    const name = namerOf(templates)(draft.attributes);
    if (name === draft.name) return;
    if (name === undefined) {
      return draft.observe("unconverted", `${type.id} lacks the attributes for the name ${templates[0]}`);
    }
    draft.rename(name, templated);
    draft.observe("changed", `${type.id}: name → ${templates[0]}`);
  };
}

export function kindEdit({ kind, on }: StepOf<"kind">): SpanEdit {
  return (draft) => {
    draft.observe("changed", `${on?.spans[0]?.id}: kind ${draft.kind} → ${recordKind(kind)}`);
    draft.update("kind", recordKind(kind));
  };
}

export function statusEdit({ key, failed }: StepOf<"status">): SpanEdit {
  const description = `${failed ? "undone: " : ""}a caller's error in ${key} is no failure of the server`;
  return (draft) => {
    const code = draft.get(key);
    if (failed ? draft.status !== "UNSET" : draft.status !== "ERROR" || draft.get("error.type") !== code) return;
    if (failed) draft.fill("error.type", code);
    else draft.move("error.type", key);
    draft.update("status", failed ? "ERROR" : "UNSET");
    draft.observe("changed", description);
  };
}

export function eventNameEdit({ names }: StepOf<"rename">): SpanEdit {
  const [from, to] = [createNamer([names[0]]), createNamer([names[1]])];
  const description = `event ${names.join(" → ")}`;
  return (draft) => {
    for (const [index, event] of draft.events.entries()) {
      const { attributes } = draft.eventAttributes[index] ?? event;
      const name = from(attributes) === event.name ? to(attributes) : undefined;
      if (name !== undefined) draft.renameEvent(index, name, description);
    }
  };
}

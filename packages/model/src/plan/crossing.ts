import { lazy, perShared } from "#common";
import type { Attribute, Model, Signal, SignalSection, ValueType } from "../definitions.js";
import type { Change, Conventions, Scope } from "../history.js";
import { withRefinements } from "../lineage.js";
import { undoChanges } from "../undo.js";
import type { Direction, Reach } from "./steps.js";

/** The outlines of a model so far derived. Plans from different sources cross the same points in history. */
const outlinesOf = /* @__PURE__ */ perShared((_: Model): { later: Change[]; outline: Model }[] => []);

/** The signals before some changes, with no more than tells a span's type. It is shared, so it must not be changed. */
export function outlineBefore(model: Model, changes: readonly Change[]): Model {
  const later = changes.filter(altersModel);
  const outlines = outlinesOf(model);
  const known = outlines.find(
    (other) => other.later.length === later.length && other.later.every((change, at) => change === later[at]),
  );
  if (known) return known.outline;
  const outline = deriveOutline(model, later);
  outlines.push({ later, outline });
  return outline;
}

function altersModel(change: Change): boolean {
  return change.op !== "convert" && !(change.op === "rename" && change.alias);
}

function deriveOutline(model: Model, later: readonly Change[]): Model {
  const bare = <S extends Signal>(signal: S) => ({ ...signal, brief: "", note: undefined, attributes: [] });
  const byKeys = model.spans.some(({ match, names }) => !match && names.length === 0);
  const uses = ({ attributes }: Signal) => (byKeys ? attributes.map(({ key, level }) => ({ key, level })) : []);
  const outline = {
    attributes: byKeys ? model.attributes.map(bareAttribute) : [],
    spans: model.spans.map((type) => ({ ...bare(type), attributes: uses(type), links: [], builders: [] })),
    events: model.events.map(bare),
    metrics: model.metrics.map(bare),
    entities: model.entities.map(bare),
  };
  return undoChanges(
    outline,
    later.filter(({ op }) => byKeys || op !== "level"),
  );
}

function bareAttribute({ id, registry, type, field, borrowed, stability, deprecated }: Attribute): Attribute {
  return {
    id,
    registry,
    type,
    field,
    borrowed,
    stability,
    brief: "",
    deprecated: deprecated && { ...deprecated, note: undefined },
  };
}

/** The point in history at which one change is crossed. */
export class Crossing {
  readonly conventions: Conventions;
  readonly direction: Direction;
  /** The changes between that point and the newest model, on reaching the change and on leaving it. */
  readonly ahead: Record<"before" | "after", Change[]>;
  /** The dialect that has the change, if it is not a version's. */
  readonly dialect: string | undefined;
  readonly before: () => Model;
  readonly after: () => Model;

  constructor(conventions: Conventions, direction: Direction, ahead: Crossing["ahead"], dialect?: string) {
    this.conventions = conventions;
    this.direction = direction;
    this.ahead = ahead;
    this.dialect = dialect;
    this.before = lazy(() => outlineBefore(conventions.model, ahead.before));
    this.after = lazy(() => outlineBefore(conventions.model, ahead.after));
  }

  /** A change's old and new side, in the order in which they are met. */
  oriented<T>(old: T, current: T): [from: T, to: T] {
    return this.direction === "up" ? [old, current] : [current, old];
  }

  reach(scope: Scope): Reach {
    const model = this.before();
    const some = <S extends SignalSection>(section: S) =>
      withRefinements<Signal>(model[section], scope[section] ?? []) as Model[S];
    const [spans, events, metrics, entities] = [some("spans"), some("events"), some("metrics"), some("entities")];
    return { spans, events, metrics, entities, among: model.spans, attributes: model.attributes };
  }

  typeOf(key: string): ValueType {
    return typeBefore(this.conventions.model, this.ahead.after, key);
  }
}

/** The type that a key had before some changes. */
export function typeBefore(model: Model, later: readonly Change[], key: string): ValueType {
  let id = key;
  for (const change of later) {
    if (!("section" in change) || change.section !== "attributes") continue;
    if (change.op === "rename" && !change.on && change.from === id) id = change.to;
    if (change.op === "edit" && change.field === "type" && change.id === id) return change.from as ValueType;
    if (change.op === "remove" && change.definition.id === id && "type" in change.definition) {
      return change.definition.type;
    }
  }
  return model.attributes.find((attribute) => attribute.id === id)?.type ?? "any";
}

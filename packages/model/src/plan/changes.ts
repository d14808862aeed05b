import { perShared } from "#common";
import type { Scalar, SignalSection, SpanKind, SpanType, ValueType } from "../definitions.js";
import type { Change, ChangeOf, Conventions } from "../history.js";
import { templateKeys } from "../names.js";
import { allChanges, keyNames } from "../renamings.js";
import { converterSteps } from "./converters.js";
import type { Crossing } from "./crossing.js";
import type { Naming, Step } from "./steps.js";

/** What telemetry has to go through to cross a change. Most changes only alter how it is judged. */
export function stepsFor(change: Change, at: Crossing): Step[] {
  if (change.op === "convert") return converterSteps(change, at);
  if (change.op === "map_values") return [mapValues(change, at)];
  if (change.op === "rename") {
    const { section, from, to } = change;
    return [section === "attributes" ? renameKey(change, at) : renameSignal(section, from, to, at)];
  }
  if (change.op !== "edit") return [];
  const [from, to] = at.oriented(change.from, change.to);
  switch (`${change.section}.${change.field}`) {
    case "attributes.type":
      return [{ do: "cast", key: change.id, from: from as ValueType, to: to as ValueType, anywhere: true }];
    case "spans.kinds":
      return changeKind(change.id, from as SpanKind[], to as SpanKind[], at);
    case "spans.names":
      if (!(to as string[] | null)?.length) return [];
      return [{ do: "name", naming: naming(at.reach({ spans: [change.id] }).spans, at) }];
    case "events.name":
      return [renameSignal("events", change.id, change.id, at)];
    default:
      return [];
  }
}

function renameKey({ on, downWhen, ...keys }: ChangeOf<"rename">, at: Crossing): Step {
  const [from, to] = at.oriented(keys.from, keys.to);
  const names = keyNames(at.conventions, keys.to);
  const synonyms = allChanges(at.conventions).flatMap((change) =>
    change.op === "map_values" && names.includes(change.key) ? change.values : [],
  );
  const when = at.direction === "down" ? downWhen : undefined;
  const template = at.conventions.model.attributes.some(({ id, template }) => template && names.includes(id));
  return { do: "move", from, to, synonyms, template, when, on: on && at.reach(on), anywhere: !on && !when };
}

function renameSignal(section: SignalSection, oldId: string, currentId: string, at: Crossing): Step {
  const [from, to] = at.oriented(oldId, currentId);
  const onWire = (side: "before" | "after", id: string) =>
    (section === "events" && at[side]().events.find((event) => event.id === id)?.name) || id;
  return { do: "rename", section, from, to, names: [onWire("before", from), onWire("after", to)] };
}

/** The keys in any span's name, in any version. */
const keysInNames = /* @__PURE__ */ perShared(({ model, registries }: Conventions) => {
  const changes = registries
    .flatMap(({ versions, dialects }) => [...versions, ...dialects])
    .flatMap(({ changes }) => changes);
  const earlier = changes.flatMap((change) => {
    if (change.op === "edit" && change.field === "names") return (change.from ?? []) as string[];
    return change.op === "remove" && "names" in change.definition ? change.definition.names : [];
  });
  return new Set([...model.spans.flatMap(({ names }) => names), ...earlier].flatMap(templateKeys));
});

function mapValues({ key, values }: ChangeOf<"map_values">, at: Crossing): Step {
  const pairs = values.map(([old, current]) => at.oriented(old, current));
  const isMerged = (value: Scalar) => pairs.filter(([from]) => from === value).length > 1;
  // Few keys are ever part of a name, and for the others the span types need not be derived.
  const mayName = keyNames(at.conventions, key).some((name) => keysInNames(at.conventions).has(name));
  const named = mayName ? at.before().spans.filter(({ names }) => names.flatMap(templateKeys).includes(key)) : [];
  return {
    do: "map",
    key,
    type: at.typeOf(key),
    values: pairs.filter(([from]) => !isMerged(from)),
    merged: pairs.map(([from]) => from).filter(isMerged),
    naming: naming(named, at),
    anywhere: true,
  };
}

function naming(spans: SpanType[], at: Crossing): Naming {
  const templates = spans.map(({ id }) => [id, at.after().spans.find((type) => type.id === id)?.names ?? []]);
  const { spans: among, attributes } = spans.length > 0 ? at.before() : at.conventions.model;
  return { spans, among, attributes, templates: Object.fromEntries(templates) };
}

/** A kind that the type stops allowing becomes the one that its builder writes. */
function changeKind(id: string, from: SpanKind[], to: SpanKind[], at: Crossing): Step[] {
  const lost = from.filter((kind) => !to.includes(kind));
  if (lost.length === 0) return [];
  const reach = at.reach({ spans: [id] });
  const spans = reach.spans.filter(({ kinds }) => `${kinds}` === `${from}`);
  return [{ do: "kind", kind: to[0] as SpanKind, when: { kinds: lost }, on: { ...reach, spans } }];
}

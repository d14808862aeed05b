import { compact } from "#common";
import {
  type Builder,
  type Condition,
  type Entity,
  type EventType,
  type LinkUse,
  type Metric,
  type Model,
  narrow,
  prefixOf,
  type Section,
  type Signal,
  type SignalSection,
  type SpanType,
} from "#model";
import type { Authored, AuthoredUse, Definitions } from "../format/definitions.js";
import { placeOf } from "../source.js";
import type { Resolution } from "./context.js";
import { type Declaration, declaredBy } from "./declarations.js";
import { statedValues } from "./stated-values.js";
import { completeUses, overlay, resolveUses } from "./uses.js";
import { toCondition, toDocumented, toRequirement, UNDOCUMENTED } from "./values.js";

export interface AuthoredSignals {
  spans: Authored<"spans" | "span_refinements">;
  events: Authored<"events" | "event_refinements">;
  metrics: Authored<"metrics" | "metric_refinements">;
  entities: Authored<"entities" | "entity_refinements">;
}

type AuthoredSignal = AuthoredSignals[SignalSection];
type AuthoredLink = NonNullable<Authored<"spans">["links"]>[number];

export function signalsOf(definitions: Definitions): { [S in SignalSection]: AuthoredSignals[S][] } {
  return {
    spans: [...definitions.spans, ...definitions.span_refinements],
    events: [...definitions.events, ...definitions.event_refinements],
    metrics: [...definitions.metrics, ...definitions.metric_refinements],
    entities: [...definitions.entities, ...definitions.entity_refinements],
  };
}

export function declarationsIn(
  definitions: Definitions,
  section: Section,
): Declaration<Authored<"attributes"> | AuthoredSignal>[] {
  return section === "attributes"
    ? declaredBy("key", definitions.attributes)
    : signalsOf(definitions)[section].map(declareSignal);
}

export function declareSignal<T extends AuthoredSignal>(authored: T): Declaration<T> {
  const signal: AuthoredSignal = authored;
  const [key, id] =
    "id" in signal ? ["id", signal.id] : "type" in signal ? ["type", signal.type] : ["name", signal.name];
  return { id, place: placeOf(authored, key), authored };
}

type Converter<S extends SignalSection> = (
  authored: AuthoredSignals[S],
  base: Model[S][number] | undefined,
  context: Resolution,
) => Model[S][number];

/** Each gives a signal with all that it inherits from `base`. */
export const CONVERTERS: { [S in SignalSection]: Converter<S> } = {
  spans: toSpan,
  events: toEvent,
  metrics: toMetric,
  entities: toEntity,
};

function toSignal(
  authored: AuthoredSignal,
  base: Signal | undefined,
  context: Resolution,
  uses = authored.attributes,
): Signal {
  return compact({
    id: declareSignal(authored).id,
    registry: context.owner.name,
    refines: base?.id,
    ...toDocumented(authored, base ?? UNDOCUMENTED),
    attributes: completeUses(overlay(base?.attributes ?? [], resolveUses(uses, context))),
  });
}

function toEvent(authored: AuthoredSignals["events"], base: EventType | undefined, context: Resolution): EventType {
  return compact({
    ...toSignal(authored, base, context),
    name: authored.name_template ?? base?.name ?? base?.id,
    severity: authored.severity ?? base?.severity,
    jsonSchema: typeof authored.json_schema === "object" ? authored.json_schema : base?.jsonSchema,
  });
}

function toMetric(authored: AuthoredSignals["metrics"], base: Metric | undefined, context: Resolution): Metric {
  const { instrument = "gauge", unit = "" } = "unit" in authored ? authored : (base ?? {});
  return compact({
    ...toSignal(authored, base, context),
    instrument,
    unit,
    buckets: authored.buckets ?? base?.buckets,
  });
}

function toEntity(authored: AuthoredSignals["entities"], base: Entity | undefined, context: Resolution): Entity {
  const { identity = [], description = [], attributes = [] } = authored;
  const identifying = identity.map(
    (use): AuthoredUse => ("ref" in use ? { requirement_level: "required", ...use } : use),
  );
  const entity = toSignal(authored, base, context, [...identifying, ...description, ...attributes]);
  const describes = ({ key, level }: Entity["attributes"][number]) =>
    level === "required" && description.some((use) => "ref" in use && use.ref === key);
  return {
    ...entity,
    attributes: entity.attributes.map((use) => (describes(use) ? { ...use, descriptive: true } : use)),
  };
}

function toSpan(authored: AuthoredSignals["spans"], base: SpanType | undefined, context: Resolution): SpanType {
  const signal = toSignal(authored, base, context);
  const [kind = "internal", ...inheritedKinds] = authored.kind ? [authored.kind] : (base?.kinds ?? []);
  const match = narrow(inheritedMatch(base, context), authored.match ? toCondition(authored.match) : {});
  const names = authored.name?.templates?.map(({ pattern }) => pattern) ?? base?.names ?? [];
  const builders = authored.builders ?? [{ name: context.shortName(signal.id) }];
  return compact({
    ...signal,
    kinds: [kind, ...(authored.other_kinds ?? inheritedKinds).filter((other) => other !== kind)],
    names,
    // With only its base's match, a refinement would take every span of its base.
    match: authored.match && match,
    statedValues: authored.match || names.length > 0 ? undefined : statedValues(authored, signal.attributes, base),
    parents: authored.parents ?? base?.parents,
    neverUnder: authored.never_under ?? base?.neverUnder,
    role: authored.role ?? base?.role,
    roleWhen:
      authored.role_when?.map(({ role, when }) => ({ role, when: toCondition(when) })) ??
      (authored.role ? undefined : base?.roleWhen),
    ...withRelations(base ?? { links: [], events: [] }, authored),
    builders: builders.map((builder) => toBuilder(builder, match)),
  });
}

/** Adds links and events to a span type's. A link replaces one of the same name. */
export function withRelations(
  base: Pick<SpanType, "links" | "events">,
  { links = [], events = [] }: Pick<Authored<"spans">, "links" | "events">,
): Pick<SpanType, "links" | "events"> {
  return {
    links: [...new Map([...base.links, ...links.map(toLink)].map((link) => [link.name, link])).values()],
    events: [...new Set([...base.events, ...events.map(({ ref }) => ref)])],
  };
}

function toLink({
  name,
  brief,
  ref = [],
  requirement_level = "recommended",
  attributes = {},
  agrees_on,
}: AuthoredLink): LinkUse {
  return compact({
    name,
    brief,
    targets: ref,
    level: toRequirement(requirement_level).level,
    attributes,
    agreesOn: agrees_on,
  });
}

function toBuilder(
  { name, brief, fixed }: Partial<Builder> & { name: string },
  { attributes = {} }: Condition,
): Builder {
  const implied = Object.entries(attributes).flatMap(([key, values]) =>
    values.length === 1 && !values.some(prefixOf) ? [[key, values[0]]] : [],
  );
  return compact({ name, brief, fixed: { ...Object.fromEntries(implied), ...fixed } });
}

function inheritedMatch(base: SpanType | undefined, context: Resolution): Condition {
  if (!base) return {};
  return (
    base.match ??
    inheritedMatch(base.refines === undefined ? undefined : context.tables.spans.get(base.refines), context)
  );
}

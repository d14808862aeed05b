import { lazy, memoize } from "#common";
import type { Conventions, Selection } from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { type KeyStep, renameStep, typeStep, valueMapStep } from "./attribute-steps.js";
import { converterStep } from "./converters/index.js";
import { AttributeDraft, type Observer } from "./draft.js";
import { overlay, type Source } from "./evidence.js";
import { keyNames } from "./key-names.js";
import { type Leg, newestSelection, route } from "./route.js";
import { eventNameStep, kindStep, nameStep } from "./signal-steps.js";
import { Draft } from "./span-draft.js";
import { SpanTypes } from "./span-types.js";
import type { Step, StepContext, StepSettings } from "./step.js";

export interface ConverterOptions extends StepSettings {
  /** The default is every registry's newest version. A registry that is not named stays as the span has it. */
  to?: Selection;
  /** Keeps each old key beside the new one. */
  keepOld?: boolean;
  observe?: Observer;
}

/** Never changes the record that it is given, and returns that very record when there is nothing to convert. */
export type Converter = (record: SpanRecord, source: Source) => SpanRecord;

export function createConverter(conventions: Conventions, options: ConverterOptions = {}): Converter {
  const to = options.to ?? newestSelection(conventions);
  const planFor = memoize(({ selection, by, unreadable }: Source) => {
    const legs = unreadable ? [] : route(conventions, selection, overlay(conventions, selection, to), by === "stamp");
    return compile(conventions, legs, options);
  });
  return (record, source) => planFor(source)(record);
}

function compile(conventions: Conventions, legs: Leg[], options: ConverterOptions): (record: SpanRecord) => SpanRecord {
  const { keepOld = false, observe = () => {} } = options;
  const compiled = legs.flatMap((leg) => {
    const before = lazy(() => new SpanTypes(conventions.model, leg.laterBefore));
    const after = lazy(() => new SpanTypes(conventions.model, leg.laterAfter));
    return stepFor(leg, { ...options, conventions, direction: leg.direction, before, after }) ?? [];
  });
  if (compiled.length === 0) return (record) => record;

  const steps = compiled.map((step) => (typeof step === "function" ? step : step.onSpan));
  const convertResource = resourceConverter(conventions, compiled, keepOld);
  return (record) => {
    const draft = new Draft(record, observe);
    for (const step of steps) {
      step(draft);
      draft.settle();
    }
    const converted = draft.finish(keepOld);
    const resource = record.resource && convertResource?.(record.resource);
    return resource && resource !== record.resource ? { ...converted, resource } : converted;
  };
}

function stepFor({ change }: Leg, context: StepContext): Step | KeyStep | undefined {
  if (change.op === "convert") return converterStep(change, context);
  if (change.op === "map_values") return valueMapStep(change, context);
  if (change.op === "rename") {
    if (change.section === "attributes") return renameStep(change, context);
    if (change.section === "events") return eventNameStep(change.from, change.to, context);
  }
  if (change.op !== "edit") return undefined;
  switch (`${change.section}.${change.field}`) {
    case "attributes.type":
      return typeStep(change, context);
    case "spans.kinds":
      return kindStep(change, context);
    case "spans.names":
      return nameStep(change, context);
    case "events.name":
      return eventNameStep(change.id, change.id, context);
    default:
      return undefined;
  }
}

/** Converts the keys that an entity declares, once for each resource, which many spans share. */
function resourceConverter(conventions: Conventions, compiled: (Step | KeyStep)[], keepOld: boolean) {
  const uses = conventions.model.entities.flatMap(({ attributes }) => attributes);
  const keys = new Set(uses.flatMap(({ key }) => keyNames(conventions, key)));
  const steps = compiled.filter((step): step is KeyStep => typeof step !== "function" && keys.has(step.key));
  if (steps.length === 0) return undefined;
  const converted = new WeakMap<Attributes, Attributes>();
  return (resource: Attributes) => {
    if (!converted.has(resource)) {
      const draft = new AttributeDraft(resource, () => {});
      for (const { onResource } of steps) {
        onResource(draft);
        draft.settle();
      }
      converted.set(resource, draft.result(keepOld));
    }
    return converted.get(resource);
  };
}

import { memoize, perShared } from "#common";
import {
  type Conventions,
  compile,
  keyNames,
  newestSelection,
  type Plan,
  REPAIRS,
  renamings,
  type Selection,
} from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { AttributeDraft } from "./draft.js";
import { type DetectedVersions, overlay } from "./evidence.js";
import type { Observer } from "./ledger.js";
import { createSchedule } from "./schedule.js";
import { SpanDraft } from "./span-draft.js";
import { attributeEdit, spanEdit } from "./steps/index.js";
import type { StepSettings } from "./steps/step.js";

export interface ConverterOptions extends StepSettings {
  /** The default is every registry's newest version. A registry that is not named stays as the span has it. */
  to?: Selection;
  /** Keeps each old key beside the new one. */
  keepOld?: boolean;
  /** `false` leaves the emitter's slips as they are, for those who judge what it wrote. */
  repair?: boolean;
  observe?: Observer;
}

/** Never changes the record that it is given, and returns that very record when there is nothing to convert. */
export type Converter = (record: SpanRecord, source: DetectedVersions) => SpanRecord;

export function createConverter(conventions: Conventions, options: ConverterOptions = {}): Converter {
  const converterFor = memoize((source: DetectedVersions) =>
    spanConverter(conventions, planFor(conventions, source, options), options),
  );
  return (record, source) => converterFor(source)(record);
}

export function planFor(
  conventions: Conventions,
  { selection, by, unreadable }: DetectedVersions,
  options: ConverterOptions,
): Plan {
  if (unreadable) return [];
  const to = overlay(conventions, selection, options.to ?? newestSelection(conventions));
  const plan = compile(conventions, { ...selection, mixed: by !== "stamp" }, to);
  return options.repair === false ? plan.filter(({ owner }) => owner !== REPAIRS) : plan;
}

function spanConverter(conventions: Conventions, plan: Plan, options: ConverterOptions) {
  const { keepOld = false, observe = () => {} } = options;
  if (plan.length === 0) return (record: SpanRecord) => record;
  const run = createSchedule(plan, (step, direction) => spanEdit(step, { ...options, conventions, direction }));
  const convertResource = resourceConverter(conventions, plan, options);
  return (record: SpanRecord): SpanRecord => {
    const draft = new SpanDraft(record, observe);
    run(draft, draft);
    const converted = draft.finish(keepOld);
    const resource = record.resource && convertResource?.(record.resource);
    return resource && resource !== record.resource ? { ...converted, resource } : converted;
  };
}

/** Converts the keys that an entity declares, once for each resource, which many spans share. */
export function resourceConverter(conventions: Conventions, plan: Plan, options: ConverterOptions) {
  const uses = conventions.model.entities.flatMap(({ attributes }) => attributes);
  const keys = new Set(uses.flatMap(({ key }) => keyNames(conventions, key)));
  // A deprecated key is still defined, so it is no name of its successor.
  for (const { from, to, partial } of renamings(conventions).toReversed()) if (keys.has(to) && !partial) keys.add(from);
  const edits = plan
    .flatMap(({ steps, direction }) =>
      steps
        .filter(({ anywhere, on }) => anywhere || on?.entities.length)
        .flatMap((step) => attributeEdit(step, { ...options, conventions, direction }) ?? []),
    )
    .filter(({ key }) => keys.has(key));
  if (edits.length === 0) return undefined;
  return perShared((resource: Attributes) => {
    const draft = new AttributeDraft(resource, () => {});
    for (const { edit } of edits) {
      edit(draft);
      draft.settle();
    }
    return draft.result(options.keepOld ?? false);
  });
}

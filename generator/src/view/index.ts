// What templates see of a registry. docs/targets.md documents it: within one `version`, fields are only ever added.
import { byId, UserError } from "#common";
import { type Attribute, asUsed, type Conventions, formatStamp, parseSelection, type Signal } from "#model";
import { NOTICE } from "../target.js";
import { labelsToWrite } from "../targets/labels.js";
import { versionAt } from "../targets/typescript/versions.js";
import { attributeView, documented } from "./attributes.js";
import { buildersView } from "./builders.js";

export function viewOf(conventions: Conventions, semconv: string | undefined) {
  const labels = labelsToWrite(conventions, semconv).map(([label]) => label);
  const selection = labels.length > 0 ? parseSelection(conventions, labels.join()) : { versions: {} };
  if (selection.dialect)
    throw new UserError(`Templates cannot write the dialect ${selection.dialect}. Choose a version.`);
  const version = versionAt(conventions, selection);
  const { model } = version;
  const definitions = byId(model.attributes);
  const signalView = (signal: Signal) => ({
    registry: signal.registry,
    ...documented(signal),
    attributes: signal.attributes.map((use) => ({
      ...attributeView(asUsed(definitions.get(use.key) as Attribute, use)),
      level: use.level,
      required: use.level === "required",
    })),
  });
  return {
    version: 1,
    notice: NOTICE,
    registry: conventions.registries.at(-1)?.name,
    stamp: formatStamp(conventions, selection),
    attributes: model.attributes.map(attributeView),
    spans: model.spans.map((span) => ({ type: span.id, kind: span.kinds[0], names: span.names, ...signalView(span) })),
    builders: buildersView(conventions, selection, version),
    events: model.events.map((event) => ({ id: event.id, name: event.name ?? event.id, ...signalView(event) })),
    metrics: model.metrics.map((metric) => ({
      name: metric.id,
      instrument: metric.instrument,
      unit: metric.unit,
      ...signalView(metric),
    })),
    entities: model.entities.map((entity) => ({ type: entity.id, ...signalView(entity) })),
  };
}

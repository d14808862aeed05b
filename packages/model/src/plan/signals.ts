// What a plan means for log events and data points, which have attributes and a name but nothing else of a span's.

import type { Conventions } from "../history.js";
import { inNamespaces } from "../names.js";
import { allChanges } from "../renamings.js";
import { GEN_AI } from "../selection.js";
import type { Direction, Step } from "./steps.js";

/** The sections that define log events and metrics. */
export type NamedSection = "events" | "metrics";

/**
 * Some libraries record a measurement under its old name and its new one. Renaming either would count it twice, so a
 * data point keeps its name if its scope has one of the other name with the same value of this key.
 */
export const TWIN_KEY = "gen_ai.operation.name";

/** A log event holds structures in every version, and is no place for the messages of other events. */
const NOT_FOR_LOGS = ["conventional_names", "content_events", "message_events", "lift_events"];

export function appliesTo(section: NamedSection, step: Step, direction: Direction): boolean {
  if (step.on?.[section].length === 0 || step.when?.kinds || step.when?.status) return false;
  switch (step.do) {
    case "rename":
      return step.section === section;
    case "move":
    case "map":
    case "respell":
    case "cast":
    case "address":
      return true;
    case "unit":
      return section === "metrics";
    case "parse":
    case "tokens":
      return section === "events";
    case "fill":
      // A part of a name is a span's subject, whereas a constant that goes with a name holds for any signal.
      return step.fromName ? step.value !== undefined : section === "events" && !step.event;
    case "call": {
      const flattens = step.converter === "structured_values" && direction === "down";
      return section === "events" && !flattens && !NOT_FOR_LOGS.includes(step.converter);
    }
    default:
      return false;
  }
}

/** The names, in any version, of the signals that the registries define outside their namespaces. */
export function ownNames(conventions: Conventions, section: NamedSection): string[] {
  const { registries, model } = conventions;
  // GenAI also defines core's `exception`, which any library may write.
  const own = registries.filter(({ name }) => name !== GEN_AI);
  const renamed = allChanges({ ...conventions, registries: own }).flatMap((change) =>
    change.op === "rename" && change.section === section ? change.from : [],
  );
  const names = [...model[section].filter(({ registry }) => registry !== GEN_AI).map(({ id }) => id), ...renamed];
  return names.filter((name) => !inNamespaces(registries, name));
}

/** The step as it would be for a span of no type, to which only attributes can happen. */
export function onAttributesAlone(step: Step): Step {
  const unscoped = { ...step, on: undefined, anywhere: false };
  return unscoped.do === "map" ? { ...unscoped, naming: { ...unscoped.naming, spans: [] } } : unscoped;
}

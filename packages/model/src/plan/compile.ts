import { type Conventions, rewritesData } from "../history.js";
import { parseSelection, type Selection } from "../selection.js";
import { stepsFor } from "./changes.js";
import { Crossing } from "./crossing.js";
import { indexIn, route } from "./route.js";
import type { Plan, Sources } from "./steps.js";

/** Telemetry in these versions. Unless a stamp vouches for that, it is `mixed`: it may have other versions' names too. */
export type From = Selection & { mixed?: boolean };

/**
 * The legs that lead to `to`, in order: from one source, or without `from` from every version and dialect. A registry
 * that a selection does not name is at its newest.
 */
export function compile(conventions: Conventions, from: From | undefined, to: Selection): Plan {
  const isTaken = from ? takenFrom(conventions, from, to) : () => true;
  return route(conventions, from, to).flatMap(({ ahead, dialect, ...leg }) => {
    // A span type's id is not on the wire, but the builders' tables have to follow it.
    if (!(rewritesData(leg.change) || leg.change.op === "rename") || !leg.sources.some(isTaken)) return [];
    const isUp = leg.direction === "up";
    const at = new Crossing(conventions, leg.direction, { before: ahead(!isUp), after: ahead(isUp) }, dialect);
    const steps = stepsFor(leg.change, at);
    return steps.length > 0 ? { ...leg, steps } : [];
  });
}

function takenFrom(conventions: Conventions, from: From, to: Selection): (sources: Sources) => boolean {
  // What a dialect that stays departs from is not to be tidied under it.
  const fixed = to.dialect && to.dialect === from.dialect ? parseSelection(conventions, to.dialect).versions : {};
  return ({ dialect, registry: name, since = 0, before = Infinity, mixed }) => {
    const registry = conventions.registries.find((candidate) => candidate.name === name);
    if (!registry) return dialect === undefined || dialect === from.dialect;
    const index = indexIn(registry, from);
    const mayMix = from.mixed === true && !Object.hasOwn(fixed, registry.name);
    return since <= index && index < before && (!mixed || mayMix);
  };
}

import { byId, memoize } from "#common";
import { type Conventions, inNamespaces, modelAt, type Selection } from "#model";
import type { DataPoint, LogRecord } from "#records/core";
import { type DetectedVersions, overlay } from "../evidence.js";
import type { Observer } from "../ledger.js";
import { isNamedIn } from "../steps/index.js";

const POINT_TYPES = { counter: ["sum"], updowncounter: ["sum"], gauge: ["gauge"] };

/** Reports what converted log events and data points hold that the target has no place for, or defines otherwise. */
export function createSignalGapFinder(conventions: Conventions, to: Selection, observe: Observer) {
  const targetOf = memoize((source: DetectedVersions) => {
    const { metrics, events } = modelAt(conventions, overlay(conventions, source.selection, to));
    return { metrics: byId(metrics), hasEvent: memoize((name: string) => isNamedIn(events, name)) };
  });
  const hasNoPlace = (noun: string, name: string) => {
    if (!inNamespaces(conventions.registries, name)) return;
    observe("unconverted", `${noun} ${name} has no place in the target, and stays`);
  };
  return {
    inLog({ name }: LogRecord, source: DetectedVersions) {
      if (!targetOf(source).hasEvent(name)) hasNoPlace("event", name);
    },
    inPoint({ name, unit, type, measurement }: DataPoint, source: DetectedVersions) {
      const metric = targetOf(source).metrics.get(name);
      if (!metric) return hasNoPlace("metric", name);
      const keeps = (what: string) => observe("unconverted", `metric ${name} keeps its ${what}`);
      const { instrument, buckets } = metric;
      const bounds = measurement.explicitBounds;
      if (unit !== metric.unit) keeps(`unit, where the target has ${metric.unit}`);
      const isAdvised = (list: unknown[]) =>
        list.length === buckets?.length && buckets.every((bound, at) => bound === list[at]);
      if (buckets && Array.isArray(bounds) && !isAdvised(bounds)) keeps("buckets, which are not the target's");
      const fits = instrument === "histogram" ? /histogram/i.test(type) : POINT_TYPES[instrument].includes(type);
      if (!fits) keeps(`instrument, where the target has a ${instrument}`);
    },
  };
}

import { lazy, memoize, perShared } from "#common";
import {
  type Conventions,
  changesSince,
  createSpanMatcher,
  formatStamp,
  GEN_AI,
  outlineBefore,
  type Selection,
  type SpanMatcher,
  schemaUrlOf,
} from "#model";
import type { SpanRecord } from "#records/core";
import { type DetectedVersions, overlay } from "./evidence.js";

/** Finds a span's type in these versions. */
export function typesAt(conventions: Conventions, selection: Selection): SpanMatcher {
  return createSpanMatcher(outlineBefore(conventions.model, changesSince(conventions, selection)));
}

/** Says which versions the spans from one source are in, once converted. */
export interface Destination {
  selection: Selection;
  stamp: string;
  schemaUrl(converted: SpanRecord): string | undefined;
}

export function createDestinations(conventions: Conventions, to: Selection): (source: DetectedVersions) => Destination {
  return memoize((source: DetectedVersions) => {
    const selection = overlay(conventions, source.selection, to);
    const types = lazy(() => typesAt(conventions, selection));
    const urls = new Map(conventions.registries.map(({ name }) => [name, schemaUrlOf(conventions, selection, name)]));
    const usual = urls.get(GEN_AI);
    const dependsOnType = [...urls.values()].some((url) => url !== usual);
    return {
      selection,
      // Another registry's version is still true of the span, though that registry is not known here.
      stamp: [formatStamp(conventions, selection), ...source.unknown].join(","),
      schemaUrl: (record) => (dependsOnType && urls.get(types()(record)?.registry ?? GEN_AI)) || usual,
    };
  });
}

/** Gives each scope one copy for each schema URL, since writers and exporters group spans by the scope object. */
export function createScopeCopier<Scope extends object>(field: keyof Scope): (scope: Scope, url: string) => Scope {
  const copiesOf = perShared((scope: Scope) => memoize((url: string) => ({ ...scope, [field]: url })));
  return (scope, url) => (scope[field] === url ? scope : copiesOf(scope)(url));
}

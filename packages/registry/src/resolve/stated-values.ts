import type { AttributeUse, SpanType } from "#model";
import type { Authored } from "../format/definitions.js";

const ON_SPAN = /`([a-z]\w*(?:\.\w+)+)` (?:MUST|SHOULD) be (?:set to )?`"?([^`"]+)"?`(?:\.| and SHOULD)/g;
const ON_ATTRIBUTE = /^(?:(?:MUST|SHOULD) be set to|The value) `"?([^`"]+)"?`\.$/;

/**
 * Weaver's format cannot fix an attribute's value, so OpenTelemetry's registries say it in set phrases, such as
 * "`db.system.name` MUST be set to `"redis"`". Often nothing else tells two of their span types apart.
 */
export function statedValues(
  { note = "", attributes = [] }: Authored<"spans" | "span_refinements">,
  uses: AttributeUse[],
  base: SpanType | undefined,
): SpanType["statedValues"] {
  const remarks = [
    ...uses.map(({ key, brief }) => ({ key, text: brief })),
    ...attributes.flatMap((use) => ("ref" in use ? { key: use.ref, text: use.note } : [])),
  ];
  const pairs = [
    ...Object.entries(base?.statedValues ?? {}),
    ...[...note.matchAll(ON_SPAN)].map(([, key, value]) => [key, value]),
    ...remarks.map(({ key, text = "" }) => [key, ON_ATTRIBUTE.exec(text)?.[1]]).filter(([, value]) => value),
  ];
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** Whether a type fixes a key that `general` requires, as Redis's spans do for any database's, without refining it. */
export function specialises(type: SpanType, general: SpanType): boolean {
  return (
    type.registry === general.registry &&
    type.kinds[0] === general.kinds[0] &&
    general.statedValues === undefined &&
    general.attributes.some(({ key, level }) => level === "required" && type.statedValues?.[key])
  );
}

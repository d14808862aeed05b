import { type Signal, type SpanType, templateParts } from "#model";
import { suggest } from "../diagnostics.js";
import type { Authored } from "../format/definitions.js";
import { checkCondition, checkValues } from "../resolve/conditions.js";
import type { Resolution } from "../resolve/context.js";
import { declare, declaredBy } from "../resolve/declarations.js";
import type { AuthoredSignals } from "../resolve/signals.js";
import { type Position, placeOf } from "../source.js";
import { isImpossible } from "./ties.js";

export function checkSpan(authored: AuthoredSignals["spans"], span: SpanType, context: Resolution): void {
  for (const [index, parent] of (authored.parents ?? []).entries()) {
    if (parent !== "root") context.find("spans", parent, placeOf(authored, "parents", index));
  }
  for (const [index, parent] of (authored.never_under ?? []).entries())
    context.find("spans", parent, placeOf(authored, "never_under", index));
  for (const { when } of authored.role_when ?? []) checkCondition(when, context);
  checkRelations(authored, context);
  // Without its base, which is reported already, a refinement lacks most of its attributes.
  if ("ref" in authored && span.refines === undefined) return;
  for (const template of authored.name?.templates ?? [])
    checkTemplate(template.pattern, span, placeOf(template, "pattern"), context);
  checkMatch(authored, span, context);
  for (const builder of authored.builders ?? []) {
    for (const [key, value] of Object.entries(builder.fixed ?? {})) {
      const place = placeOf(builder, "fixed", key);
      checkValues(key, [value], place, context);
      checkCarried(key, span, place, context);
      const allowed = span.match?.attributes?.[key];
      if (Array.isArray(allowed) && !allowed.includes(value)) {
        place.report(
          "conflict",
          `With this value a span would not match its own type. Write one of: ${allowed.join(", ")}.`,
        );
      }
    }
  }
}

function checkMatch({ match }: AuthoredSignals["spans"], span: SpanType, context: Resolution): void {
  if (!match) return;
  checkCondition(match, context);
  for (const key of Object.keys(match.attributes ?? {}))
    checkCarried(key, span, placeOf(match, "attributes", key), context);
  for (const [index, key] of (match.present ?? []).entries())
    checkCarried(key, span, placeOf(match, "present", index), context);
  if (Object.keys(match).length === 0) {
    placeOf(match).report(
      "wrong-value",
      'An empty match fits every span. Add "attributes" or "present", or remove it.',
    );
  } else if (span.match && isImpossible(span.match)) {
    const subject = span.refines === undefined ? "this" : `both this and that of "${span.refines}"`;
    placeOf(match).report(
      "conflict",
      `No span can fit ${subject}. Remove the part of the match that rules out the rest.`,
    );
  }
}

export function checkRelations(
  { links = [], events = [] }: Pick<Authored<"spans">, "links" | "events">,
  context: Resolution,
): void {
  for (const event of events) context.find("events", event.ref, placeOf(event, "ref"));
  declare("link", declaredBy("name", links));
  for (const link of links) {
    context.findAll("spans", link.ref, placeOf(link, "ref"));
    context.findAll("attributes", link.agrees_on, placeOf(link, "agrees_on"));
    for (const [key, value] of Object.entries(link.attributes ?? {}))
      checkValues(key, [value], placeOf(link, "attributes", key), context);
  }
}

export function checkEvent(authored: AuthoredSignals["events"], event: Signal, context: Resolution): void {
  const { name_template, severity } = authored;
  if (name_template !== undefined) checkTemplate(name_template, event, placeOf(authored, "name_template"), context);
  if (severity !== undefined && !(Number.isInteger(severity) && severity >= 1 && severity <= 24)) {
    placeOf(authored, "severity").report(
      "wrong-value",
      "Write a severity from 1 to 24: 9 is INFO, 13 WARN and 17 ERROR.",
    );
  }
}

export function checkMetric(authored: AuthoredSignals["metrics"]): void {
  const { buckets = [] } = authored;
  const index = buckets.findIndex((bound, at) => bound <= (buckets[at - 1] ?? -Infinity));
  if (index >= 0)
    placeOf(authored, "buckets", index).report("wrong-value", "Write the bounds in rising order, each once.");
}

function checkTemplate(template: string, signal: Signal, place: Position, context: Resolution): void {
  const parts = templateParts(template);
  if (parts.some((part, index) => index % 2 === 0 && /\{[\w.]+$|^[\w.]+\.[\w.]+\}/.test(part))) {
    place.report("wrong-value", "A brace is missing. Write each attribute as {its.key}.");
  }
  for (const key of parts.filter((_, index) => index % 2 === 1)) {
    if (context.find("attributes", key, place)) checkCarried(key, signal, place, context);
  }
}

/** A builder can only write, or name a span from, the attributes of its own type. */
function checkCarried(key: string, signal: Signal, place: Position, context: Resolution): void {
  const keys = signal.attributes.map((use) => use.key);
  // A misspelt reference, which is reported already, may be why the key is not there.
  const sound = keys.every((other) => context.tables.attributes.has(other));
  if (keys.includes(key) || !sound || !context.tables.attributes.has(key) || context.owner.mayBeDefined(key)) return;
  const advice = suggest(key, keys, `Add \`- ref: ${key}\` to its attributes.`);
  place.report("unknown-reference", `"${key}" is not an attribute of "${signal.id}". ${advice}`);
}

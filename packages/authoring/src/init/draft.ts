import { plural, sortedBy, unlessEmpty } from "#common";
import { conventions as base } from "#conventions/data";
import { createSpanMatcher, type Model, type SpanType, templateKeys } from "#model";
import { UNEXPLAINED } from "./names.js";
import { type SpanTally, type Survey, surveySpans } from "./survey.js";
import type { SignalTally } from "./tally.js";

export interface DraftRegistry {
  prefixes: string[];
  /** A definition file, with keys that have no value left `undefined`. */
  definitions: Record<string, unknown>;
  notes: string[];
}

const stability = "development";
const BUILT_IN_KEYS = new Set(base.model.attributes.map(({ id }) => id));
const inOrder = <T>(table: Map<string, T>) => sortedBy(table, ([name]) => name);

/** Drafts definitions under which the spans in `inputs` validate. They hold keys and names, but no value. */
export async function draftRegistry(inputs: string[], fallbackPrefix: string): Promise<DraftRegistry> {
  const survey = await surveySpans(inputs, base);
  mergeAmbiguous(survey, base.model);
  // What a name shows is no secret, and a name cannot do without it.
  for (const key of [...survey.spans.values()].flatMap(usableTemplates).flatMap(templateKeys))
    survey.keys.get(key)?.expose();
  const prefixes = commonestFirst([...survey.keys.keys()].flatMap((key) => /^[^.]+\./.exec(key) ?? []));
  const [prefix = fallbackPrefix] = prefixes;
  const spans = inOrder(survey.spans).map(([slug, tally]) =>
    draftSpan(slug.startsWith(prefix) ? slug : prefix + slug, tally, survey),
  );
  const attributes = inOrder(survey.keys).map(([key, { type, content }]) => ({
    key,
    type,
    content: content || undefined,
    stability,
    brief: "Drafted from real spans.",
  }));
  const events = inOrder(survey.events)
    .filter(([name]) => !base.model.events.some(({ id }) => id === name))
    .map(([name, tally]) => ({
      name,
      stability,
      brief: `Drafted from ${plural(tally.count, "event")}.`,
      attributes: draftUses(tally, survey, BUILT_IN_KEYS),
    }));
  const amendments = inOrder(survey.builtIn)
    .map(([ref, tally]) => ({ ref, attributes: draftUses(tally, survey), events: draftEvents(tally) }))
    .filter((amendment) => amendment.attributes || amendment.events);
  const lists = Object.entries({ attributes, spans, events, amendments }).filter(([, items]) => items.length > 0);

  const notes = spans
    .filter(({ name, match }) => !name && !match)
    .map(
      ({ type }) =>
        `Nothing tells a "${type}" span from others for sure, so it requires no key. Give it a name template or a match.`,
    );
  for (const { path, reason } of survey.skipped) notes.push(`Skipped ${path}, which ${reason}.`);
  if (survey.others > 0) notes.push(`Left alone: ${plural(survey.others, "span")} of other libraries.`);
  if (lists.length === 0) notes.push("These spans add nothing to the built-in conventions, so the draft is empty.");
  return {
    prefixes: unlessEmpty(prefixes) ?? [prefix],
    definitions: { file_format: "definition/2", ...Object.fromEntries(lists) },
    notes,
  };
}

function draftSpan(type: string, tally: SpanTally, survey: Survey) {
  const [kind, ...otherKinds] = inOrder(tally.kinds)
    .sort(([, a], [, b]) => b - a)
    .map(([name]) => name);
  const templates = usableTemplates(tally).map((pattern) => ({ pattern }));
  const marker = templates.length < tally.templates.size ? findMarker(tally, survey) : undefined;
  // Known only by its keys, a type may also take spans that it was not drafted from.
  const isLoose = marker === undefined && templates.length === 0;
  const loosen = (use: { ref: string; requirement_level: string }) =>
    isLoose && use.requirement_level === "required" ? { ...use, requirement_level: "recommended" } : use;
  return {
    type,
    kind,
    other_kinds: unlessEmpty(otherKinds),
    stability,
    brief: `Drafted from ${plural(tally.count, "span")}.`,
    name: marker === undefined && templates.length > 0 ? { templates } : undefined,
    match: marker === undefined ? undefined : { present: marker },
    events: draftEvents(tally),
    attributes: draftUses(tally, survey, BUILT_IN_KEYS)?.map(loosen),
  };
}

/** A built-in key may have another name in the version that a span was written in, so it is never demanded. */
function draftUses(tally: SignalTally, { keys }: Survey, builtIn = new Set<string>()) {
  const level = (key: string) =>
    keys.get(key)?.content ? "opt_in" : keys.has(key) && tally.always(key) ? "required" : "recommended";
  const refs = [...tally.keys.keys()].filter((key) => keys.has(key) || builtIn.has(key)).sort();
  return unlessEmpty(refs.map((ref) => ({ ref, requirement_level: level(ref) })));
}

function draftEvents({ events }: SignalTally) {
  return unlessEmpty([...events].sort().map((ref) => ({ ref })));
}

function commonestFirst(items: string[]): string[] {
  const count = (item: string) => items.filter((other) => other === item).length;
  return [...new Set(items)].sort().sort((a, b) => count(b) - count(a));
}

/** The first that can be filled applies: so those with the most attributes come first, and coincidences last. */
function usableTemplates({ templates }: SpanTally): string[] {
  const usable = [...templates.keys()].filter((template) => template.trim() !== "" && !template.includes(UNEXPLAINED));
  const count = (template: string) => templates.get(template)?.count ?? 0;
  return usable.sort().sort((a, b) => templateKeys(b).length - templateKeys(a).length || count(b) - count(a));
}

/** A namespaced key that all spans of this sort have, and no others. */
function findMarker(tally: SpanTally, { keys, spans, builtIn }: Survey): string | undefined {
  const others = [...spans.values(), ...builtIn.values()].filter((other) => other !== tally);
  const marks = (key: string) =>
    key.includes(".") &&
    keys.get(key)?.content === false &&
    tally.always(key) &&
    !others.some((other) => other.keys.has(key));
  return [...tally.keys.keys()].sort().find(marks);
}

/** `refund check` also fits `refund {acme.order.id}`. Names that a reader could not tell apart become one type. */
function mergeAmbiguous({ spans }: Survey, model: Model): void {
  for (const [slug, tally] of inOrder(spans)) {
    if (!spans.has(slug)) continue;
    const type: SpanType = {
      id: slug,
      registry: "",
      brief: "",
      stability,
      attributes: [],
      kinds: ["internal"],
      names: usableTemplates(tally),
      links: [],
      events: [],
      builders: [],
    };
    const fits = createSpanMatcher({ ...model, spans: [type] });
    for (const [otherSlug, other] of spans) {
      if (
        other === tally ||
        ![...other.templates.values()].some(({ example }) => fits({ name: example, kind: "INTERNAL", attributes: {} }))
      )
        continue;
      tally.absorb(other);
      spans.delete(otherSlug);
    }
  }
}

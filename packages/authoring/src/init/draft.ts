import { plural } from "#common";
import { type Conventions, createSpanMatcher, type Model, type SpanType, templateKeys } from "#model";
import { UNEXPLAINED } from "./names.js";
import { type SpanTally, type Survey, surveySpans } from "./survey.js";
import type { SignalTally } from "./tally.js";

export interface Draft {
  prefixes: string[];
  /** A definition file, with keys that have no value left `undefined`. */
  definitions: Record<string, unknown>;
  notes: string[];
}

const stability = "development";
const inOrder = <T>(table: Map<string, T>) => [...table].sort(([a], [b]) => (a < b ? -1 : 1));
const unlessEmpty = <T>(items: T[]) => (items.length > 0 ? items : undefined);

/** Drafts definitions under which the spans in `inputs` validate. They hold keys and names, but no value. */
export async function draftRegistry(inputs: string[], fallbackPrefix: string, base: Conventions): Promise<Draft> {
  const survey = await surveySpans(inputs, base);
  mergeAmbiguous(survey, base.model);
  const prefixes = commonestFirst([...survey.keys.keys()].flatMap((key) => /^[^.]+\./.exec(key) ?? []));
  const [prefix = fallbackPrefix] = prefixes;
  const inNames = new Set([...survey.spans.values()].flatMap(usableTemplates).flatMap(templateKeys));
  const isContent = (key: string) => survey.keys.get(key)?.content && !inNames.has(key);
  const known = new Set(base.model.attributes.map(({ id }) => id));

  const uses = (tally: SignalTally, withBuiltIn = true) =>
    inOrder(tally.keys)
      .filter(([key]) => survey.keys.has(key) || (withBuiltIn && known.has(key)))
      .map(([key]) => ({
        ref: key,
        // A built-in key may have another name in the version that a span was written in, so it is never demanded.
        requirement_level: isContent(key)
          ? "opt_in"
          : survey.keys.has(key) && tally.always(key)
            ? "required"
            : "recommended",
      }));
  const events = (tally: SignalTally) => unlessEmpty([...tally.events].sort().map((ref) => ({ ref })));

  const spans = inOrder(survey.spans).map(([slug, tally]) => {
    const [kind, ...others] = [...tally.kinds]
      .sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))
      .map(([name]) => name);
    const templates = usableTemplates(tally).map((pattern) => ({ pattern }));
    const marker = templates.length < tally.templates.size ? findMarker(tally, survey) : undefined;
    return {
      type: slug.startsWith(prefix) ? slug : prefix + slug,
      kind,
      other_kinds: unlessEmpty(others),
      stability,
      brief: `Drafted from ${plural(tally.count, "span")}.`,
      name: marker === undefined && templates.length > 0 ? { templates } : undefined,
      match: marker === undefined ? undefined : { present: marker },
      events: events(tally),
      attributes: unlessEmpty(uses(tally)),
    };
  });
  const definitions = {
    file_format: "definition/2",
    attributes: unlessEmpty(
      inOrder(survey.keys).map(([key, { type }]) => ({
        key,
        type,
        content: isContent(key) || undefined,
        stability,
        brief: "Drafted from real spans.",
      })),
    ),
    spans: unlessEmpty(spans),
    events: unlessEmpty(
      inOrder(survey.events)
        .filter(([name]) => !base.model.events.some(({ id }) => id === name))
        .map(([name, tally]) => ({
          name,
          stability,
          brief: `Drafted from ${plural(tally.count, "event")}.`,
          attributes: unlessEmpty(uses(tally)),
        })),
    ),
    amendments: unlessEmpty(
      inOrder(survey.builtIn)
        .map(([ref, tally]) => ({ ref, attributes: unlessEmpty(uses(tally, false)), events: events(tally) }))
        .filter((amendment) => amendment.attributes || amendment.events),
    ),
  };
  const notes = [
    ...spans
      .filter(({ name, match }) => !name && !match)
      .map(({ type }) => `Nothing tells a "${type}" span from others. Give it a name template or a match.`),
    ...(survey.others > 0 ? [`Left alone: ${plural(survey.others, "span")} of other libraries.`] : []),
    ...(survey.spans.size + survey.keys.size === 0
      ? ["The built-in conventions describe all of these spans, so the draft is empty."]
      : []),
  ];
  return { prefixes: unlessEmpty(prefixes) ?? [prefix], definitions, notes };
}

function commonestFirst(items: string[]): string[] {
  const count = (item: string) => items.filter((other) => other === item).length;
  return [...new Set(items)].sort().sort((a, b) => count(b) - count(a));
}

/** Those with the most attributes first, since the first that can be filled applies. */
function usableTemplates({ templates }: SpanTally): string[] {
  const usable = [...templates.keys()].filter((template) => template.trim() !== "" && !template.includes(UNEXPLAINED));
  return usable.sort().sort((a, b) => templateKeys(b).length - templateKeys(a).length);
}

/** A key that all spans of this sort have, and no others. */
function findMarker(tally: SpanTally, { keys, spans, builtIn }: Survey): string | undefined {
  const others = [...spans.values(), ...builtIn.values()].filter((other) => other !== tally);
  const marks = (key: string) =>
    keys.get(key)?.content === false && tally.always(key) && !others.some((other) => other.keys.has(key));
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
        ![...other.templates.values()].some((name) => fits({ name, kind: "INTERNAL", attributes: {} }))
      )
        continue;
      tally.absorb(other);
      spans.delete(otherSlug);
    }
  }
}

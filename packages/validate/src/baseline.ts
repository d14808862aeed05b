import { readFileSync } from "node:fs";
import { UserError } from "#common";
import * as constants from "#conventions/constants";
import { SIGNAL_RULES } from "./catalogue/signal-rules.js";
import { type Cause, quote } from "./findings.js";
import { NOUNS, SECTIONS, type Section } from "./signals/names.js";

/** A cause without its wording, count or places, none of which holds from one recording or release to the next. */
type Accepted = Pick<Cause, "code" | "spanType" | "within" | "attribute" | "about">;

type KeysByName = Record<string, string[]>;

/** The keys that each span type, metric and log event was seen with. The first release's files list only spans. */
export interface Baseline {
  accepted: Accepted[];
  spans: KeysByName;
  metrics?: KeysByName;
  events?: KeysByName;
}

export type SeenKeys = Record<"spans" | Section, Map<string, Set<string>>>;

/** A run that lacks these went well. */
const OCCASIONAL_KEYS: string[] = [
  constants.ATTR_ERROR_TYPE,
  constants.ATTR_SPANWRIGHT_CANCELLED,
  constants.ATTR_SPANWRIGHT_INTERVENTIONS,
  constants.ATTR_SPANWRIGHT_PARTIAL_USAGE,
  constants.ATTR_SPANWRIGHT_TRUNCATED,
  constants.ATTR_AG2_NETWORK_DISPATCH_FAILURES,
  constants.ATTR_AG2_SPAN_CUT_SHORT,
  constants.ATTR_AG2_SPAN_DROPPED_EVENTS,
  constants.ATTR_AG2_TOOL_CALL_RESULT_TRUNCATED,
];
const OCCASIONAL_EVENT = ".exception";

export function fingerprint({ code, spanType, within, attribute, about }: Accepted): string {
  return JSON.stringify({ code, spanType, within, attribute, about });
}

export function createBaseline(causes: Cause[], { spans, metrics, events }: SeenKeys): Baseline {
  const lasting = (keys: Map<string, Set<string>>) => {
    const names = [...keys.keys()].filter((name) => !name.endsWith(OCCASIONAL_EVENT)).sort();
    const keysOf = (name: string) => [...(keys.get(name) ?? [])].filter((key) => !OCCASIONAL_KEYS.includes(key)).sort();
    return Object.fromEntries(names.map((name) => [name, keysOf(name)]));
  };
  return {
    accepted: [...new Set(causes.map(fingerprint))].sort().map((text) => JSON.parse(text)),
    spans: lasting(spans),
    metrics: lasting(metrics),
    events: lasting(events),
  };
}

/** A baseline that lists only spans is from before the rest was checked, so it accepts all but content there. */
export function createAcceptance(baseline: Baseline | undefined): (cause: Cause) => boolean {
  const known = new Set(baseline?.accepted.map(fingerprint));
  const isOfSpansOnly = baseline !== undefined && baseline.metrics === undefined;
  return (cause) => known.has(fingerprint(cause)) || (isOfSpansOnly && isBeyondSpans(cause));
}

function isBeyondSpans({ code, within = "" }: Cause): boolean {
  if (code === "forbidden-content" || code === "undeclared-text") return false;
  const isOfEntity = code === "missing-attribute" && within === "resource";
  return isOfEntity || code in SIGNAL_RULES || SECTIONS.some((section) => within.startsWith(NOUNS[section]));
}

export function lostSince(baseline: Baseline, keys: SeenKeys): Cause[] {
  const lostSpans = Object.entries(baseline.spans).flatMap(([spanType, known]): Cause[] => {
    const seen = keys.spans.get(spanType);
    if (seen) return lostKeys(known, seen, "span").map((cause) => ({ ...cause, spanType }));
    return [{ code: "lost-span-type", spanType, message: "The baseline has such spans, and this run has none." }];
  });
  const lostSignals = SECTIONS.flatMap((section) =>
    Object.entries(baseline[section] ?? {}).flatMap(([name, known]): Cause[] => {
      const [seen, within] = [keys[section].get(name), `${NOUNS[section]} ${name}`];
      if (seen) return lostKeys(known, seen, "record").map((cause) => ({ ...cause, within }));
      return [{ code: "lost-signal", within, message: "The baseline has it, and this run does not." }];
    }),
  );
  return [...lostSpans, ...lostSignals];
}

function lostKeys(known: string[], seen: Set<string>, noun: string): Cause[] {
  return known
    .filter((key) => !seen.has(key))
    .map((attribute) => ({
      code: "lost-attribute",
      attribute,
      message: `${quote(attribute)} is in the baseline, and on no such ${noun} in this run.`,
    }));
}

export function readBaseline(path: string): Baseline {
  const remedy = "Write it with --update-baseline.";
  let baseline: Partial<Baseline> | null;
  try {
    baseline = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (error instanceof SyntaxError) throw new UserError(`The baseline ${path} is not JSON. ${remedy}`);
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new UserError(`There is no baseline ${path}. ${remedy}`);
    throw new UserError(`The baseline ${path} cannot be read: ${(error as Error).message}`);
  }
  const { accepted, spans, metrics, events } = baseline ?? {};
  const isKeyList = (keys: unknown) => Array.isArray(keys) && keys.every((key) => typeof key === "string");
  if (
    Array.isArray(accepted) &&
    accepted.every((cause) => cause?.code) &&
    spans &&
    [spans, metrics, events].flatMap((keys) => Object.values(keys ?? {})).every(isKeyList)
  ) {
    return { accepted, spans, metrics, events };
  }
  throw new UserError(`${path} is not a baseline: it needs a list "accepted" and the keys of "spans". ${remedy}`);
}

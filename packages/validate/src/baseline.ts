import { readFileSync } from "node:fs";
import { UserError } from "#common";
import * as constants from "#conventions/constants";
import { type Cause, quote } from "./findings.js";

/** A cause without its wording, count or places, none of which holds from one recording or release to the next. */
type Accepted = Pick<Cause, "code" | "spanType" | "within" | "attribute" | "about">;

export interface Baseline {
  accepted: Accepted[];
  /** The keys that each span type was seen with. */
  spans: Record<string, string[]>;
}

/** A run that lacks these went well. */
const OCCASIONAL_KEYS: string[] = [
  constants.ATTR_ERROR_TYPE,
  constants.ATTR_SPANWRIGHT_CANCELLED,
  constants.ATTR_SPANWRIGHT_TRUNCATED,
  constants.ATTR_AG2_NETWORK_DISPATCH_FAILURES,
  constants.ATTR_AG2_SPAN_CUT_SHORT,
  constants.ATTR_AG2_SPAN_DROPPED_EVENTS,
  constants.ATTR_AG2_TOOL_CALL_RESULT_TRUNCATED,
];

export function fingerprint({ code, spanType, within, attribute, about }: Accepted): string {
  return JSON.stringify({ code, spanType, within, attribute, about });
}

export function createBaseline(causes: Cause[], keys: Map<string, Set<string>>): Baseline {
  const lasting = (type: string) => [...(keys.get(type) ?? [])].filter((key) => !OCCASIONAL_KEYS.includes(key)).sort();
  return {
    accepted: [...new Set(causes.map(fingerprint))].sort().map((text) => JSON.parse(text)),
    spans: Object.fromEntries([...keys.keys()].sort().map((type) => [type, lasting(type)])),
  };
}

export function lostSince({ spans }: Baseline, keys: Map<string, Set<string>>): Cause[] {
  return Object.entries(spans).flatMap(([spanType, known]): Cause[] => {
    const seen = keys.get(spanType);
    if (!seen)
      return [{ code: "lost-span-type", spanType, message: "The baseline has such spans, and this run has none." }];
    return known
      .filter((key) => !seen.has(key))
      .map((attribute) => ({
        code: "lost-attribute",
        spanType,
        attribute,
        message: `${quote(attribute)} is in the baseline, and on no such span in this run.`,
      }));
  });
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
  const { accepted, spans } = baseline ?? {};
  const isKeyList = (keys: unknown) => Array.isArray(keys) && keys.every((key) => typeof key === "string");
  if (
    Array.isArray(accepted) &&
    accepted.every((cause) => cause?.code) &&
    spans &&
    Object.values(spans).every(isKeyList)
  ) {
    return { accepted, spans };
  }
  throw new UserError(`${path} is not a baseline: it needs a list "accepted" and the keys of "spans". ${remedy}`);
}

import { refuseUnknownOptions } from "#common";
import { INSPECT_OPTIONS, type InspectOptions } from "../options.js";
import { type Excess, excessOver, parseLimit } from "./limits.js";
import type { Measures } from "./measures.js";
import { measureRun, type RunSummary } from "./run.js";

export interface CompareOptions extends InspectOptions {
  /** Keys as in `stats`, each a breakdown of its own. The limits then hold for each group that is in both runs. */
  by?: string[];
  /** Each `MEASURE=+GROWTH`, such as `output_tokens=+20%`. */
  max?: string[];
}

export interface ComparedGroup {
  /** Such as `{ agent: "bob" }`. */
  key: Record<string, string>;
  change?: "appeared" | "vanished";
  before: Measures | null;
  after: Measures | null;
}

export interface Comparison {
  passed: boolean;
  /** The limits that were checked, such as `output_tokens=+20%`. */
  max: string[];
  before: RunSummary;
  after: RunSummary;
  groups: ComparedGroup[];
  /** The limits that were passed. An excess of the whole run has no `key`. */
  exceeded: (Excess & { key?: ComparedGroup["key"] })[];
}

const USUAL_BREAKDOWNS = ["agent", "tool", "model"];

/** Each run is a file, a folder or a glob. */
export async function compareRuns(before: string, after: string, options: CompareOptions = {}): Promise<Comparison> {
  refuseUnknownOptions(options, { ...INSPECT_OPTIONS, by: true, max: true });
  const limits = (options.max ?? []).map(parseLimit);
  const by = options.by?.length ? [...new Set(options.by)] : USUAL_BREAKDOWNS;
  const { groups: earlier, ...was } = await measureRun(before, options, by);
  const { groups: later, ...is } = await measureRun(after, options, by);

  const groups = by.flatMap((name, at) => pairUp(name, earlier[at], later[at]));
  const exceeded: Comparison["exceeded"] = limits.flatMap((limit) => excessOver(limit, was.total, is.total) ?? []);
  for (const { key, before, after } of options.by?.length ? groups : []) {
    for (const limit of limits) {
      const excess = before && after && excessOver(limit, before, after);
      if (excess) exceeded.push({ key, ...excess });
    }
  }
  const max = limits.map(({ measure, max }) => `${measure}=${max}`);
  return { passed: exceeded.length === 0, max, before: was, after: is, groups, exceeded };
}

function pairUp(
  name: string,
  earlier = new Map<string, Measures>(),
  later = new Map<string, Measures>(),
): ComparedGroup[] {
  return [...new Set([...earlier.keys(), ...later.keys()])].sort().map((value) => {
    const [before, after] = [earlier.get(value) ?? null, later.get(value) ?? null];
    const change = before && after ? undefined : after ? "appeared" : "vanished";
    return { key: { [name]: value }, change, before, after };
  });
}

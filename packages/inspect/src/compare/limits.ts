import { didYouMean, printable, UserError } from "#common";
import { isLowerBound, MEASURES, type Measure, type Measures } from "./measures.js";

export interface Limit {
  measure: Measure;
  /** The growth that is allowed, such as `+20%` or `+2`. */
  max: string;
  ceilingOver(before: number): number;
}

export interface Excess {
  measure: Measure;
  max: string;
  before: number | null;
  after: number | null;
  /** Set where the figures cannot show that the limit holds. */
  unconfirmed?: string;
}

/** An amount needs its plus sign, since `cost=5` reads as a ceiling and not as growth. */
const LIMIT = /^\s*([\w-]+)\s*=\s*(?:\+?(\d*\.?\d+)\s*%|(?:\+|(?=0\s*$))(\d*\.?\d+))\s*$/;

export function parseLimit(text: string): Limit {
  const [, name, percent, amount] = LIMIT.exec(text) ?? [];
  if (!name) {
    throw new UserError(
      `--max takes a measure and its growth, such as output_tokens=+20% or tool_calls=+2, not "${printable(text)}".`,
    );
  }
  const measure = MEASURES.find((known) => known === name.toLowerCase().replaceAll("-", "_"));
  if (!measure) {
    const hint = didYouMean(name, MEASURES, `The measures are ${MEASURES.join(", ")}.`);
    throw new UserError(`There is no measure "${name}". ${hint}`);
  }
  return percent
    ? { measure, max: `+${percent}%`, ceilingOver: (before) => before * (1 + Number(percent) / 100) }
    : { measure, max: `+${amount}`, ceilingOver: (before) => before + Number(amount) };
}

/** Growth of exactly the limit passes, though binary fractions may put it a hair over. */
const ROUNDING = 1 + 1e-9;

export function excessOver({ measure, max, ceilingOver }: Limit, was: Measures, is: Measures): Excess | undefined {
  const [before, after] = [was[measure], is[measure]];
  const excess = { measure, max, before, after };
  if (before !== null && after !== null && after > ceilingOver(before) * ROUNDING) return excess;
  if (measure === "cost" && is.unpriced.length > 0) {
    return { ...excess, unconfirmed: `there is no price for ${is.unpriced.join(", ")}; give one with --prices` };
  }
  if (before === null || after === null) {
    return { ...excess, unconfirmed: `it is unknown ${after === null ? "after" : "before"}` };
  }
  // Calls without usage in both runs are the same blind spot twice. More of them could hide growth.
  if (isLowerBound(is, measure) && is.without_usage > was.without_usage) {
    return { ...excess, unconfirmed: "more calls recorded no usage than before" };
  }
  return undefined;
}

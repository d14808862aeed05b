import { plural } from "#common";
import { type Cause, quote } from "../findings.js";
import type { Expectation, Measure, Selector } from "./parse.js";
import { inOrderOfStart, type Occurrence, type Scope } from "./scope.js";

/** How one scope fails one expectation. `found` completes "Expected …, but". */
export interface Failure extends Pick<Cause, "code" | "level"> {
  expected: string;
  found: string;
  /** The span to blame, where there is one. */
  at?: Occurrence;
}

const MILLISECOND = 1000;

const AMOUNTS: Record<Measure, { of(scope: Scope): number; format(amount: number): string }> = {
  input_tokens: { of: ({ spend }) => spend.tokens?.input ?? 0, format: (amount) => plural(amount, "input token") },
  output_tokens: { of: ({ spend }) => spend.tokens?.output ?? 0, format: (amount) => plural(amount, "output token") },
  cost: { of: ({ spend }) => spend.cost?.usd ?? 0, format: (amount) => `$${Number(amount.toPrecision(6))}` },
  duration: { of: ({ start, end }) => Math.round(end - start), format: (amount) => `${amount / 1e6}s` },
};

export function judge(item: Expectation, scope: Scope, selectors: Selector[]): Failure[] {
  if (item.kind === "signal") return [];
  if (item.kind === "budget") return judgeBudget(item.limits, scope);
  if (item.kind === "order") return [judgeOrder(item.steps, scope, selectors) ?? []].flat();
  const failure = judgeCount(item, scope.counts[item.selector] as number, selectors[item.selector] as Selector, "span");
  return failure ? [{ ...failure, at: scope.selected[item.selector]?.[0] }] : [];
}

export function judgeCount(
  { atLeast, atMost }: { atLeast: number; atMost: number },
  count: number,
  selector: Pick<Selector, "name" | "attributes">,
  noun: string,
): Failure | undefined {
  if (count >= atLeast && count <= atMost) return undefined;
  const [code, word, limit] =
    count < atLeast ? (["missing-span", "least", atLeast] as const) : (["too-many", "most", atMost] as const);
  return {
    code,
    expected: `at ${word} ${plural(limit, `${selector.name} ${noun}`)}${having(selector)}`,
    found: `found ${count}`,
  };
}

function judgeOrder(steps: number[], { selected }: Scope, selectors: Selector[]): Failure | undefined {
  const nameOf = (step: number) => `${selectors[step]?.name}${having(selectors[step] as Selector)}`;
  for (const [position, later] of steps.entries()) {
    // If the first to start has each earlier step behind it, so have the rest.
    const [first] = selected[later]?.sort(inOrderOfStart) ?? [];
    const isDone = (earlier: number) => selected[earlier]?.some((step) => first && endedBefore(step, first));
    const missing = first && steps.slice(0, position).find((earlier) => !isDone(earlier));
    if (missing === undefined) continue;
    const hadBegun = selected[missing]?.some((step) => inOrderOfStart(step, first as Occurrence) < 0);
    const found = hadBegun ? "it had not ended" : "none came before";
    return { code: "wrong-order", expected: `${nameOf(missing)} before ${nameOf(later)}`, found, at: first };
  }
  return undefined;
}

/** JavaScript's SDK rounds a start down to the millisecond. Within one, the order of the file is the order of ending. */
function endedBefore(earlier: Occurrence, later: Occurrence): boolean {
  const overlap = earlier.end - later.start;
  return (
    inOrderOfStart(earlier, later) < 0 && (overlap <= 0 || (overlap < MILLISECOND && later.start % MILLISECOND === 0))
  );
}

/** Limits that cannot be checked for one reason are one failure. */
function judgeBudget(limits: [Measure, number][], scope: Scope): Failure[] {
  const failures: Failure[] = [];
  for (const failure of limits.flatMap(([measure, limit]) => judgeLimit(measure, limit, scope) ?? [])) {
    const alike = failures.find(({ found }) => found === failure.found);
    if (alike) alike.expected += ` and ${failure.expected}`;
    else failures.push(failure);
  }
  return failures;
}

function judgeLimit(measure: Measure, limit: number, scope: Scope): Failure | undefined {
  const { of, format } = AMOUNTS[measure];
  const expected = `at most ${format(limit)}`;
  if (of(scope) > limit) return { code: "over-budget", expected, found: `found ${format(of(scope))}` };
  const unchecked = (found: string): Failure => ({ code: "unchecked-expectation", expected, found });
  if (measure === "duration") return of(scope) >= 0 ? undefined : unchecked("the times cannot be read");
  const { cost, unknown, isDoubtful } = scope.spend;
  if (unknown) return unchecked("the usage of a model call is unknown");
  if (measure === "cost" && cost?.unpriced.length)
    return unchecked(`there is no price for ${cost.unpriced.map(quote).join(", ")}`);
  return isDoubtful
    ? { ...unchecked("a failed call, or a turn without calls, recorded no usage"), level: "warning" }
    : undefined;
}

function having({ attributes }: Pick<Selector, "attributes">): string {
  const described = attributes.map(([key, value]) =>
    value === null ? quote(key) : `${quote(key)} = ${JSON.stringify(value)}`,
  );
  return described.length > 0 ? ` with ${described.join(" and ")}` : "";
}

export const TOKEN_KINDS = ["input", "output", "cacheRead", "cacheWrite", "reasoning"] as const;

/** Input includes both cache counts, and output includes reasoning. */
export type Tokens = Record<(typeof TOKEN_KINDS)[number], number>;

export function noTokens(): Tokens {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
}

/** Unknown only where both are. */
export function sumOf(a: Tokens | undefined, b: Tokens | undefined): Tokens | undefined {
  if (!a || !b) return a ?? b;
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    reasoning: a.reasoning + b.reasoning,
  };
}

/** What `total` holds beyond `part`. */
export function tokensBeyond(total: Tokens, part: Tokens): Tokens {
  return {
    input: Math.max(0, total.input - part.input),
    output: Math.max(0, total.output - part.output),
    cacheRead: Math.max(0, total.cacheRead - part.cacheRead),
    cacheWrite: Math.max(0, total.cacheWrite - part.cacheWrite),
    reasoning: Math.max(0, total.reasoning - part.reasoning),
  };
}

export function hasTokens({ input, output }: Tokens): boolean {
  return input + output > 0;
}

export function fitsWithin(part: Tokens, total: Tokens): boolean {
  return part.input <= total.input && part.output <= total.output;
}

/** A span that names no provider, such as a sum over several, may leave cache out of its input and reasoning out of its output. */
export function sameSpend(a: Tokens, b: Tokens): boolean {
  return (
    Math.abs(a.input - b.input) <= Math.min(a.cacheRead + a.cacheWrite, b.cacheRead + b.cacheWrite) &&
    Math.abs(a.output - b.output) <= Math.min(a.reasoning, b.reasoning)
  );
}

/** The counts that one emitter writes alike wherever it repeats a spend. */
export function fingerprint({ input, output, cacheRead, cacheWrite, reasoning }: Tokens): string {
  return `${cacheRead + cacheWrite > 0 ? "" : input} ${reasoning > 0 ? "" : output} ${cacheRead} ${cacheWrite} ${reasoning}`;
}

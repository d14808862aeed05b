export const TOKEN_KINDS = ["input", "output", "cacheRead", "cacheWrite", "reasoning"] as const;

/** Input includes both cache counts, and output includes reasoning. */
export type Tokens = Record<(typeof TOKEN_KINDS)[number], number>;

export function noTokens(): Tokens {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
}

export function addTokens(total: Tokens, more: Tokens): void {
  total.input += more.input;
  total.output += more.output;
  total.cacheRead += more.cacheRead;
  total.cacheWrite += more.cacheWrite;
  total.reasoning += more.reasoning;
}

/** What `total` holds beyond `part`. */
export function tokensBeyond(total: Tokens, part: Tokens): Tokens {
  const rest = noTokens();
  for (const kind of TOKEN_KINDS) rest[kind] = Math.max(0, total[kind] - part[kind]);
  return rest;
}

export function hasTokens({ input, output }: Tokens): boolean {
  return input + output > 0;
}

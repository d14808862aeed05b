// Token counts are packed seven bits to a byte, the top bit meaning that more follow. Most take one or two bytes.
import type { Column } from "#records";
import { TOKEN_KINDS, type Tokens } from "../tokens.js";

const MORE = 128;

export function packTokens(bytes: Column<Uint8Array>, tokens: Tokens): void {
  for (const count of [tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite, tokens.reasoning]) {
    let rest = count;
    for (; rest >= MORE; rest = Math.floor(rest / MORE)) bytes.push(MORE + (rest % MORE));
    bytes.push(rest);
  }
}

export function unpackTokens(bytes: Uint8Array, offset: number): Tokens {
  let at = offset;
  const next = () => {
    let count = 0;
    for (let scale = 1, byte = MORE; byte >= MORE; scale *= MORE) {
      byte = bytes[at++] as number;
      count += (byte % MORE) * scale;
    }
    return count;
  };
  return { input: next(), output: next(), cacheRead: next(), cacheWrite: next(), reasoning: next() };
}

/** The offset of the tokens that follow those at `offset`. */
export function skipTokens(bytes: Uint8Array, offset: number): number {
  let at = offset;
  for (let counts = 0; counts < TOKEN_KINDS.length; at++) if ((bytes[at] as number) < MORE) counts++;
  return at;
}

import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a misspelling of, ignoring letter case. */
export function closest(
  word: string,
  candidates: Iterable<string>,
  maxEdits: number = Math.ceil(word.length / 4),
): string | undefined {
  let best: string | undefined;
  let fewestEdits = maxEdits + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewestEdits) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

/** Asks whether the closest candidate was meant, or else gives the advice. */
export function didYouMean(word: string, candidates: Iterable<string>, advice = "", maxEdits?: number): string {
  const likely = closest(word, candidates, maxEdits);
  return likely === undefined ? advice : `Did you mean "${likely}"?`;
}

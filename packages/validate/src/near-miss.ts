import { distance } from "fastest-levenshtein";

const MAX_SEPARATORS = 5;

const letters = (text: string) => text.replace(/[\s._/-]/g, "");
const sorted = (text: string) => [...text].sort().join("");

/** The known name that `name` is a slip from. Stricter than a suggestion, because a near miss fails the run. */
export function nearMissOf(name: string, known: Iterable<string>): string | undefined {
  const lowered = name.toLowerCase();
  let best: string | undefined;
  let fewestEdits = 3;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > MAX_SEPARATORS) continue;
    const wanted = candidate.toLowerCase();
    const edits = distance(lowered, wanted);
    if (edits <= MAX_SEPARATORS && letters(wanted) === letters(lowered)) return candidate;
    if (edits < fewestEdits && isSlip(lowered, wanted, edits)) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

/** The shorter a word, the likelier that a small difference makes another word: `gcp` is not a slip from `mcp`. */
function isSlip(name: string, wanted: string, edits: number): boolean {
  const words = name.split(".");
  const wantedWords = wanted.split(".");
  const differing = wantedWords.filter((word, index) => word !== words[index]);
  const length = words.length === wantedWords.length ? Math.min(...differing.map((word) => word.length)) : 5;
  if (length < 4) return name.length !== wanted.length && edits === 1 && words[0] === wantedWords[0];
  if (edits === 1) return length > 4 || name.length !== wanted.length || words.length > 1;
  return length >= 10 || sorted(name) === sorted(wanted);
}

import { compareText, didYouMean, plural, printable, UserError } from "#common";

export type DiagnosticCode =
  | "syntax"
  | "limit"
  | "unknown-key"
  | "missing-key"
  | "wrong-value"
  | "unknown-reference"
  | "duplicate"
  | "cycle"
  | "conflict"
  | "tie"
  | "missing-dependency"
  | "edited-history"
  | "policy";

export interface Diagnostic {
  code: DiagnosticCode;
  /** What is wrong, and what to write instead. */
  message: string;
  file: string;
  line: number;
  column: number;
}

/** Every fault of a registry and its dependencies, in the order of the files. */
export class RegistryError extends UserError {
  override name = "RegistryError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const sorted = diagnostics.toSorted(
      (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
    );
    // A fault in a group is found again from each signal that uses the group.
    const byLine = new Map(sorted.map((diagnostic) => [describe(diagnostic), diagnostic]));
    super([`The registry has ${plural(byLine.size, "fault")}.`, ...byLine.keys()].join("\n"));
    this.diagnostics = [...byLine.values()];
  }
}

function describe({ file, line, column, message, code }: Diagnostic): string {
  return printable(`${file}:${line}:${column}: ${message} [${code}]`);
}

/** Names the likely candidate, or else gives `advice`. */
export function suggest(word: string, candidates: Iterable<string>, advice: string): string {
  return didYouMean(word, candidates, advice, Math.min(4, Math.max(2, Math.ceil(word.length / 4))));
}

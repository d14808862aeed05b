export type FindingLevel = "error" | "warning" | "note";

export interface Rule {
  level: FindingLevel;
  /** What it finds. */
  summary: string;
  /** What is legal although it looks alike. */
  allows?: string;
  fix: string;
  /** A partial input explains it, so it is an error only under `--complete`. */
  needsWholeRun?: boolean;
}

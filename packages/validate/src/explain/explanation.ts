export interface Explanation {
  /** Such as `rule`, `dialect` or `span type`. */
  kind: string;
  name: string;
  brief: string;
  facts: Record<string, string | string[] | undefined>;
  /** Oldest first, then the dialects. */
  history: { version: string; change: string }[];
}

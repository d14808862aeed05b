export interface Explanation {
  kind: "rule" | "attribute" | "span type" | "event" | "metric" | "entity" | "dialect";
  name: string;
  brief: string;
  facts: Record<string, string | string[] | undefined>;
  /** Oldest first, then the dialects. */
  history: { version: string; change: string }[];
}

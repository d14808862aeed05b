/** The keys that a user is least likely to have expected come first. */
export const REASONS = ["undeclared", "sensitive", "content"] as const;

/** `source` counts spans by the version that they were in. The reasons for stripping count keys. */
const TOPICS = ["changed", "conflict", "unconverted", "missing", "source", "dropped", ...REASONS] as const;

export type Topic = (typeof TOPICS)[number];

/** Spans' own keys appear in descriptions, so there is no natural end to them. */
const MAX_DESCRIPTIONS = 1000;
export const OTHERS = "(others)";

/** Counts by topic and description. It is plain data, so that it can pass between threads. */
export type TopicCounts = Record<Topic, Map<string, number>>;

export function emptyTally(): TopicCounts {
  return Object.fromEntries(TOPICS.map((topic) => [topic, new Map()])) as TopicCounts;
}

export function count(counts: Map<string, number>, description: string, times = 1): void {
  const counted = counts.get(description);
  if (counted === undefined && counts.size >= MAX_DESCRIPTIONS) counts.set(OTHERS, (counts.get(OTHERS) ?? 0) + times);
  else counts.set(description, (counted ?? 0) + times);
}

export function addTally(total: TopicCounts, part: TopicCounts): void {
  for (const topic of TOPICS) addCounts(total[topic], part[topic]);
}

export function addCounts(total: Map<string, number>, part: Map<string, number>): void {
  for (const [description, times] of part) count(total, description, times);
}

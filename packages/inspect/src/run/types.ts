import type { Role } from "#model";
import type { Tokens } from "#traces";
import type { Finding } from "#validate";
import type { Caveat } from "../caveats.js";
import type { Group } from "../stats/groups.js";

/** Attributes as text. A `null` value was left out because it may be content. */
export type Fields = [key: string, value: string | null][];

export interface SpanEvent {
  name: string;
  at: number;
  fields: Fields;
  /** Set where it reports a failure: the error's type and text, as far as they are known and may be shown. */
  failure?: string;
  /** The agents that it is about. */
  agents?: string[];
}

/** One piece of a model's message. `text` is a call's arguments, or the type and size of media. */
export interface ChatPart {
  kind: "text" | "media" | "call" | "result" | "other";
  text: string;
  /** The tool, or for `other` the part's own type, such as `reasoning`. */
  name?: string;
  callId?: string;
  /** What a call gave, where the span holds that too. */
  result?: string;
}

export interface ChatMessage {
  direction: "input" | "output";
  /** Absent for a value that did not parse. */
  role?: string;
  parts: ChatPart[];
}

/** Times are in microseconds. */
export interface SpanDetail {
  traceId: string;
  spanId: string;
  parentId?: string;
  name: string;
  type?: string;
  role: Role;
  kind: string;
  start: number;
  duration: number;
  /** Set for a failed span: its error's type and text, as far as they are known and may be shown. */
  failure?: string;
  /** Such as `cancelled`. */
  remark?: string;
  channelId?: string;
  agentName?: string;
  toolCallId?: string;
  envelope?: { id?: string; causeId?: string; sender?: string; audience?: string[]; eventType?: string };
  events: SpanEvent[];
  links: { name: string; traceId: string; spanId: string; target?: string }[];
  attributes?: Fields;
  resource?: Fields;
  messages?: ChatMessage[];
}

/** What a span and those below it spent, each token once. */
export interface SubtreeSpend {
  tokens?: Tokens;
  /** In US dollars. */
  cost?: number;
  /** Some of the tokens have no price, so `cost` is a lower bound. */
  unpriced?: boolean;
}

/** What the page's summary groups spans by. */
export type Grouping = "agent" | "model" | "tool";

export interface RunSpan extends SpanDetail, SubtreeSpend {
  depth: number;
  /** The file and line that it was read from. */
  source: string;
  /** Its parent is not in the input. */
  orphan?: boolean;
  /** The usage that it states, where all of that is counted on other spans. */
  repeated?: Tokens;
  /** The groups of the page's summary that it counts in. */
  groups?: Partial<Record<Grouping, string>>;
  /** Indexes into the page's findings. */
  findings?: number[];
}

export interface Trace extends SubtreeSpend {
  id: string;
  /** Depth first, siblings by start. */
  spans: RunSpan[];
  start: number;
  duration: number;
  failedSpans: number;
  /** While following: that it is unfinished, or has been given before. */
  remark?: string;
}

/** A span by its place in the run. */
export type SpanPlace = [trace: number, span: number];

export interface Message {
  envelope: SpanPlace;
  from: string;
  /** Empty for a broadcast. */
  to: string[];
  turns: SpanPlace[];
  /** Its start, where content is shown and a model read or wrote it. */
  text?: string;
}

export interface Channel {
  id: string;
  /** Absent where the channel's own span never ended. */
  span?: SpanPlace;
  events: SpanEvent[];
  messages: Message[];
}

/** Whole traces, oldest first. Agent ids are resolved to names. */
export interface Run {
  traces: Trace[];
  channels: Channel[];
  caveats: Caveat[];
}

export type PageFinding = Pick<Finding, "code" | "level" | "count" | "message" | "fix">;

export interface PageData extends Run {
  title: string;
  content: boolean;
  /** The flags that chose these traces, if any did. */
  filters: string[];
  /** How many traces the input holds. */
  tracesInInput: number;
  groups: Record<Grouping, Group[]>;
  findings: PageFinding[];
}

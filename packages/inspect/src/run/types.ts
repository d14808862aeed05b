import type { Role } from "#model";
import type { Tokens } from "#traces";
import type { Caveat } from "../caveats.js";

/** Attributes as text. A `null` value was left out because it may be content. */
export type Fields = [key: string, value: string | null][];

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
  envelope?: { sender?: string; audience?: string[]; eventType?: string };
  events: { name: string; at: number; fields: Fields }[];
  links: { name: string; traceId: string; spanId: string; target?: string }[];
  attributes?: Fields;
  resource?: Fields;
  messages?: { heading: string; text: string }[];
}

export interface RunSpan extends SpanDetail {
  depth: number;
  /** The file and line that it was read from. */
  source: string;
  /** Its parent is not in the input. */
  orphan?: boolean;
  /** What it and the spans below it spent, each token once. */
  tokens?: Tokens;
  /** The usage that it states, where all of that is counted on other spans. */
  repeated?: Tokens;
  /** Indexes into the page's findings. */
  findings?: number[];
}

export interface Trace {
  id: string;
  /** Depth first, siblings by start. */
  spans: RunSpan[];
  start: number;
  duration: number;
  failedSpans: number;
  tokens?: Tokens;
}

/** A span by its place in the run. */
export type SpanPlace = [trace: number, span: number];

export interface Message {
  envelope: SpanPlace;
  from: string;
  /** Empty for a broadcast. */
  to: string[];
  turns: SpanPlace[];
}

export interface Channel {
  id: string;
  /** Absent where the channel's own span never ended. */
  span?: SpanPlace;
  events: { name: string; at: number }[];
  messages: Message[];
}

/** Whole traces, oldest first. Agent ids are resolved to names. */
export interface Run {
  traces: Trace[];
  channels: Channel[];
  caveats: Caveat[];
}

export interface PageFinding {
  code: string;
  level: string;
  count: number;
  message: string;
  fix: string;
  /** The first span shown that has it. */
  first?: Pick<RunSpan, "traceId" | "spanId">;
}

export interface PageData extends Run {
  title: string;
  content: boolean;
  findings: PageFinding[];
}

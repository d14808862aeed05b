import { memoize } from "#common";
import {
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_RESPONSE_ID,
  ATTR_GEN_AI_TOOL_CALL_ID,
  ATTR_GEN_AI_TOOL_NAME,
} from "#conventions/constants";
import { Column, type Format, hashText, KEY_WORDS, pushKey } from "#records";
import type { Attributes, SpanLink, SpanRecord } from "#records/core";

import type { TypeRules } from "../span/type-rules.js";
import { isRemote, Profiler } from "./profile.js";

/** The words of one entry in each table. Every entry starts with its span's row. */
export const CALL = { idHigh: 1, idLow: 2, duration: 3, words: 4 } as const;
export const ANCHOR = { agreement: 1, values: 2, words: 3 } as const;
export const LINK = { target: 1, words: 2 } as const;
/** An entry starts with the target's key. Many links share one, as all of a channel's envelopes do. */
export const TARGET = {
  use: KEY_WORDS,
  values: KEY_WORDS + 1,
  mayDangle: KEY_WORDS + 2,
  words: KEY_WORDS + 3,
} as const;

const INT32_MAX = 2 ** 31 - 1;

/** All that the rules between spans keep of a chunk. In a column by row, 0 means that the span has no such value. */
export interface ChunkFacts {
  /** As JSON. */
  profiles: string[];
  profile: Uint16Array;
  /** A hash. */
  resource: Uint16Array;
  /** A hash. */
  conversation: Int32Array;
  /** The count plus 1. */
  inputTokens: Int32Array;
  outputTokens: Int32Array;
  /** Model and tool calls that have an id. */
  calls: Int32Array;
  /** The values that links to a span must agree with. */
  anchors: Int32Array;
  links: Int32Array;
  targets: Int32Array;
}

export interface SpanContext {
  format: Format;
  resource: number;
  /** In microseconds. */
  duration: number;
  damaged: boolean;
}

export class FactWriter {
  readonly #profilerOf = memoize((rules: TypeRules | undefined) => new Profiler(rules));
  readonly #profiles = new Map<string, number>();
  readonly #profile = new Column(Uint16Array);
  readonly #resource = new Column(Uint16Array);
  readonly #conversation = new Column(Int32Array);
  readonly #inputTokens = new Column(Int32Array);
  readonly #outputTokens = new Column(Int32Array);
  readonly #calls = new Column(Int32Array);
  readonly #anchors = new Column(Int32Array);
  readonly #links = new Column(Int32Array);
  readonly #targets = new Column(Int32Array);
  /** By span id, the last target that had it. */
  readonly #recentTargets = new Map<string, { traceId: string; offset: number }>();
  #profiler = this.#profilerOf(undefined);
  #fromHubMirror = false;

  addSpan(
    record: SpanRecord,
    rules: TypeRules | undefined,
    { format, resource, duration, damaged }: SpanContext,
  ): void {
    const { attributes } = record;
    const row = this.#profile.length;
    this.#profiler = this.#profilerOf(rules);
    this.#fromHubMirror = this.#profiler.isFromHubMirror(record, format);
    this.#profile.push(this.#numberOf(this.#profiler.profileOf(record, this.#fromHubMirror, damaged)));
    this.#resource.push(resource ^ (resource >>> 16));
    this.#conversation.push(rules?.type ? hashOf(attributes[ATTR_GEN_AI_CONVERSATION_ID]) : 0);
    this.#inputTokens.push(rules?.usage ? countOf(attributes[rules.usage.inputKey]) : 0);
    this.#outputTokens.push(rules?.usage ? countOf(attributes[rules.usage.outputKey]) : 0);
    if (rules?.role === "model_call") this.#addCall(row, attributes[ATTR_GEN_AI_RESPONSE_ID], "", duration);
    if (rules?.role === "tool")
      this.#addCall(row, attributes[ATTR_GEN_AI_TOOL_CALL_ID], attributes[ATTR_GEN_AI_TOOL_NAME], duration);
    for (const { id, keys } of this.#profiler.anchors) {
      const values = hashValues(attributes, keys);
      if (values !== 0) for (const word of [row, id, values]) this.#anchors.push(word);
    }
  }

  /** A link of the span that was added last. `use` is an index into its profile's links, if it is declared. */
  addLink({ attributes }: SpanRecord, link: SpanLink, use: number): void {
    const keys = use < 0 ? undefined : this.#profiler.links[use]?.agreement?.keys;
    const mayDangle = isRemote(link.flags) || (this.#fromHubMirror && (use < 0 || !this.#profiler.linksStayInHub[use]));
    this.#links.push(this.#profile.length - 1);
    this.#links.push(this.#targetOf(link, use, keys ? hashValues(attributes, keys) : 0, Number(mayDangle)));
  }

  take(): ChunkFacts {
    const profiles = [...this.#profiles.keys()];
    this.#profiles.clear();
    this.#recentTargets.clear();
    return {
      profiles,
      profile: this.#profile.take(),
      resource: this.#resource.take(),
      conversation: this.#conversation.take(),
      inputTokens: this.#inputTokens.take(),
      outputTokens: this.#outputTokens.take(),
      calls: this.#calls.take(),
      anchors: this.#anchors.take(),
      links: this.#links.take(),
      targets: this.#targets.take(),
    };
  }

  #numberOf(profile: string): number {
    const known = this.#profiles.get(profile);
    if (known === undefined) this.#profiles.set(profile, this.#profiles.size);
    return known ?? this.#profiles.size - 1;
  }

  /** Two hashes, because a million siblings would collide in one. */
  #addCall(row: number, id: unknown, name: unknown, duration: number): void {
    if (typeof id !== "string" || id === "") return;
    this.#calls.push(row);
    this.#calls.push(hashText(id));
    this.#calls.push(hashText(id, hashOf(name) + 1));
    this.#calls.push(Math.min(duration, INT32_MAX));
  }

  #targetOf({ trace_id: traceId, span_id: spanId }: SpanLink, use: number, values: number, mayDangle: number): number {
    const targets = this.#targets;
    const recent = this.#recentTargets.get(spanId);
    if (
      recent?.traceId === traceId &&
      targets.values[recent.offset + TARGET.use] === use &&
      targets.values[recent.offset + TARGET.values] === values &&
      targets.values[recent.offset + TARGET.mayDangle] === mayDangle
    ) {
      return recent.offset;
    }
    const offset = targets.length;
    pushKey(targets, traceId, spanId);
    targets.push(use);
    targets.push(values);
    targets.push(mayDangle);
    this.#recentTargets.set(spanId, { traceId, offset });
    return offset;
  }
}

function hashOf(value: unknown): number {
  if (value === undefined || value === null || value === "") return 0;
  return hashText(typeof value === "object" ? JSON.stringify(value) : String(value)) || 1;
}

/** 0 if any is absent, since then nothing can disagree. */
function hashValues(attributes: Attributes, keys: string[]): number {
  let combined = 0;
  for (const key of keys) {
    const hash = hashOf(attributes[key]);
    if (hash === 0) return 0;
    combined = (Math.imul(combined, 31) + hash) | 0;
  }
  return combined;
}

function countOf(value: unknown): number {
  return typeof value === "number" && value >= 0 ? Math.min(value + 1, INT32_MAX) : 0;
}

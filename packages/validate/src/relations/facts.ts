import { lazy, memoize } from "#common";
import { ATTR_GEN_AI_CONVERSATION_ID } from "#conventions/constants";
import type { Conventions } from "#model";
import { Column, type Format, KEY_WORDS, pushKey } from "#records";
import type { Attributes, SpanLink, SpanRecord } from "#records/core";
import {
  asText,
  createReader,
  hashOf,
  type Reading,
  type RowChunk,
  RowWriter,
  statedTotal,
  type TraceSpan,
} from "#traces";
import { createLabeller, type Labeller } from "../expect/labels.js";
import type { Expectations } from "../expect/parse.js";
import type { TypeRules } from "../span/type-rules.js";
import { isRemote, Profiler, type SpanTraits } from "./profile.js";

/** The words of one entry of `targets`, which starts with a span's key. Many links share one, as a channel's envelopes do. */
export const TARGET = {
  use: KEY_WORDS,
  values: KEY_WORDS + 1,
  mayDangle: KEY_WORDS + 2,
  words: KEY_WORDS + 3,
} as const;

/** All that the rules between spans keep of a chunk. */
export interface ChunkFacts {
  rows: RowChunk;
  /** Pairs of a row in the chunk and an offset in `targets`. */
  links: Int32Array;
  targets: Int32Array;
}

export interface SpanContext {
  /** As it stands in the file, where the record that is judged is its conversion. */
  original: SpanRecord;
  format: Format;
  resource: number;
  /** In microseconds. */
  duration: number;
  damaged: boolean;
}

const parseProfile = memoize((text: string): SpanTraits => JSON.parse(text));

// These read back what `addSpan` gives the table as labels and hashes.
export const profileOf = ({ labels }: Pick<TraceSpan, "labels">): SpanTraits => parseProfile(labels[0] as string);
export const conversationOf = ({ hashes }: TraceSpan): number => hashes[1] as number;
/** The values that links to a span must agree with, in the order of its profile's `anchors`. */
export const anchorOf = ({ hashes }: TraceSpan, anchor: number): number => hashes[2 + anchor] as number;

/** Without a resource of their own, two spans count as one process's. */
export function inOneProcess(span: TraceSpan, other: TraceSpan): boolean {
  return span.hashes[0] === other.hashes[0] && !profileOf(span).remoteParent;
}

export class FactWriter {
  readonly #profilerOf = memoize((rules: TypeRules | undefined) => new Profiler(rules));
  readonly #labelsOf: Labeller | undefined;
  readonly #reader: () => (record: SpanRecord) => Reading;
  readonly #rows = new RowWriter();
  readonly #links = new Column(Int32Array);
  readonly #targets = new Column(Int32Array);
  /** By span id, the last target that had it. */
  readonly #recent = new Map<string, { traceId: string; profiler: Profiler; words: number[]; offset: number }>();
  #profiler = this.#profilerOf(undefined);
  #fromHubMirror = false;

  constructor(conventions: Conventions, expectations: Expectations) {
    this.#labelsOf = expectations.items.length > 0 ? createLabeller(expectations) : undefined;
    this.#reader = lazy(() => createReader(conventions, { skipContent: true }));
  }

  addSpan(record: SpanRecord, rules: TypeRules | undefined, context: SpanContext): void {
    const { original, format, resource, duration, damaged } = context;
    const { attributes } = record;
    this.#profiler = this.#profilerOf(rules);
    this.#fromHubMirror = this.#profiler.isFromHubMirror(record, format);
    const profile = this.#profiler.profileOf(record, this.#fromHubMirror, damaged);
    // These are compared only between neighbours, so two and three bytes are enough.
    const hashes = [resource >>> 18, rules?.type ? hashOf(attributes[ATTR_GEN_AI_CONVERSATION_ID]) >>> 11 : 0];
    for (const { keys } of this.#profiler.anchors) hashes.push(hashValues(attributes, keys));
    // Reading a span as `stats` does takes time, and most have their counts under the newest keys already.
    const needsReading =
      this.#labelsOf || (rules?.usage && (rules.usage.hasOwnKeys || statedTotal(original.attributes)));
    const reading = needsReading
      ? this.#reader()(original)
      : { record, attributes, type: rules?.type, role: rules?.roleOf(record) ?? "other" };
    this.#rows.add(
      reading,
      duration,
      this.#labelsOf ? [profile, ...this.#labelsOf(reading, rules)] : [profile],
      hashes,
    );
  }

  /** A link of the span that was added last. `use` is an index into its profile's links, if it is declared. */
  addLink({ attributes }: SpanRecord, link: SpanLink, use: number): void {
    const keys = use < 0 ? undefined : this.#profiler.links[use]?.agreement?.keys;
    const mayDangle = isRemote(link.flags) || (this.#fromHubMirror && (use < 0 || !this.#profiler.linksStayInHub[use]));
    const words = [use, keys ? hashValues(attributes, keys) : 0, Number(mayDangle)];
    this.#links.push(this.#rows.length - 1);
    this.#links.push(this.#targetOf(link, words));
  }

  take(): ChunkFacts {
    this.#recent.clear();
    return { rows: this.#rows.take(), links: this.#links.take(), targets: this.#targets.take() };
  }

  #targetOf({ trace_id: traceId, span_id: spanId }: SpanLink, words: number[]): number {
    const recent = this.#recent.get(spanId);
    const isSame = recent?.traceId === traceId && recent.profiler === this.#profiler;
    if (isSame && words.every((word, at) => word === recent.words[at])) return recent.offset;
    const offset = this.#targets.length;
    pushKey(this.#targets, traceId, spanId);
    for (const word of words) this.#targets.push(word);
    this.#recent.set(spanId, { traceId, profiler: this.#profiler, words, offset });
    return offset;
  }
}

/** 0 if any is absent, since then nothing can disagree. */
function hashValues(attributes: Attributes, keys: string[]): number {
  const values = keys.map((key) => asText(attributes[key]));
  return values.every(Boolean) ? hashOf(values.join("\n")) >>> 4 : 0;
}

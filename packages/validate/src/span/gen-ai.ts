import * as constants from "#conventions/constants";
import type { SpanType } from "#model";
import type { SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { type AttributeListener, exceeds } from "./attributes.js";

/** A total, then parts of it that do not overlap. */
const SUMS = [
  [
    constants.ATTR_GEN_AI_USAGE_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_CACHE_WRITE_INPUT_TOKENS,
  ],
  [
    constants.ATTR_GEN_AI_USAGE_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_TEXT_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_IMAGE_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_AUDIO_INPUT_TOKENS,
  ],
  [
    constants.ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_TEXT_OUTPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_IMAGE_OUTPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_AUDIO_OUTPUT_TOKENS,
  ],
  [
    constants.ATTR_AG2_USAGE_TOTAL_TOKENS,
    constants.ATTR_GEN_AI_USAGE_INPUT_TOKENS,
    constants.ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
  ],
] as const;

/** In seconds. It spares tests whose made-up values outlast their instant spans. */
const FIRST_CHUNK_SLACK = 2;

const LATE_FIRST_CHUNK: Fault = {
  code: "implausible-value",
  attribute: constants.ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK,
  message: `${quote(constants.ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK)} is longer than the span. Its unit is seconds.`,
};

/** The arithmetic of a model call that a registry cannot express. */
export class UsageRules {
  readonly inputKey: string;
  /** Its counts have to be converted before they are compared with other spans'. */
  readonly hasOwnKeys: boolean;
  readonly #sums: { total: string; parts: string[] }[];

  constructor(edition: Edition, { attributes }: SpanType) {
    this.inputKey = edition.spell(constants.ATTR_GEN_AI_USAGE_INPUT_TOKENS);
    this.hasOwnKeys = edition.dialect !== undefined || this.inputKey !== constants.ATTR_GEN_AI_USAGE_INPUT_TOKENS;
    this.#sums = SUMS.map(([total, ...parts]) => ({
      total: edition.spell(total),
      parts: parts.map((part) => edition.spell(part)),
    })).filter(({ total }) => attributes.some(({ key }) => key === total));
  }

  check({ attributes }: SpanRecord, duration: number, listener: AttributeListener): void {
    const firstChunk = attributes[constants.ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK];
    if (exceeds(firstChunk, duration / 1e6 + FIRST_CHUNK_SLACK)) listener.onFault(LATE_FIRST_CHUNK);
    for (const { total, parts } of this.#sums) {
      const sum = sumOf(attributes, parts);
      if (sum === 0 || !exceeds(sum, attributes[total])) continue;
      // A single part above the total has been reported through its `at_most`.
      const present = parts.filter((part) => attributes[part] !== undefined);
      if (present.length > 1) listener.onExcess?.(present, total);
    }
  }
}

export function sumOf(attributes: SpanRecord["attributes"], keys: string[]): number {
  let sum = 0;
  for (const key of keys) {
    const value = attributes[key];
    if (typeof value === "number") sum += value;
  }
  return sum;
}

// The readers in `messages/` keep what the conventions have fields for. A conversion must keep the rest too.
import { isMapping } from "#common";
import type { Message } from "#providers";
import { toMessages } from "#providers";
import { parseJson } from "../json.js";
import { Pieces } from "../pieces.js";
import type { SpanDraft } from "../span-draft.js";

/**
 * Completes the messages or parts that were made from `source`: the last gets, under `extra`, whatever their shape has
 * no field for. What the span has `elsewhere` is not repeated.
 */
export function withExtra<T extends object>(
  reshaped: T[],
  source: unknown,
  draft: SpanDraft,
  elsewhere?: unknown,
): T[] {
  const rest = new Pieces().add(reshaped).add(elsewhere).missing(source);
  const last = reshaped.at(-1);
  if (rest === undefined || last === undefined) return reshaped;
  draft.observe("changed", "what a message has no field for → its field extra");
  const isFromBefore = isMapping(rest) && "extra" in rest && Object.keys(rest).length === 1;
  return reshaped.with(-1, { ...last, extra: isFromBefore ? rest.extra : rest });
}

/** Messages of any known shape in the conventions', with nothing left out. */
export function wholeMessages(sources: readonly unknown[], draft: SpanDraft): Message[] {
  return sources.flatMap((source) => withExtra(toMessages([source]), source, draft));
}

const BLOCK_TYPES = new Set<unknown>(["text", "image", "image_url", "input_text", "tool_use", "tool_result"]);
const BEDROCK_BLOCKS = new Set(["text", "image", "document", "video", "toolUse", "toolResult", "reasoningContent"]);

/** A list of content blocks is written as JSON text, which has to be told from an answer that is JSON. */
export function readBlocks(content: unknown): unknown {
  const blocks = typeof content === "string" && content.startsWith("[") ? parseJson(content) : undefined;
  if (!Array.isArray(blocks) || !blocks.every(isMapping)) return content;
  if (blocks.every((block) => "type" in block))
    return blocks.some(({ type }) => BLOCK_TYPES.has(type)) ? blocks : content;
  // Each of Bedrock's blocks has one field, which says what it is.
  const fields = blocks.map((block) => Object.keys(block));
  const areBlocks =
    fields.every(({ length }) => length === 1) && fields.flat().some((name) => BEDROCK_BLOCKS.has(name));
  return areBlocks ? blocks : content;
}

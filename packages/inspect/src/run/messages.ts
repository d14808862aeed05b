import {
  ATTR_GEN_AI_INPUT_MESSAGES,
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_SYSTEM_INSTRUCTIONS,
} from "#conventions/constants";
import { type Part, toMessages, toParts } from "#providers";
import type { Attributes } from "#records";
import { asText } from "#traces";
import { describeMedia, withoutMedia } from "./media.js";
import type { ChatMessage, ChatPart } from "./types.js";

export const MESSAGE_KEYS = [ATTR_GEN_AI_SYSTEM_INSTRUCTIONS, ATTR_GEN_AI_INPUT_MESSAGES, ATTR_GEN_AI_OUTPUT_MESSAGES];

/** From attributes in the newest version, with structured values. What did not parse is shown as it is. */
export function readMessages(attributes: Attributes): ChatMessage[] {
  const [instructions, input, output] = MESSAGE_KEYS.map((key) => attributes[key]);
  const list = (direction: ChatMessage["direction"], value: unknown): ChatMessage[] => {
    if (value === undefined) return [];
    if (!Array.isArray(value)) return [{ direction, parts: [{ kind: "text", text: shown(value) }] }];
    return toMessages(value).map(({ role, parts }) => ({ direction, role, parts: parts.map(toChatPart) }));
  };
  const system = instructions === undefined ? undefined : [{ role: "system", parts: toParts(instructions) }];
  return pairResults([...list("input", system), ...list("input", input), ...list("output", output)]);
}

function shown(value: unknown): string {
  return withoutMedia(asText(value) ?? "");
}

function toChatPart({ type, ...fields }: Part): ChatPart {
  const [name, callId] = [asText(fields.name), asText(fields.id)];
  const mediaType = asText(fields.mime_type ?? fields.modality) ?? "media";
  switch (type) {
    case "text":
      return { kind: "text", text: shown(fields.content) };
    case "tool_call":
    case "server_tool_call":
      return { kind: "call", name, callId, text: shown(fields.arguments ?? fields.server_tool_call) };
    case "tool_call_response":
    case "server_tool_call_response":
      return { kind: "result", callId, text: shown(fields.response ?? fields.server_tool_call_response) };
    case "blob":
      return {
        kind: "media",
        text: fields.content ? describeMedia(mediaType, asText(fields.content) ?? "") : mediaType,
      };
    case "uri":
    case "file":
      return { kind: "media", text: `${mediaType}, ${shown(fields.uri ?? fields.file_id ?? fields)}` };
    default:
      return {
        kind: "other",
        name: type,
        text: shown(Object.keys(fields).length === 1 ? Object.values(fields)[0] : fields),
      };
  }
}

/** Moves each result under the latest call that has its id. A message that held nothing else goes. */
function pairResults(messages: ChatMessage[]): ChatMessage[] {
  const unanswered = new Map<string | undefined, ChatPart>();
  const stays = (part: ChatPart) => {
    if (part.kind === "call" && part.callId) unanswered.set(part.callId, part);
    const call = part.kind === "result" && unanswered.get(part.callId);
    if (!call) return true;
    call.result = part.text;
    unanswered.delete(part.callId);
    return false;
  };
  return messages.flatMap((message) => {
    const parts = message.parts.filter(stays);
    return parts.length === 0 && message.parts.length > 0 ? [] : { ...message, parts };
  });
}

import {
  ATTR_GEN_AI_INPUT_MESSAGES,
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_SYSTEM_INSTRUCTIONS,
} from "#conventions/constants";
import { type Part, toMessages, toParts } from "#providers";
import type { Attributes } from "#records";
import { asText } from "#traces";
import type { SpanDetail } from "./types.js";

export const MESSAGE_KEYS = [ATTR_GEN_AI_SYSTEM_INSTRUCTIONS, ATTR_GEN_AI_INPUT_MESSAGES, ATTR_GEN_AI_OUTPUT_MESSAGES];

/** From attributes in the newest version, with structured values. What did not parse is shown as it is. */
export function readMessages(attributes: Attributes): NonNullable<SpanDetail["messages"]> {
  const [instructions, input, output] = MESSAGE_KEYS.map((key) => attributes[key]);
  const list = (direction: string, value: unknown) => {
    if (value === undefined) return [];
    if (!Array.isArray(value)) return [{ heading: direction, text: asText(value) ?? "" }];
    return toMessages(value).map(({ role, parts }) => ({ heading: `${direction} · ${role}`, text: partsText(parts) }));
  };
  return [
    ...(instructions === undefined ? [] : [{ heading: "instructions", text: partsText(toParts(instructions)) }]),
    ...list("input", input),
    ...list("output", output),
  ];
}

function partsText(parts: Part[]): string {
  const partText = ({ type, ...fields }: Part) => {
    if (type === "text") return asText(fields.content);
    if (type === "tool_call") return `${asText(fields.name)}(${asText(fields.arguments) ?? ""})`;
    if (type === "tool_call_response") return asText(fields.response);
    return `[${type}] ${type === "reasoning" ? asText(fields.content) : asText(fields)}`;
  };
  return parts.map(partText).join("\n");
}

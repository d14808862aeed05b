// Up to 1.36, a model call's content is one log event for each message, with a body in OpenAI's shape.
import {
  ATTR_GEN_AI_INPUT_MESSAGES,
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_SYSTEM_INSTRUCTIONS,
  EVENT_GEN_AI_CLIENT_INFERENCE_OPERATION_DETAILS,
} from "#conventions/constants";
import { compact, type Fields, fieldsOf, listOf, toMessages, toOpenAIMessages } from "#providers";
import type { LogEvent } from "#runtime";

const PROVIDER = "gen_ai.system";
const ROLES: readonly unknown[] = ["system", "user", "assistant", "tool"];

/** The content has passed the hook and the size limit by now, so it may have any shape. */
export function toMessageEvents(details: LogEvent): LogEvent[] {
  if (details.eventName !== EVENT_GEN_AI_CLIENT_INFERENCE_OPERATION_DETAILS) return [details];
  const { attributes, context } = details;
  const event = (eventName: string, body: Fields) => ({
    eventName,
    body,
    context,
    attributes: { [PROVIDER]: attributes[PROVIDER] },
  });
  const instructions = attributes[ATTR_GEN_AI_SYSTEM_INSTRUCTIONS];
  const inputs = [
    ...(instructions ? [{ role: "system", parts: instructions }] : []),
    ...listOf(attributes[ATTR_GEN_AI_INPUT_MESSAGES]),
  ];

  const history = inOpenAIShape(inputs).map(({ role, content, tool_calls, tool_call_id: id }) => {
    const usual = ROLES.includes(role) ? role : role === "developer" ? "system" : "user";
    return event(
      `gen_ai.${usual}.message`,
      compact({ id, content, tool_calls, role: role === usual ? undefined : role }),
    );
  });
  const choices = listOf(attributes[ATTR_GEN_AI_OUTPUT_MESSAGES]).map((answer, index) => {
    const { content, tool_calls } = inOpenAIShape([answer]).at(-1) ?? {};
    const reason = fieldsOf(answer).finish_reason;
    const message = compact({ content, tool_calls });
    return event("gen_ai.choice", { index, finish_reason: reason === "tool_call" ? "tool_calls" : reason, message });
  });
  return [...history, ...choices];
}

function inOpenAIShape(messages: unknown[]): Fields[] {
  return toOpenAIMessages(toMessages(messages)).map(fieldsOf);
}

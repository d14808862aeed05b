import { MARK, pieces, RESPONSE_MODEL } from "./script.js";

const USAGE = { input: 120, output: 20, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

export const ollamaChat = {
  usage: USAGE,
  counts: [],
  streamType: "application/x-ndjson",
  frame: (event) => `${JSON.stringify(event)}\n`,
  errorEvent: { error: MARK },
  errorBody: { error: MARK },
  openingEvents: 0,
  read: (request) => ({
    tools: (request.tools ?? []).map((tool) => tool.function.name),
    hasToolResult: request.messages.some(({ role }) => role === "tool"),
  }),
  whole({ text = "", calls, usage = USAGE }) {
    const tool_calls = calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
    return {
      model: RESPONSE_MODEL,
      message: { role: "assistant", content: text, ...(!text && { tool_calls }) },
      done: true,
      done_reason: "stop",
      prompt_eval_count: usage.input,
      eval_count: usage.output,
    };
  },
  *events(reply) {
    const { message, ...last } = this.whole(reply);
    const said = reply.text ? pieces(reply.text).map((content) => ({ ...message, content })) : [message];
    for (const piece of said) yield { model: last.model, message: piece, done: false };
    yield { ...last, message: { role: "assistant", content: "" } };
  },
};

import { MARK, newId, pieces, RESPONSE_MODEL, ANTHROPIC_USAGE as USAGE } from "./script.js";

const ERROR = { type: "error", error: { type: "overloaded_error", message: MARK } };

export const messages = {
  usage: USAGE,
  counts: ["cacheRead", "cacheWrite", "reasoning"],
  errorEvent: ERROR,
  errorBody: ERROR,
  read: (request) => ({
    tools: (request.tools ?? []).map(({ name }) => name),
    hasToolResult: request.messages.flatMap(({ content }) => content).some(({ type }) => type === "tool_result"),
  }),
  whole({ text, calls, searched, usage: counts = USAGE }) {
    const content = calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }));
    if (searched) {
      const id = newId("srvtoolu");
      const hit = { type: "web_search_result", url: "https://example.com", title: MARK, encrypted_content: "" };
      content.push(
        { type: "server_tool_use", id, name: "web_search", input: { query: MARK } },
        { type: "web_search_tool_result", tool_use_id: id, content: [hit] },
      );
    }
    if (text) content.push({ type: "text", text });
    return {
      id: newId("msg"),
      type: "message",
      role: "assistant",
      model: RESPONSE_MODEL,
      content,
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      stop_sequence: null,
      usage: {
        input_tokens: counts.input - counts.cacheRead - counts.cacheWrite,
        cache_read_input_tokens: counts.cacheRead,
        cache_creation_input_tokens: counts.cacheWrite,
        output_tokens: counts.output,
        output_tokens_details: { thinking_tokens: counts.reasoning },
      },
    };
  },
  *events(reply) {
    const { content, stop_reason, usage, ...head } = this.whole(reply);
    const message = { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    yield { type: "message_start", message };
    for (const [index, block] of content.entries()) {
      const empty = block.text ? { text: "" } : block.input && { input: {} };
      yield { type: "content_block_start", index, content_block: { ...block, ...empty } };
      for (const delta of deltas(block)) yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
    const delta = { stop_reason, stop_sequence: null };
    yield {
      type: "message_delta",
      delta,
      usage: { output_tokens: usage.output_tokens, output_tokens_details: usage.output_tokens_details },
    };
    yield { type: "message_stop" };
  },
};

function deltas({ text, input }) {
  if (text) return pieces(text).map((text) => ({ type: "text_delta", text }));
  return input ? pieces(JSON.stringify(input)).map((partial_json) => ({ type: "input_json_delta", partial_json })) : [];
}

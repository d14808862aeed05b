import { EMBEDDINGS_USAGE, MARK, newId, pieces, RESPONSE_MODEL, OPENAI_USAGE as USAGE } from "./script.js";

const error = { type: "server_error", code: "server_error", message: MARK };

export const chatCompletions = {
  usage: USAGE,
  counts: ["cacheRead", "reasoning"],
  errorEvent: { error },
  errorBody: { error },
  read: (request) => ({
    tools: (request.tools ?? []).map((tool) => tool.function.name),
    hasToolResult: request.messages.some(({ role }) => role === "tool"),
  }),
  whole({ text = null, calls, usage: counts = USAGE }) {
    const tool_calls = calls.map(({ id, name, args }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls }) };
    return {
      id: newId("chatcmpl"),
      object: "chat.completion",
      created: 1,
      model: RESPONSE_MODEL,
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: counts.input,
        completion_tokens: counts.output,
        total_tokens: counts.input + counts.output,
        prompt_tokens_details: { cached_tokens: counts.cacheRead },
        completion_tokens_details: { reasoning_tokens: counts.reasoning },
      },
    };
  },
  *events(reply) {
    const { choices, usage, ...rest } = this.whole(reply);
    const [{ message, finish_reason }] = choices;
    const head = { ...rest, object: "chat.completion.chunk" };
    const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    yield chunk({ role: "assistant", content: "" });
    for (const content of message.content ? pieces(message.content) : []) yield chunk({ content });
    for (const [index, call] of (message.tool_calls ?? []).entries()) {
      yield chunk({
        role: "assistant",
        tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }],
      });
      for (const piece of pieces(call.function.arguments)) {
        yield chunk({ tool_calls: [{ index, function: { name: "", arguments: piece } }] });
      }
    }
    yield chunk({}, finish_reason);
    yield { ...head, choices: [], usage };
  },
  trailer: "data: [DONE]\n\n",
};

const failedResponse = {
  id: "resp_0",
  object: "response",
  created_at: 1,
  model: RESPONSE_MODEL,
  status: "failed",
  output: [],
  error,
};

export const responses = {
  usage: USAGE,
  counts: chatCompletions.counts,
  errorEvent: { type: "response.failed", sequence_number: 6, response: failedResponse },
  errorBody: failedResponse,
  read: (request) => ({
    tools: (request.tools ?? []).flatMap((tool) => tool.name ?? []),
    hasToolResult: Array.isArray(request.input) && request.input.some(({ type }) => type === "function_call_output"),
  }),
  whole({ text, calls, searched, usage: counts = USAGE }) {
    const item = (prefix, fields) => ({ id: newId(prefix), status: "completed", ...fields });
    const output = calls.map(({ id, name, args }) =>
      item("fc", { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) }),
    );
    if (searched) output.push(item("ws", { type: "web_search_call", action: { type: "search", query: MARK } }));
    if (text) {
      const content = [{ type: "output_text", text, annotations: [] }];
      output.push(item("msg", { type: "message", role: "assistant", content }));
    }
    const usage = {
      input_tokens: counts.input,
      output_tokens: counts.output,
      total_tokens: counts.input + counts.output,
      input_tokens_details: { cached_tokens: counts.cacheRead },
      output_tokens_details: { reasoning_tokens: counts.reasoning },
    };
    return item("resp", { object: "response", created_at: 1, model: RESPONSE_MODEL, output, usage });
  },
  *events(reply) {
    let sequence_number = 0;
    for (const [type, fields] of responseEvents(this.whole(reply))) {
      yield { type: `response.${type}`, sequence_number: sequence_number++, ...fields };
    }
  },
};

function* responseEvents(response) {
  yield ["created", { response: { ...response, status: "in_progress", output: [], usage: null } }];
  for (const [output_index, item] of response.output.entries()) {
    const place = { item_id: item.id, output_index };
    const empty = { message: { content: [] }, function_call: { arguments: "" } }[item.type];
    yield ["output_item.added", { output_index, item: { ...item, status: "in_progress", ...empty } }];
    for (const part of item.content ?? []) {
      yield ["content_part.added", { ...place, content_index: 0, part: { ...part, text: "" } }];
      for (const delta of pieces(part.text)) yield ["output_text.delta", { ...place, content_index: 0, delta }];
      yield ["content_part.done", { ...place, content_index: 0, part }];
    }
    if (item.arguments) yield ["function_call_arguments.delta", { ...place, delta: item.arguments }];
    yield ["output_item.done", { output_index, item }];
  }
  yield ["completed", { response }];
}

export const embeddings = {
  usage: EMBEDDINGS_USAGE,
  read: () => ({ tools: [] }),
  whole(_, request) {
    const vector = new Float32Array([0.5, 0.25, 1]);
    const embedding =
      request.encoding_format === "base64" ? Buffer.from(vector.buffer).toString("base64") : [...vector];
    return {
      object: "list",
      model: RESPONSE_MODEL,
      data: [request.input].flat().map((_, index) => ({ object: "embedding", index, embedding })),
      usage: { prompt_tokens: EMBEDDINGS_USAGE.input, total_tokens: EMBEDDINGS_USAGE.input },
    };
  },
};

import { TelemetryMiddleware } from "spanwright/middleware";
import { complete } from "../mock-model.js";

const MAX_STEPS = 8;
const middleware = new TelemetryMiddleware({ agentName: "support", providerName: "openai" });

class OrderNotFound extends Error {}

const TOOLS = {
  find_order({ order }) {
    if (order !== "A-1") throw new OrderNotFound(`There is no order ${order}.`);
    return "Delivered, 25 dollars.";
  },
  refund: ({ order }) => `Refunded ${order}.`,
  delete_account: () => "Deleted.",
};

function runTool({ id, function: { name, arguments: input } }) {
  const reply = (content) => ({ role: "tool", tool_call_id: id, content });
  try {
    return reply(
      middleware.onToolExecution({ name, callId: id, arguments: input }, () => TOOLS[name](JSON.parse(input))),
    );
  } catch (error) {
    // The tool's span has failed. The turn goes on, since the model may recover.
    return reply(error.message);
  }
}

async function* converse(modelUrl, messages, signal) {
  for (let step = 0; step < MAX_STEPS; step++) {
    const request = { model: "gpt-4o-mini", messages, stream: true, stream_options: { include_usage: true } };
    const calls = [];
    for await (const { choices } of await middleware.onLlmCall(request, () => complete(modelUrl, request, signal))) {
      const { content, tool_calls = [] } = choices[0]?.delta ?? {};
      if (content) yield content;
      calls.push(...tool_calls);
    }
    if (calls.length === 0) return;
    messages.push({ role: "assistant", tool_calls: calls }, ...calls.map(runTool));
  }
}

/** The answer as a stream of text. The turn lasts until the stream is read to its end, fails or is left. */
export function answer({ modelUrl, instructions, conversationId, prompt, signal }) {
  const messages = [
    { role: "system", content: instructions },
    { role: "user", content: prompt },
  ];
  return middleware.onTurn({ conversationId }, () => converse(modelUrl, messages, signal));
}

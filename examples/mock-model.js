import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const wordsIn = (value) => JSON.stringify(value).split(/\W+/).length;

/** Stands in for a provider's Chat Completions endpoint, on loopback. `answer` maps a request's messages to a reply. */
export async function startMockModel(answer) {
  const server = createServer(async (request, response) => {
    const { model, messages } = await json(request);
    const message = { role: "assistant", ...answer(messages) };
    const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: wordsIn(messages), completion_tokens: wordsIn(message) };
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ id: `chatcmpl-${crypto.randomUUID()}`, object: "chat.completion", model, choices, usage }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}

/** A Chat Completions call, as any client library would make it. */
export async function complete(url, request) {
  const response = await fetch(`${url}/chat/completions`, { method: "POST", body: JSON.stringify(request) });
  if (!response.ok) throw new Error(`The model answered with status ${response.status}.`);
  return response.json();
}

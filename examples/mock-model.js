import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

const wordsIn = (value) => JSON.stringify(value).split(/\W+/).length;

/** Stands in for a provider's Chat Completions endpoint, on loopback. `answer` maps a request's messages to a reply. */
export async function startMockModel(answer) {
  const server = createServer(async (request, response) => {
    const { model, messages, stream } = await json(request);
    const message = { role: "assistant", ...answer(messages) };
    const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: wordsIn(messages), completion_tokens: wordsIn(message) };
    const completion = { id: `chatcmpl-${crypto.randomUUID()}`, object: "chat.completion", model, choices, usage };
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    if (!stream) return response.end(JSON.stringify(completion));
    for (const chunk of chunksOf(completion)) {
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
      await setTimeout(10);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}

/** A word at a time, then the tool calls with the finish reason, then the usage. */
function* chunksOf({ id, model, choices: [{ message, finish_reason }], usage }) {
  const chunk = { id, object: "chat.completion.chunk", model };
  for (const content of message.content?.match(/\S+\s*/g) ?? [])
    yield { ...chunk, choices: [{ index: 0, delta: { content } }] };
  const tool_calls = message.tool_calls?.map((call, index) => ({ index, ...call }));
  yield { ...chunk, choices: [{ index: 0, delta: { tool_calls }, finish_reason }] };
  yield { ...chunk, choices: [], usage };
}

/** A Chat Completions call, as any client library would make it. With `stream`, it gives the chunks. */
export async function complete(url, request, signal) {
  const response = await fetch(`${url}/chat/completions`, { method: "POST", body: JSON.stringify(request), signal });
  if (!response.ok) throw new Error(`The model answered with status ${response.status}.`);
  return request.stream ? eventsOf(response) : response.json();
}

async function* eventsOf(response) {
  for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
    if (line) yield JSON.parse(line.slice("data: ".length));
  }
}

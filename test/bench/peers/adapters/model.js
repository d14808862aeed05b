import { chatCompletions } from "../../../support/mock-model/openai.js";
import { serverSentEvent } from "../../../support/mock-model/server.js";

const SENTENCE = "The parcel left the depot on Tuesday and should be with you by the end of the week. ";

export const history = (length) =>
  Array.from({ length }, (_, index) => ({ role: index % 2 ? "assistant" : "user", content: SENTENCE.repeat(4) }));

/** A `fetch` that answers as OpenAI does: with a tool call if `withTool`, and then with text in `chunks` pieces. */
export function fetchFromMemory({ stream, chunks = 20, withTool = false }) {
  const bodyOf = (reply) =>
    stream
      ? [...chatCompletions.events(reply)].map(serverSentEvent).join("") + chatCompletions.trailer
      : JSON.stringify(chatCompletions.whole(reply));
  const answer = bodyOf({ text: SENTENCE.repeat(chunks).slice(0, chunks * 4), calls: [] });
  const toolCall = bodyOf({ calls: [{ id: "call_1", name: "track", args: { parcel: "A-1" } }] });
  const headers = { "content-type": stream ? "text/event-stream" : "application/json" };
  return async (_, { body }) => new Response(withTool && !body.includes("call_1") ? toolCall : answer, { headers });
}

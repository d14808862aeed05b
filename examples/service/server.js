import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { withAttributes } from "spanwright/runtime";
import { answer } from "./agent.js";

/** Answers `POST { conversationId, prompt }` with a stream of text. The header `x-tenant` says who asks. */
export function createService(settings) {
  return createServer(async (request, response) => {
    // A client that hangs up stops the model too. The open spans end, marked as cancelled.
    const hungUp = new AbortController();
    response.on("close", () => hungUp.abort());
    try {
      const { conversationId, prompt } = await json(request);
      const text = withAttributes({ "app.tenant.id": request.headers["x-tenant"] }, () =>
        answer({ ...settings, conversationId, prompt, signal: hungUp.signal }),
      );
      await pipeline(text, response);
    } catch {
      response.destroy();
    }
  });
}

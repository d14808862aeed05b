import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { messages } from "./anthropic.js";
import { converse, invoke } from "./bedrock.js";
import { embedContents, generateContent, interactions } from "./gemini.js";
import { ollamaChat } from "./ollama.js";
import { chatCompletions, embeddings, responses } from "./openai.js";
import { decide, MARK, usageIn } from "./script.js";

const APIS = [
  [/\/chat\/completions$/, chatCompletions],
  [/\/responses(\/compact)?$/, responses],
  [/\/embeddings$/, embeddings],
  [/\/messages$/, messages],
  [/[gG]enerateContent$/, generateContent],
  [/\/interactions$/, interactions],
  [/[eE]mbedContents?$/, embedContents],
  [/\/converse(-stream)?$/, converse],
  [/\/invoke(-with-response-stream)?$/, invoke],
  [/\/api\/chat$/, ollamaChat],
];

/** Enough for three pieces of text to have reached the reader, in every format. */
const EVENTS_BEFORE_A_BREAK = 6;

/** Ways not to answer at all, by scenario. */
export const FAULTS = new Map([
  ["http-error", (response) => refuse(response, 400)],
  ["rate-limit", (response) => refuse(response, 429)],
  ["reset", (response) => response.socket.resetAndDestroy()],
  ["silent", () => {}],
]);

/** How long the model thinks in the scenario `late`, once its stream has opened. */
export const THINKING_MS = 200;

export function serverSentEvent(event) {
  const name = event.type ?? event.event_type;
  return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/**
 * Serves the providers' APIs on loopback. The first segment of the path picks the scenario: text, plain, cached,
 * reasoning, late, tool, parallel, handoff, hosted, retry, those of `FAULTS`, one that sends an error with status 200
 * (error-inside), and three that start to answer and then hang (slow), repeat themselves (endless) or drop the socket (cut).
 */
export async function startModelServer() {
  const unfinished = [];
  const model = {
    url: (scenario) => `http://127.0.0.1:${server.address().port}/${scenario}`,
    reset() {
      for (const response of unfinished.splice(0)) response.destroy();
      model.requests = [];
      /** The usage of the calls that were answered in full. */
      model.billed = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, model.url(""));
    const [, api] = APIS.find(([pattern]) => pattern.test(pathname)) ?? [];
    if (!api) return refuse(response, 404);
    const call = {
      scenario: pathname.split("/")[1],
      path: pathname,
      headers: request.headers,
      body: await json(request),
    };
    model.requests.push(call);
    if (FAULTS.has(call.scenario)) return FAULTS.get(call.scenario)(response);
    if (call.scenario === "retry" && model.requests.length <= 2) return refuse(response, 429);
    if (!answer(api, call, response)) return unfinished.push(response);
    for (const [key, count] of Object.entries(usageIn(call.scenario, api))) model.billed[key] += count;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.reset();
  return model;
}

function refuse(response, status) {
  response.writeHead(status, {
    "content-type": "application/json",
    "retry-after-ms": "1",
    "retry-after": "0",
    connection: "close",
  });
  const error = { type: "invalid_request_error", code: null, message: `Refused: ${MARK}` };
  response.end(JSON.stringify({ type: "error", error }));
}

/** Whether the answer was sent in full. */
function answer(api, { scenario, path, body }, response) {
  const reply = { ...decide(scenario, api.read(body)), usage: usageIn(scenario, api) };
  const streamed = body.stream || /(:streamGenerateContent|-stream)$/.test(path);
  const { frame = serverSentEvent, streamType = "text/event-stream", trailer = "", openingEvents = 1 } = api;
  response.writeHead(200, { "content-type": streamed ? streamType : "application/json", connection: "close" });
  const parts = streamed ? [...api.events(reply)].map(frame) : [JSON.stringify(api.whole(reply, body))];
  const joined = (some) => Buffer.concat(some.map((part) => Buffer.from(part)));
  if (scenario === "late") {
    response.write(joined(parts.slice(0, openingEvents)));
    setTimeout(() => response.end(joined([...parts.slice(openingEvents), trailer])), THINKING_MS);
    return true;
  }
  if (!["slow", "endless", "cut", "error-inside"].includes(scenario)) {
    response.end(joined(streamed ? [...parts, trailer] : parts));
    return true;
  }
  if (streamed) response.write(joined(parts.slice(0, EVENTS_BEFORE_A_BREAK)));
  if (scenario === "error-inside") response.end(streamed ? frame(api.errorEvent) : JSON.stringify(api.errorBody ?? {}));
  if (scenario === "endless") {
    const repeating = setInterval(() => response.write(parts[EVENTS_BEFORE_A_BREAK - 1]), 10);
    response.on("close", () => clearInterval(repeating));
  }
  if (scenario === "cut") setTimeout(() => response.destroy(), 100);
  return false;
}

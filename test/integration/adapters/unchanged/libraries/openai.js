import OpenAI from "openai";
import { traceOpenAI } from "spanwright/adapters/openai";
import { access, messages, model, OPTIONS } from "./requests.js";

export function connect({ url, traced }) {
  const client = new OpenAI(access(url));
  return { client: traced ? traceOpenAI(client, OPTIONS) : client };
}

const chat = { model, messages };
const text = { model, input: "Hello" };
const tools = [{ type: "function", function: { name: "find", function: () => "found", parameters: {} } }];
const create = ({ client }, signal, more) => client.chat.completions.create({ ...chat, ...more }, { signal });
const streamed = (subject, signal) => create(subject, signal, { stream: true });

export const CALLS = {
  create,
  withResponse: (...given) => create(...given).withResponse(),
  asResponse: (...given) => create(...given).asResponse(),
  parse: ({ client }, signal) => client.chat.completions.parse(chat, { signal }),
  "create on a copy": ({ client }, signal) => create({ client: client.withOptions({}) }, signal),
  "create, streamed": streamed,
  "asResponse, streamed": (...given) => streamed(...given).asResponse(),
  toReadableStream: async (...given) => (await streamed(...given)).toReadableStream(),
  stream: ({ client }, signal) => client.chat.completions.stream(chat, { signal }),
  runTools: ({ client }, signal) => client.chat.completions.runTools({ ...chat, tools }, { signal }).finalContent(),
  responses: ({ client }, signal) => client.responses.create(text, { signal }),
  "responses.parse": ({ client }, signal) => client.responses.parse(text, { signal }),
  "responses.stream": ({ client }, signal) => client.responses.stream(text, { signal }),
  embeddings: ({ client }, signal) => client.embeddings.create(text, { signal }),
};

import Anthropic from "@anthropic-ai/sdk";
import { traceAnthropic } from "spanwright/adapters/anthropic";
import { access, messages, model, OPTIONS } from "./requests.js";

export function connect({ url, traced }) {
  const client = new Anthropic(access(url));
  return { client: traced ? traceAnthropic(client, OPTIONS) : client };
}

const request = { model, messages, max_tokens: 9 };
const tools = [{ name: "find", input_schema: { type: "object" }, parse: (input) => input, run: () => "found" }];
const create = ({ client }, signal, more) => client.messages.create({ ...request, ...more }, { signal });
const toolRunner = ({ client }, signal, more) =>
  client.beta.messages.toolRunner({ ...request, tools, ...more }, { signal });

export const CALLS = {
  create,
  withResponse: (...given) => create(...given).withResponse(),
  asResponse: (...given) => create(...given).asResponse(),
  parse: ({ client }, signal) => client.messages.parse(request, { signal }),
  "create, streamed": (subject, signal) => create(subject, signal, { stream: true }),
  "asResponse, streamed": (subject, signal) => create(subject, signal, { stream: true }).asResponse(),
  stream: ({ client }, signal) => client.messages.stream(request, { signal }),
  "beta create": ({ client }, signal) => client.beta.messages.create(request, { signal }),
  "beta parse": ({ client }, signal) => client.beta.messages.parse(request, { signal }),
  "beta stream": ({ client }, signal) => client.beta.messages.stream(request, { signal }),
  toolRunner,
  runUntilDone: (...given) => toolRunner(...given).runUntilDone(),
  "runUntilDone, in chunks": (subject, signal) => toolRunner(subject, signal, { stream: true }).runUntilDone(),
  "toolRunner, chunks iterated": async function* (subject, signal) {
    for await (const stream of toolRunner(subject, signal, { stream: true })) yield* stream;
  },
};

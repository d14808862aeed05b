import type { Reply } from "../reply.js";

/** OpenAI's response, or the plain form. */
interface Embedded {
  object?: string;
  model?: string;
  data?: { embedding?: unknown }[];
  dimensions?: number;
  usage?: { prompt_tokens?: number; inputTokens?: number };
}

export function readEmbeddings(reply: Reply, { object, model, data, dimensions, usage }: Embedded): void {
  const vector = data?.[0]?.embedding;
  reply.format = object === "list" ? "openai" : undefined;
  reply.model = model;
  reply.dimensions = Array.isArray(vector) ? vector.length : dimensions;
  reply.counts = { input: usage?.prompt_tokens ?? usage?.inputTokens };
}

import type { Reply } from "../reply.js";
import { sumOf } from "../values.js";
import { parseBody } from "./bedrock.js";

type Vector = unknown[] & { values?: never };

/** The responses of OpenAI, Mistral, Gemini, Ollama and Bedrock's models, and the plain form. */
interface Embedded {
  object?: string;
  model?: string;
  dimensions?: number;
  data?: { embedding?: unknown }[];
  embedding?: unknown;
  embeddings?: (Vector | { values?: unknown; statistics?: { tokenCount?: number } })[];
  usage?: { prompt_tokens?: number; promptTokens?: number; inputTokens?: number };
  usageMetadata?: { promptTokenCount?: number };
  prompt_eval_count?: number;
  inputTextTokenCount?: number;
  $metadata?: object;
  body?: unknown;
}

export function readEmbeddings(reply: Reply, given: Embedded): void {
  const response: Embedded = given.$metadata ? (parseBody(given.body) ?? {}) : given;
  const { data, usage, usageMetadata, prompt_eval_count, inputTextTokenCount } = response;
  const embeddings = Array.isArray(response.embeddings) ? response.embeddings : [];
  const [first] = embeddings;
  const vector = data?.[0]?.embedding ?? response.embedding ?? (Array.isArray(first) ? first : first?.values);
  const stated = usage?.prompt_tokens ?? usage?.promptTokens ?? usage?.inputTokens ?? usageMetadata?.promptTokenCount;
  // Vertex AI counts each input by itself.
  const each = embeddings.map((one) => (Array.isArray(one) ? undefined : one.statistics?.tokenCount));
  reply.format = formatOf(given);
  reply.model = response.model;
  reply.dimensions = Array.isArray(vector) ? vector.length : response.dimensions;
  reply.counts = { input: stated ?? prompt_eval_count ?? inputTextTokenCount ?? sumOf(...each) ?? reply.counts?.input };
}

function formatOf({ $metadata, object, usage, embeddings, prompt_eval_count }: Embedded): string | undefined {
  if ($metadata) return "aws.bedrock";
  if (object === "list") return usage?.promptTokens === undefined ? "openai" : "mistral";
  if (prompt_eval_count !== undefined) return "ollama";
  return Array.isArray(Object(embeddings?.[0]).values) ? "gcp.gemini" : undefined;
}

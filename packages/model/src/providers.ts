// How model providers depart from the conventions. The shims and the Collector's configuration both work from this.

/** From each conventional value and the words that mean it, to a look-up by word. */
function byWord(meanings: Record<string, string[]>): Map<string, string> {
  return new Map(Object.entries(meanings).flatMap(([value, words]) => [value, ...words].map((word) => [word, value])));
}

export const FINISH_REASON_NAMES: ReadonlyMap<string, string> = byWord({
  stop: ["end_turn", "stop_sequence", "complete", "completed"],
  length: ["max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"],
  tool_call: ["tool_calls", "tool-calls", "tool_use", "function_call"],
  content_filter: [
    "content-filter",
    "content_filtered",
    "refusal",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    "image_safety",
    "guardrail_intervened",
  ],
  error: ["failed", "malformed_function_call"],
});

export const PROVIDER_NAMES: ReadonlyMap<string, string> = byWord({
  openai: [],
  anthropic: [],
  "aws.bedrock": ["aws", "bedrock", "amazon-bedrock", "amazon_bedrock", "bedrock_converse"],
  "azure.ai.openai": ["azure", "azure-openai", "azure_openai", "az.ai.openai"],
  "azure.ai.inference": ["az.ai.inference"],
  "gcp.gemini": ["google", "gemini", "google_genai", "google-genai"],
  "gcp.vertex_ai": ["vertex", "vertexai", "vertex_ai", "google.vertex", "google-vertex", "google_vertexai"],
  "ibm.watsonx.ai": ["watsonx"],
  cohere: [],
  deepseek: [],
  groq: [],
  mistral: ["mistralai", "mistral_ai"],
  moonshot_ai: ["moonshot", "moonshotai"],
  ollama: [],
  perplexity: [],
  x_ai: ["xai"],
});

export const LEAVE_OUT_CACHE: readonly string[] = ["anthropic", "aws.bedrock"];
export const LEAVE_OUT_REASONING: readonly string[] = ["gcp.gemini", "gcp.vertex_ai"];
/** Their input always has the cache in it, so a count below the cache's is a fault and not a convention. */
export const INCLUDE_CACHE: readonly string[] = ["openai", "azure.ai.openai", ...LEAVE_OUT_REASONING];

/** The conventions' word for why a model stopped. A word that they have no equal of is kept. */
export function finishReason(word: string): string {
  return FINISH_REASON_NAMES.get(word.toLowerCase()) ?? word;
}

/** The newest conventions' name for a provider, also from a qualified id such as `openai.chat`. Others are kept. */
export function providerName(word: string): string {
  const segments = word.toLowerCase().split(".", 3);
  for (let length = segments.length; length > 0; length--) {
    const known = PROVIDER_NAMES.get(segments.slice(0, length).join("."));
    if (known) return known;
  }
  return word;
}

/** From each conventional value and the words that mean it, to a look-up by word. */
function byWord(meanings: Record<string, string[]>): Map<string, string> {
  return new Map(Object.entries(meanings).flatMap(([value, words]) => [value, ...words].map((word) => [word, value])));
}

const FINISH_REASONS = byWord({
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

const PROVIDERS = byWord({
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

/** The conventions' word for why a model stopped. A word that they have no equal of is kept. */
export function finishReason(word: string): string {
  return FINISH_REASONS.get(word.toLowerCase()) ?? word;
}

/** The newest conventions' name for a provider, also from a qualified id such as `openai.chat`. Others are kept. */
export function providerName(word: string): string {
  const segments = word.toLowerCase().split(".", 3);
  for (let length = segments.length; length > 0; length--) {
    const known = PROVIDERS.get(segments.slice(0, length).join("."));
    if (known) return known;
  }
  return word;
}

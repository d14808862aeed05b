// A request does not show its format, but the formats' spellings do not clash, so one reader takes them all.
import { countOf, integerOf, numberOf, stringOf } from "./values.js";

type Parameters = Record<string, unknown> & {
  config?: Parameters;
  generation_config?: Parameters;
  inferenceConfig?: Parameters;
  options?: Parameters;
  toolConfig?: { tools?: unknown };
  output_config?: { effort?: string; format?: { type?: string } };
  responseFormat?: { type?: string };
  response_format?: { type?: string };
  text?: { format?: { type?: string } };
  reasoning?: { effort?: string };
};

/** How the model is asked to answer, under the names of the builders' fields. */
export function requestSettings(parameters: object) {
  const request = parameters as Parameters;
  const nested = request.config ?? request.generation_config ?? request.inferenceConfig ?? request.options;
  const given = nested ? { ...request, ...nested } : request;
  const choices = countOf(given.n ?? given.candidateCount);
  const limit = given.max_completion_tokens ?? given.max_tokens ?? given.max_output_tokens;
  const tier = stringOf(given.service_tier);
  const format = stringOf(
    (given.response_format ?? given.responseFormat ?? given.text?.format ?? given.output_config?.format)?.type ??
      given.responseMimeType,
  );
  return {
    requestModel: stringOf(request.model ?? request.modelId),
    requestStream: request.stream === true || undefined,
    requestMaxTokens: countOf(limit ?? given.maxOutputTokens ?? given.maxTokens ?? given.num_predict),
    requestTemperature: numberOf(given.temperature),
    requestTopP: numberOf(given.top_p ?? given.topP),
    requestTopK: integerOf(given.top_k ?? given.topK),
    requestFrequencyPenalty: numberOf(given.frequency_penalty ?? given.frequencyPenalty),
    requestPresencePenalty: numberOf(given.presence_penalty ?? given.presencePenalty),
    requestSeed: integerOf(given.seed ?? given.randomSeed),
    requestStopSequences: stringsOf(given.stop ?? given.stop_sequences ?? given.stopSequences),
    requestChoiceCount: choices === 1 ? undefined : choices,
    requestReasoningLevel: stringOf(
      given.reasoning_effort ?? given.reasoning?.effort ?? given.output_config?.effort ?? given.thinking_level,
    ),
    requestPreviousResponseId: stringOf(given.previous_response_id ?? given.previous_interaction_id),
    outputType: format && (format.includes("json") ? "json" : "text"),
    openaiRequestServiceTier: tier === "auto" ? undefined : tier,
  };
}

/** What the model is given, still in the provider's shape. */
export function requestContent(parameters: object): { messages: unknown; system: unknown; tools: unknown } {
  const request = parameters as Parameters;
  const given = request.config ?? request;
  return {
    messages: request.messages ?? request.input ?? request.contents ?? stringsOf(request.prompt),
    system: given.system ?? given.instructions ?? given.systemInstruction ?? given.system_instruction,
    tools: given.tools ?? given.toolConfig?.tools,
  };
}

function stringsOf(value: unknown): string[] | undefined {
  const texts = value ? [value].flat().filter((item): item is string => typeof item === "string") : undefined;
  return texts?.length ? texts : undefined;
}

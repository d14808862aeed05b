import { type Ag2ChatFields, GEN_AI_OUTPUT_TYPE_VALUE_JSON, GEN_AI_OUTPUT_TYPE_VALUE_TEXT } from "#conventions";
import { toToolDefinitions } from "#providers";
import { inputMessages, type Messages, systemInstructions } from "../content.js";
import type { Target } from "../endpoint.js";
import type { Settings } from "../options.js";
import { countOf, integerOf, numberOf, textOf } from "../values.js";

/** A request to a model. The provider's own parameters, such as `temperature` and `max_tokens`, may stand beside these. */
export interface LlmCallInput extends Target {
  /** The middleware's `modelName` by default, and then the response's. */
  model?: string | undefined;
  messages?: Messages;
  /** Instructions that are sent apart from the messages. */
  system?: unknown;
  tools?: unknown;
  /** `chat` by default. */
  operation?: "chat" | "generate_content" | "text_completion" | undefined;
  /** The request as the provider takes it, if its parameters do not stand here. */
  request?: object | undefined;
}

type Parameters = Record<string, unknown> & {
  config?: Parameters;
  response_format?: { type?: string };
  text?: { format?: { type?: string } };
  reasoning?: { effort?: string };
};

const parametersOf = (input: LlmCallInput) => (input.request ?? input) as Parameters;

export function requestModel(input: LlmCallInput): string | undefined {
  return textOf(input.model ?? parametersOf(input).model);
}

/** Reads the spellings of OpenAI, Anthropic, Gemini and the AI SDK. */
export function requestFields(input: LlmCallInput): Omit<Ag2ChatFields, "providerName"> {
  const request = parametersOf(input);
  const given = request.config ?? request;
  const choices = countOf(given.n ?? given.candidateCount);
  const limit = given.max_completion_tokens ?? given.max_tokens ?? given.max_output_tokens;
  const tier = textOf(given.service_tier);
  return {
    requestStream: request.stream === true || undefined,
    requestMaxTokens: countOf(limit ?? given.maxOutputTokens ?? given.maxTokens),
    requestTemperature: numberOf(given.temperature),
    requestTopP: numberOf(given.top_p ?? given.topP),
    requestTopK: integerOf(given.top_k ?? given.topK),
    requestFrequencyPenalty: numberOf(given.frequency_penalty ?? given.frequencyPenalty),
    requestPresencePenalty: numberOf(given.presence_penalty ?? given.presencePenalty),
    requestSeed: integerOf(given.seed),
    requestStopSequences: textsOf(given.stop ?? given.stop_sequences ?? given.stopSequences),
    requestChoiceCount: choices === 1 ? undefined : choices,
    requestReasoningLevel: textOf(given.reasoning_effort ?? given.reasoning?.effort),
    requestPreviousResponseId: textOf(given.previous_response_id),
    outputType: outputType((given.response_format ?? given.text?.format)?.type ?? given.responseMimeType),
    openaiRequestServiceTier: tier === "auto" ? undefined : tier,
  };
}

function textsOf(value: unknown): string[] | undefined {
  const texts = value ? [value].flat().filter((item): item is string => typeof item === "string") : undefined;
  return texts?.length ? texts : undefined;
}

function outputType(format: unknown): string | undefined {
  if (typeof format !== "string") return undefined;
  return format.includes("json") ? GEN_AI_OUTPUT_TYPE_VALUE_JSON : GEN_AI_OUTPUT_TYPE_VALUE_TEXT;
}

export function requestContent(settings: Settings, input: LlmCallInput): Partial<Ag2ChatFields> {
  const request = parametersOf(input);
  const given = request.config ?? request;
  const tools = input.tools ?? given.tools;
  const messages = input.messages ?? request.messages ?? request.input ?? request.contents;
  return {
    inputMessages: inputMessages(settings, messages ?? textsOf(request.prompt)),
    systemInstructions: systemInstructions(
      input.system ?? given.system ?? given.instructions ?? given.systemInstruction,
    ),
    toolDefinitions: Array.isArray(tools) && tools.length > 0 ? toToolDefinitions(tools) : undefined,
  };
}

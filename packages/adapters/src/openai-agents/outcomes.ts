import { ERROR_TYPE_VALUE_OTHER, GEN_AI_PROVIDER_NAME_VALUE_OPENAI } from "#conventions";
import type { LlmCall, Operation, PlainReply } from "#middleware";
import { type Part, toMessages } from "#providers";
import type { AgentsSpan, SpanData, SpanUsage } from "./sdk.js";

const ERROR_NAME = /^(\w*(?:Error|TripwireTriggered))(?::|$)/;
const ABORT = /^AbortError\b|^(Error: )?(Request|This operation) was aborted/;

export const textOf = (error: AgentsSpan["error"]): string => String(error?.data?.error ?? error?.message);

/** The SDK keeps only an error's text, from which its class and an abort are told. */
export function endWithError(operation: Operation, error: NonNullable<AgentsSpan["error"]>, type?: string): void {
  const text = textOf(error);
  if (ABORT.test(text)) {
    operation.cancel();
    return;
  }
  operation.markFailed(text, ERROR_NAME.exec(text)?.[1] ?? type ?? ERROR_TYPE_VALUE_OTHER);
  operation.end();
}

export function reportRequest(call: LlmCall, { model, model_config: config, input, _input }: SpanData): void {
  const messages = input ?? _input;
  call.reportRequest({
    model,
    assumedProvider: config?.provider ?? GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
    baseUrl: config?.base_url,
    messages: typeof messages === "string" ? [messages] : (messages as unknown[] | undefined),
    request: config ?? {},
  });
}

interface Completion {
  id?: string;
  choices?: unknown[];
  usage?: { total_tokens?: number };
}

/** `undefined` if the span holds no answer: the call was given up, or the run keeps sensitive data out of its spans. */
export function replyOf({ _response, output, usage }: SpanData): unknown {
  if (_response) return _response;
  const completion = Array.isArray(output) ? (output[0] as Completion | undefined) : undefined;
  if (!completion?.choices) return usage && { ...plainUsage(usage), messages: output };
  // For a stream the SDK makes a completion up, with a fixed id and zeros where the server sent none.
  const id = completion.id === "FAKE_ID" ? undefined : completion.id;
  return { ...completion, id, usage: completion.usage?.total_tokens === 0 ? undefined : completion.usage };
}

/** The calls that an answer asks the SDK to carry out. */
export function toolCallsOf({ _response, output }: SpanData): Part[] {
  const items = Object(_response).output ?? [output].flat().flatMap((one) => Object(one).choices?.[0]?.message ?? one);
  return toMessages(items).flatMap(({ parts }) => parts.filter(({ type }) => type === "tool_call"));
}

export function plainUsage(usage: SpanUsage): PlainReply {
  return {
    usage: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens,
    },
  };
}

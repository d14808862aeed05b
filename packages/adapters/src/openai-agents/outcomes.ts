import { ERROR_TYPE_VALUE_OTHER, GEN_AI_PROVIDER_NAME_VALUE_OPENAI } from "#conventions";
import type { LlmCall, Operation, PlainReply } from "#middleware";
import type { AgentsSpan, SpanData, SpanUsage } from "./sdk.js";

const ERROR_NAME = /^(\w*Error)(?::|$)/;
const ABORT = /^AbortError\b|^(Error: )?(Request|This operation) was aborted/;

/** The SDK keeps only an error's text, from which its class and an abort are told. */
export function endWithError(operation: Operation, error: NonNullable<AgentsSpan["error"]>, type?: string): void {
  const text = String(error.data?.error ?? error.message);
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
  // For a stream the SDK makes a completion up, with a fixed id. It asks for usage, so zeros mean that it never reached the end.
  if (completion.usage?.total_tokens === 0) return undefined;
  return completion.id === "FAKE_ID" ? { ...completion, id: undefined } : completion;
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

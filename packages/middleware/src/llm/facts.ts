import {
  type Ag2ChatFields,
  ag2Chat,
  ag2GenerateContent,
  ag2TextCompletion,
  GEN_AI_OPERATION_NAME_VALUE_CHAT,
  GEN_AI_OPERATION_NAME_VALUE_GENERATE_CONTENT,
  GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
  type GenAiClientInferenceDurationFields,
} from "#conventions";
import { finishReason } from "#providers";
import { Endpoint, knownAs } from "../endpoint.js";
import { type Settings, UNKNOWN } from "../options.js";
import type { Reply } from "../replies/reply.js";
import { usageFields } from "../usage.js";
import { textOf } from "../values.js";
import { type LlmCallInput, requestFields, requestModel } from "./request.js";

const BUILDERS = new Map<unknown, Pick<typeof ag2Chat, "start">>([
  [GEN_AI_OPERATION_NAME_VALUE_GENERATE_CONTENT, ag2GenerateContent],
  [GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION, ag2TextCompletion],
]);

/** What all the operations that report one model call know of it together, and the fields that follow from that. */
export class CallFacts {
  readonly builder: Pick<typeof ag2Chat, "start">;
  readonly endpoint = new Endpoint();
  /** In seconds. */
  firstChunk: number | undefined;
  readonly #operationName: string;
  #model: string | undefined;

  constructor(operation: string | undefined) {
    const builder = BUILDERS.get(operation);
    this.builder = builder ?? ag2Chat;
    this.#operationName = (builder && operation) ?? GEN_AI_OPERATION_NAME_VALUE_CHAT;
  }

  learnRequest(settings: Settings, input: LlmCallInput): Ag2ChatFields {
    const { endpoint } = this;
    endpoint.learn(settings, input);
    this.#model = requestModel(input) ?? this.#model ?? settings.model;
    const fields = requestFields(input) as Ag2ChatFields;
    fields.providerName = endpoint.provider ?? UNKNOWN;
    fields.requestModel = this.#model;
    fields.serverAddress = endpoint.serverAddress;
    fields.serverPort = endpoint.serverPort;
    return fields;
  }

  providerOf(reply: Reply): string | undefined {
    return this.endpoint.provider ?? knownAs(reply.provider) ?? reply.format;
  }

  /** Only what the request has not already put on the span. */
  replyFields(reply: Reply): Partial<Ag2ChatFields> {
    const reasons = reply.finishReasons.filter(textOf).map(finishReason);
    const provider = this.providerOf(reply);
    const fields: Partial<Ag2ChatFields> = usageFields(reply.usage);
    fields.responseId = textOf(reply.id);
    fields.responseModel = textOf(reply.model);
    fields.responseFinishReasons = reasons.length > 0 ? reasons : undefined;
    if (!this.endpoint.provider) fields.providerName = provider;
    if (!this.#model) fields.requestModel = fields.responseModel;
    if (this.firstChunk !== undefined) {
      fields.requestStream = true;
      fields.responseTimeToFirstChunk = this.firstChunk;
    }
    if (provider === GEN_AI_PROVIDER_NAME_VALUE_OPENAI) {
      fields.openaiApiType = reply.apiType;
      fields.openaiResponseServiceTier = textOf(reply.serviceTier);
      fields.openaiResponseSystemFingerprint = textOf(reply.systemFingerprint);
    }
    return fields;
  }

  metricFields(reply: Reply, errorType: string | undefined): GenAiClientInferenceDurationFields {
    const responseModel = textOf(reply.model);
    return {
      operationName: this.#operationName,
      providerName: this.providerOf(reply) ?? UNKNOWN,
      requestModel: this.#model ?? responseModel,
      responseModel,
      serverAddress: this.endpoint.serverAddress,
      serverPort: this.endpoint.serverPort,
      errorType,
    };
  }
}

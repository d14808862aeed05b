import {
  type EmbeddingsFields,
  embeddings,
  GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
  genAiClientEmbeddingsDuration,
  genAiClientEmbeddingsOperationInputTokens,
} from "#conventions";
import { Endpoint, type Target } from "../endpoint.js";
import { fieldsOf } from "../members.js";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import { type Place, placeBeside } from "../place.js";
import { countOf, textOf } from "../values.js";

export interface EmbeddingsInput extends Target {
  model?: string | undefined;
  dimensions?: number | undefined;
  encodingFormat?: string | undefined;
}

/** OpenAI's response, or the plain form. */
interface Embedded {
  object?: string;
  model?: string;
  data?: { embedding?: unknown }[];
  dimensions?: number;
  usage?: { prompt_tokens?: number; inputTokens?: number };
}

export class Embeddings extends Operation<EmbeddingsFields> {
  readonly #endpoint: Endpoint;
  readonly #model: string | undefined;
  #result: Embedded | undefined;
  #claimed = false;

  constructor(settings: Settings, place: Place, input: EmbeddingsInput) {
    const outer = place.around instanceof Embeddings && place.around.open ? place.around : undefined;
    const host = outer && !outer.#claimed ? outer : undefined;
    const where = outer && !host ? placeBeside(outer, place.startTime) : place;
    const endpoint = host ? host.#endpoint : new Endpoint();
    endpoint.learn(settings, input);
    const fields = {
      providerName: endpoint.provider ?? UNKNOWN,
      requestModel: textOf(input.model),
      serverAddress: endpoint.serverAddress,
      serverPort: endpoint.serverPort,
      embeddingsDimensionCount: countOf(input.dimensions),
      requestEncodingFormats: input.encodingFormat ? [input.encodingFormat] : undefined,
    };
    const { parent, startTime } = where;
    super(settings, where, host ?? embeddings.start(settings.telemetry, fields, { parent, startTime }));
    this.#endpoint = endpoint;
    this.#model = fields.requestModel;
    if (!host) return;
    host.#claimed = true;
    host.trouble = undefined;
    host.span.set(fields);
  }

  protected override absorb(guest: this): void {
    super.absorb(guest);
    this.#claimed = !guest.trouble;
    this.#result = guest.#result;
  }

  protected read(result: unknown): void {
    if (!this.#claimed && typeof result === "object" && result !== null) this.#result = fieldsOf(result);
  }

  protected record(seconds: number): void {
    const { object, model, data, dimensions, usage } = this.#result ?? {};
    const { provider, serverAddress, serverPort } = this.#endpoint;
    const { telemetry } = this.settings;
    const vector = data?.[0]?.embedding;
    const tokens = countOf(usage?.prompt_tokens ?? usage?.inputTokens);
    const fields = {
      operationName: GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
      providerName: provider ?? (object === "list" ? GEN_AI_PROVIDER_NAME_VALUE_OPENAI : UNKNOWN),
      requestModel: this.#model,
      responseModel: textOf(model),
      serverAddress,
      serverPort,
      errorType: this.span.errorType,
      usageInputTokens: tokens,
      embeddingsDimensionCount: Array.isArray(vector) ? vector.length : countOf(dimensions),
    };
    this.span.set(fields);
    genAiClientEmbeddingsDuration.record(telemetry, seconds, fields, this.context);
    if (tokens !== undefined) genAiClientEmbeddingsOperationInputTokens.record(telemetry, tokens, fields, this.context);
  }
}

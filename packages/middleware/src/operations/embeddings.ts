import {
  type EmbeddingsFields,
  embeddings,
  GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
  genAiClientEmbeddingsDuration,
  genAiClientEmbeddingsOperationInputTokens,
} from "#conventions";
import { countOf, readEmbeddings, stringOf } from "#providers";
import { ownFields } from "#runtime/watch";
import type { Settings } from "../options.js";
import { ifOpen, type Placement, placeBeside } from "../place.js";
import { unknownUsage } from "./llm-metrics.js";
import { type CallDestination, Endpoint, ProviderCall } from "./provider-call.js";

export interface EmbeddingsInput extends CallDestination {
  model?: string | undefined;
  dimensions?: number | undefined;
  encodingFormat?: string | undefined;
}

export class Embeddings extends ProviderCall<EmbeddingsFields> {
  readonly kind = "embeddings";
  private readonly endpoint: Endpoint;

  constructor(settings: Settings, place: Placement, input: EmbeddingsInput) {
    const outer = ifOpen("embeddings", place.around);
    const host = outer?.answeredInside ? undefined : outer;
    const where = outer && !host ? placeBeside(outer, place.startTime) : place;
    const endpoint = (host?.endpoint ?? new Endpoint()).learn(settings, input, stringOf(input.model));
    const fields = {
      ...endpoint.fields(),
      embeddingsDimensionCount: countOf(input.dimensions),
      requestEncodingFormats: input.encodingFormat ? [input.encodingFormat] : undefined,
    };
    super(settings, where, host ?? embeddings.start(settings.telemetry, fields, where));
    this.endpoint = endpoint;
    if (!host) return;
    host.answeredInside = true;
    host.span.set(fields);
  }

  protected read(result: unknown): void {
    if (typeof result === "object" && result) this.readReply(readEmbeddings, ownFields(result));
  }

  protected record(seconds: number): void {
    const { telemetry } = this.settings;
    const tokens = countOf(this.reply.counts?.input);
    const fields = {
      ...this.endpoint.fields(this.reply),
      operationName: GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
      errorType: this.span.errorType,
      usageInputTokens: tokens,
      embeddingsDimensionCount: countOf(this.reply.dimensions),
    };
    this.span.set(fields);
    genAiClientEmbeddingsDuration.record(telemetry, seconds, fields, this.context);
    const measured = tokens ?? unknownUsage(telemetry);
    if (measured !== undefined)
      genAiClientEmbeddingsOperationInputTokens.record(telemetry, measured, fields, this.context);
  }
}

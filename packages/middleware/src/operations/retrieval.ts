import {
  GEN_AI_OPERATION_NAME_VALUE_RETRIEVAL,
  genAiRetrievalDuration,
  type RetrievalFields,
  retrieval,
} from "#conventions";
import { countOf, numberOf } from "#providers";
import { Operation } from "../operation.js";
import type { Settings } from "../options.js";
import { ifOpen, type Placement } from "../place.js";

export interface RetrievalInput {
  query?: string | undefined;
  topK?: number | undefined;
}

export class Retrieval extends Operation<RetrievalFields> {
  readonly kind = "retrieval";

  constructor(settings: Settings, place: Placement, { query, topK }: RetrievalInput) {
    const outer = ifOpen("retrieval", place.around);
    const fields = { retrievalQueryText: query, retrievalTopK: countOf(topK) };
    // One retriever may call another, but then through the same middleware.
    const host = outer?.settings === settings ? undefined : outer;
    super(settings, place, host ?? retrieval.start(settings.telemetry, fields, place));
    host?.span.set(fields);
  }

  /** Only ids and scores are kept, as the conventions have it. */
  protected read(documents: unknown): void {
    if (!this.span.capturing || !Array.isArray(documents)) return;
    const summarise = ({ id, score }: { id?: unknown; score?: unknown }) => ({
      id: id?.toString(),
      score: numberOf(score),
    });
    this.span.set({ retrievalDocuments: documents.map(summarise) });
  }

  protected record(seconds: number): void {
    const fields = { operationName: GEN_AI_OPERATION_NAME_VALUE_RETRIEVAL, errorType: this.span.errorType };
    genAiRetrievalDuration.record(this.settings.telemetry, seconds, fields, this.context);
  }
}

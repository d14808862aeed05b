import type { Conventions, Direction } from "#model";
import type { AttributeDraft } from "../draft.js";
import type { SpanDraft } from "../span-draft.js";

/** One step of a plan, ready to run on a span. */
export type SpanEdit = (draft: SpanDraft) => void;

/** One that works on any attributes: a span's, an event's, a link's or a resource's. */
export type AttributeEdit = (draft: AttributeDraft) => void;

export interface StepSettings {
  /** Leaves messages and other content as they are, which is much faster when only the numbers are wanted. */
  skipContent?: boolean;
  /** Writes structured values where the target wants them, and not JSON text. */
  structured?: boolean;
  /** Writes `bigint` and `WholeDouble` where they are due. A file can hold those, but an SDK's span cannot. */
  exact?: boolean;
}

export interface StepContext extends StepSettings {
  conventions: Conventions;
  direction: Direction;
}

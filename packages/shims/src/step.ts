import type { Change, Conventions } from "#model";
import type { AttributeDraft } from "./draft.js";
import type { Draft } from "./span-draft.js";
import type { SpanTypes } from "./span-types.js";

export type ChangeOf<Op extends Change["op"]> = Extract<Change, { op: Op }>;

/** One change, compiled for one direction. */
export type Step = (draft: Draft) => void;

/** The part of a step that works on any attributes: a span's, an event's, a link's or a resource's. */
export type AttributeStep = (draft: AttributeDraft) => void;

export interface StepSettings {
  /** Leaves messages and other content as they are, which is much faster when only the numbers are wanted. */
  skipContent?: boolean;
  /** Writes structured values where the target wants them, and not JSON text. */
  structured?: boolean;
  /** Writes `bigint` and `WholeDouble` where they are due. A file can hold those, but an SDK's span cannot. */
  exact?: boolean;
  /** `false` leaves a missing `error.type` missing, for those who judge what the library wrote. */
  deriveErrors?: boolean;
}

export interface StepContext extends StepSettings {
  conventions: Conventions;
  direction: "up" | "down";
  /** The types as they stand on reaching the step, and on leaving it. */
  before(): SpanTypes;
  after(): SpanTypes;
}

/** A change's old and new side, in the order in which the step meets them. */
export function oriented<T>({ direction }: StepContext, old: T, current: T): [from: T, to: T] {
  return direction === "up" ? [old, current] : [current, old];
}

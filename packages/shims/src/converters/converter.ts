import type { SpanMatcher, ValueType } from "#model";
import type { SpanDraft } from "../span-draft.js";
import type { StepContext } from "../steps/step.js";

export interface ConverterContext extends StepContext {
  /** As the registry gives them. */
  options: Record<string, unknown>;
  /** The types of spans and of keys, in the version that the converter leads to. */
  types(): SpanMatcher;
  typeOf(key: string): ValueType;
}

type Conversion = (draft: SpanDraft, context: ConverterContext) => void;

/** A reshaping that a plan's steps cannot say. Each finds its own spans, and is harmless to run twice. */
export interface NamedConverter {
  /** What it does going up, for reports. */
  summary: string;
  /** It reads or writes only content. */
  content?: boolean;
  /** It does nothing to a span that has none of these keys, and so is not run on one. */
  needs?: string[];
  up: Conversion;
  /** Without it, the newer form stays. */
  down?: Conversion;
}

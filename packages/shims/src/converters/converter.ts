import type { Draft } from "../span-draft.js";
import type { StepContext } from "../step.js";

type Conversion = (draft: Draft, context: StepContext) => void;

/** A reshaping that the list of changes cannot spell out. Each finds its own spans, and is harmless to run twice. */
export interface NamedConverter {
  /** What it does going up, for reports. */
  summary: string;
  /** It reads or writes only content. */
  content?: boolean;
  up: Conversion;
  /** Without it, the newer form stays. */
  down?: Conversion;
}

import { plural } from "#common";
import { type Counts, describeCounts } from "./counts.js";
import type { Inbox } from "./inbox.js";

export interface Recording {
  output: string;
  /** The command's exit status, or 128 plus the number of the signal that ended it. */
  status: number;
  saved: Counts;
  /** If there are any, the recording is not the whole run. */
  refused: { reason: string; requests: number }[];
  /** A command was to give spans, and gave none. */
  lacksSpans: boolean;
  /** Why spans may be missing. */
  hints: string[];
}

export function recordingOf({ saved, refused }: Inbox, output: string): Recording {
  const reasons = Array.from(refused, ([reason, requests]) => ({ reason, requests }));
  return { output, status: 0, saved, refused: reasons, lacksSpans: false, hints: [] };
}

export function formatRecording({ output, saved, refused, lacksSpans, hints }: Recording): string {
  const hasAny = Object.values(saved).some(Boolean);
  return [
    ...refused.map(({ reason, requests }) => `Refused ${plural(requests, "request")}: ${reason}.`),
    hasAny && `Recorded ${describeCounts(saved)} in ${output}.`,
    lacksSpans ? "No spans arrived. This may be why:" : !hasAny && "Nothing arrived.",
    ...hints.map((hint) => `  - ${hint}`),
    hasAny && refused.length > 0 && "That is only part of the run, so the recording has failed.",
  ]
    .filter(Boolean)
    .join("\n");
}

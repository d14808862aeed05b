import { plural, printError } from "#common";
import type { Progress } from "#records";

/** In milliseconds. A terminal's line is redrawn, whereas a log keeps every line. */
const QUIET_START = 1000;
const TERMINAL_INTERVAL = 200;
const LOG_INTERVAL = 10_000;
const CLEAR_LINE = "\r\x1b[K";

/** Shows on standard error how far a long read has got. A short one shows nothing. */
export async function withProgress<Result>(
  work: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const { isTTY } = process.stderr;
  let due = Date.now() + (isTTY ? QUIET_START : LOG_INTERVAL);
  let shown = false;
  try {
    return await work(({ bytes, totalBytes, spans }) => {
      if (Date.now() < due) return;
      due = Date.now() + (isTTY ? TERMINAL_INTERVAL : LOG_INTERVAL);
      shown = true;
      const line = `Read ${plural(spans, "span")}${totalBytes ? ` (${Math.floor((bytes / totalBytes) * 100)}%)` : ""}`;
      show(isTTY ? CLEAR_LINE + line : `${line}\n`);
    });
  } finally {
    if (shown && isTTY) show(CLEAR_LINE);
  }
}

/** Progress is no part of the result, so the work goes on if it cannot be shown. */
function show(text: string): void {
  printError(text).catch(() => {});
}

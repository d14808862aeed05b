// Log records and data points have no ids, and a rewrite may rename them. So a command knows those that it wrote on an
// earlier run by their times, and running it again gives the same file.
import type { DataPoint, LogRecord } from "../signals.js";

/** The same before and after any rewrite. */
export function momentOf(record: LogRecord | DataPoint): string {
  if (!("measurement" in record)) return `${record.at} ${record.observed_at} ${record.span_id}`;
  return `${record.measurement.startTimeUnixNano} ${record.measurement.timeUnixNano}`;
}

/** The moments that a pass met in the command's own output, and in the other inputs. */
export class Moments {
  readonly #ofOutput = new Set<string>();
  readonly #ofOthers = new Set<string>();

  add(moments: Iterable<string>, isOutput = false): void {
    for (const moment of moments) (isOutput ? this.#ofOutput : this.#ofOthers).add(moment);
  }

  /** Those at which the output's records give way to the originals. */
  shared(): Set<string> {
    return new Set([...this.#ofOutput].filter((moment) => this.#ofOthers.has(moment)));
  }
}

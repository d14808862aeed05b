// Log records and data points have no ids. So each is keyed as a span is, with its times for a trace and all else for a span id.
import type { InputSource } from "../input/source.js";
import type { DataPoint, LogRecord } from "../signals.js";
import type { Column } from "./column.js";
import { KeyTable } from "./key-table.js";
import { KEY_WORDS, pushKey } from "./keys.js";

const bigIntAsText = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);

export function pushSignalKey(keys: Column<Int32Array>, record: LogRecord | DataPoint): void {
  const whole = JSON.stringify(record, bigIntAsText);
  pushKey(keys, momentOf(record) ?? whole, whole);
}

/** The same before and after any rewrite. */
function momentOf(record: LogRecord | DataPoint): string | undefined {
  if (!("measurement" in record)) {
    return record.at || record.observed_at ? `${record.at} ${record.observed_at} ${record.span_id}` : undefined;
  }
  const { startTimeUnixNano: start, timeUnixNano: end } = record.measurement;
  return end ? `${start} ${end}` : undefined;
}

/**
 * Marks the records that another file holds too, equal in every field. Repeats within one file stay.
 * An earlier run may have converted those in the command's own output, so they give way to any original of their moment.
 */
export function findSignalCopies(keys: Int32Array, sourceOf: (row: number) => InputSource): Uint8Array | undefined {
  const copies = new Uint8Array(keys.length / KEY_WORDS);
  const table = new KeyTable(keys);
  const firstAlike = (by: "trace" | "span") => {
    const firsts = Int32Array.from(copies.keys());
    table.fill(by, (row, first) => (firsts[row] = first));
    return firsts;
  };

  const moments = firstAlike("trace");
  const hasOriginal = new Uint8Array(copies.length);
  for (const [row, moment] of moments.entries()) {
    const { isOutput, isRotatedOutput } = sourceOf(row);
    if (!isOutput && !isRotatedOutput) hasOriginal[moment] = 1;
  }

  // By the first of equal rows: the last one so far, how many of them its file has, and the most that any file has.
  const [last, inFile, most] = [rowsOf(copies), rowsOf(copies), rowsOf(copies)];
  for (const [row, first] of firstAlike("span").entries()) {
    const source = sourceOf(row);
    if (source.isOutput && hasOriginal[moments[row] as number]) {
      copies[row] = 1;
      continue;
    }
    const count = source === sourceOf(last[first] as number) ? (inFile[first] as number) + 1 : 1;
    [last[first], inFile[first]] = [row, count];
    if (count > (most[first] as number)) most[first] = count;
    else copies[row] = 1;
  }
  return copies.includes(1) ? copies : undefined;
}

const rowsOf = ({ length }: Uint8Array) => new Int32Array(length);

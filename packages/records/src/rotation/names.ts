// What the older parts of a mirror are called. The writer and the readers both go by this.

export const CURRENT_NAME = "spans.jsonl";

/** The number is the writer's own, as in `spans.000001.jsonl`, or a log rotator's, as in `spans.jsonl.1`. */
const ROTATED = /^(?<stem>.+?)(?:\.(?<number>\d{6,})\.jsonl|\.jsonl[.-]\d[\d-]*)(?:\.(?:gz|xz|zst|bz2|lz4|br|zip))?$/;

export interface RotatedName {
  /** The name of the file that it is an older part of. */
  current: string;
  /** The oldest has the lowest. A log rotator's files have none. */
  number: number | undefined;
}

export function rotatedName(number: number): string {
  return `spans.${String(number).padStart(6, "0")}.jsonl`;
}

export function parseRotatedName(name: string): RotatedName | undefined {
  const { stem, number } = ROTATED.exec(name)?.groups ?? {};
  const current = `${stem}.jsonl`;
  // A mirror may have been renamed, but `run.202701.jsonl` and `run.jsonl.1` are more likely runs of their own.
  if (current !== CURRENT_NAME && !number?.startsWith("0")) return undefined;
  return { current, number: number === undefined ? undefined : Number(number) };
}

export function isOfMirror(name: string): boolean {
  return name === CURRENT_NAME || parseRotatedName(name) !== undefined;
}

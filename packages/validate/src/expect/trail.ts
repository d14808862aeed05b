import { isModelCall, type TraceSpan } from "#traces";
import { profileOf } from "../relations/facts.js";

const STEPS_SHOWN = 60;
const LONGEST_LOOP = 4;
const LONGEST_STEP = 120;

interface Step {
  start: number;
  position: number;
  text: string;
}

/** The first steps that were taken, to show with a failure. It uses only names that stripping keeps. */
export class Trail {
  #steps: Step[] = [];
  #count = 0;
  #text: string | undefined;

  add(span: TraceSpan): void {
    const { start, position, role, subject, requestModel, responseModel, failed } = span;
    this.#count++;
    const sort = role === "other" ? profileOf(span).lineage[0] : role.replace("_", " ");
    const words = [sort, isModelCall(span) ? (requestModel ?? responseModel) : subject, failed && "(failed)"];
    this.#steps.push({ start, position, text: words.filter(Boolean).join(" ").slice(0, LONGEST_STEP) });
    if (this.#steps.length >= STEPS_SHOWN * 2) this.#steps = this.#first();
  }

  /** Ends the trail, which from then on takes no more memory than its text. */
  finish(): string {
    if (this.#text !== undefined) return this.#text;
    const shown = this.#first().map(({ text }) => text);
    const more = this.#count > shown.length ? [`${this.#count - shown.length} more`] : [];
    this.#steps = [];
    this.#text = [...foldLoops(shown), ...more].join(" → ") || "none";
    return this.#text;
  }

  /** Within one tick of the clock, a trace's own order puts a parent before its children. */
  #first(): Step[] {
    return this.#steps.sort((a, b) => a.start - b.start || a.position - b.position).slice(0, STEPS_SHOWN);
  }
}

/** Writes steps that come again and again as `a ×3`, or `(a → b) ×3`. */
function foldLoops(steps: string[]): string[] {
  const folded: string[] = [];
  for (let at = 0; at < steps.length; ) {
    let loop = { length: 1, times: 1 };
    for (let length = 1; length <= LONGEST_LOOP; length++) {
      let end = at + length;
      while (end < steps.length && steps[end] === steps[end - length]) end++;
      const times = Math.floor((end - at) / length);
      if (times > 1 && length * times > loop.length * loop.times) loop = { length, times };
    }
    const body = steps.slice(at, at + loop.length).join(" → ");
    folded.push(loop.times === 1 ? body : `${loop.length > 1 ? `(${body})` : body} ×${loop.times}`);
    at += loop.length * loop.times;
  }
  return folded;
}

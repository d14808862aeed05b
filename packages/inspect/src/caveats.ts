import { addTo, plural } from "#common";
import { type Doubt, hasTokens, isModelCall, type TraceSpan } from "#traces";
import type { Scanned } from "./table/table.js";

/** Something that the input cannot tell, and that the figures therefore leave out. */
export interface Caveat {
  code: Doubt | "no-model-spans" | "counted-elsewhere" | "usage-without-span" | "repeated-id" | "unread-input";
  count: number;
  message: string;
}

const FILES_SHOWN = 20;
const LINES_SHOWN = 3;

const DOUBTS: Record<Doubt, (count: number) => string> = {
  "call-without-usage": (count) => `${plural(count, "model call")} recorded no usage, so more may have been spent.`,
  "partial-usage": (count) =>
    `${plural(count, "model call")} recorded only part of the usage, so more may have been spent.`,
  "total-disagrees": (count) =>
    `${plural(count, "model call")} stated a total that is not the input plus the output. The lower is counted, so more may have been spent.`,
  "unmatched-roll-up": (count) =>
    `${plural(count, "roll-up")} matched no traced calls. Such tokens are counted as reported, on the roll-up.`,
  "likely-running-total": (count) =>
    `${plural(count, "agent turn")} reported more than the calls below, in a library that keeps running totals. Only the calls are counted, so if any were lost, more was spent.`,
  "turn-without-calls": (count) =>
    `${plural(count, "agent turn")} recorded neither model calls nor usage, so more may have been spent.`,
};

/** Gathers the caveats of the steps that a report covers. */
export class Caveats {
  readonly #doubts = new Map<Doubt, number>();
  #sawModel = false;
  #sawSpend = false;
  #repeats = 0;

  add(span: TraceSpan): void {
    const { doubt, reported, counted } = span;
    if (doubt) addTo(this.#doubts, doubt);
    this.#sawModel ||= isModelCall(span) || reported !== undefined;
    if (counted && hasTokens(counted)) this.#sawSpend = true;
    else if (reported && hasTokens(reported)) this.#repeats++;
  }

  /** `nameOf` gives what to call a file. */
  list({ unread, table: { index, logged } }: Scanned, nameOf = (path: string) => path): Caveat[] {
    const caveats: Caveat[] = [...this.#doubts]
      .sort()
      .map(([code, count]) => ({ code, count, message: DOUBTS[code](count) }));
    if (!this.#sawModel) {
      const message = "No model spans are among these, so the tokens are unknown. A hub's mirror alone holds none.";
      caveats.unshift({ code: "no-model-spans", count: 1, message });
    }
    if (!this.#sawSpend && this.#repeats > 0) {
      const message = `The usage on ${plural(this.#repeats, "span")} is counted on other spans, which the filters leave out.`;
      caveats.push({ code: "counted-elsewhere", count: this.#repeats, message });
    }
    if (logged.withoutSpan > 0) {
      const message = `The usage in ${plural(logged.withoutSpan, "log event")} is not counted, because no span of the input goes with it.`;
      caveats.push({ code: "usage-without-span", count: logged.withoutSpan, message });
    }
    if (index.repeats.length > 0) {
      const message = `${plural(index.repeats.length, "span")} repeated an earlier span's id. Tokens count once where the start times agree too.`;
      caveats.push({ code: "repeated-id", count: index.repeats.length, message });
    }
    if (unread.length > 0) {
      const shown = unread.filter(({ line }, at) => at < (line === undefined ? FILES_SHOWN : LINES_SHOWN));
      const names = shown.map(({ file, line }) => (line === undefined ? nameOf(file) : `${nameOf(file)}:${line}`));
      const places = `${names.join(", ")}${unread.length > shown.length ? ", …" : ""}`;
      const message = `${plural(unread.length, "line or file", "lines or files")} gave no span (${places}). \`validate\` says why.`;
      caveats.push({ code: "unread-input", count: unread.length, message });
    }
    return caveats;
  }
}

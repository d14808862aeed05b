import { Pieces } from "./pieces.js";

/** What became of a change on one span. */
export type ChangeEffect = "changed" | "conflict" | "unconverted";

/** Hears of each outcome. Descriptions name keys and words such as a provider's, and never quote content. */
export type Observer = (outcome: ChangeEffect, description: string) => void;

/** A key on a span, event, link or resource. */
interface HeldKey {
  holder: { content(key: string): unknown };
  key: string;
}

interface Removal {
  key: string;
  content: unknown;
  putBack(): void;
}

/**
 * Keeps conversion from losing anything. It is told of each value that a step removes or overwrites, and of each key
 * that the step writes. After the step, it puts back every value of which some piece is under none of those keys.
 */
export class Ledger {
  /** The keys that steps have written, for whoever runs them to take. */
  readonly written: string[] = [];
  #removals: Removal[] = [];
  #targets: HeldKey[] = [];
  readonly #observe: Observer;

  constructor(observe: Observer) {
    this.#observe = observe;
  }

  removing(removal: Removal): void {
    this.#removals.push(removal);
  }

  writing(holder: HeldKey["holder"], key: string): void {
    this.#targets.push({ holder, key });
  }

  settle(): void {
    if (this.#removals.length > 0) this.#restoreLost(this.#removals);
    else if (this.#targets.length === 0) return;
    this.#removals = [];
    this.#targets = [];
  }

  #restoreLost(removals: Removal[]): void {
    const written = new Map<unknown, string>();
    for (const { holder, key } of this.#targets) written.set(holder.content(key), key);
    const reshaped = removals.filter(({ content }) => !written.has(content));
    if (reshaped.length === 0) return;

    const pieces = new Pieces();
    for (const [content, key] of written) pieces.add(content, fieldOf(key));
    const lost = new Set(reshaped.filter(({ content, key }) => pieces.missing(content, fieldOf(key)) !== undefined));
    if (lost.size === 0) {
      for (const [from, to] of pieces.respelt) this.#observe("changed", `finish reason: ${from} → ${to}`);
      return;
    }
    // The first value that a key had is restored last, so that it stays.
    for (const removal of [...lost].reverse()) this.#restore(removal);
    // That may have taken away a new value, on which other removals relied.
    this.#restoreLost(removals.filter((removal) => !lost.has(removal)));
  }

  #restore({ key, putBack }: Removal): void {
    putBack();
    this.#observe("unconverted", `${keyFamily(key)} does not fit the target whole, and stays as it was`);
  }
}

/** One name for all the keys of an indexed list, such as `llm.input_messages.*`. */
export function keyFamily(key: string): string {
  return key.replace(/\.\d+\..*/, ".*");
}

function fieldOf(key: string): string {
  return key.slice(key.lastIndexOf(".") + 1);
}

import { append } from "#common";
import type { AttributeValue } from "#records/core";
import type { SpanDraft } from "../span-draft.js";
import { isFree } from "./messages.js";

/** One item of a list that was flattened into keys such as `llm.input_messages.0.message.role`. */
export class IndexedItem {
  readonly #draft: SpanDraft;
  readonly #prefix: string;
  readonly #keys: string[];

  constructor(draft: SpanDraft, prefix = "", keys: string[] = Object.keys(draft.attributes)) {
    this.#draft = draft;
    this.#prefix = prefix;
    this.#keys = keys;
  }

  get(field: string): AttributeValue | undefined {
    return this.#draft.get(this.#prefix + field);
  }

  /** Removes the key from the span, so whatever is not taken stays there. */
  take(field: string): AttributeValue | undefined {
    return this.#draft.take(this.#prefix + field);
  }

  /** The items of the list `field`, in the order of their indexes. */
  items(field: string): IndexedItem[] {
    const start = `${this.#prefix}${field}.`;
    const keysByIndex = new Map<string, string[]>();
    for (const key of this.#keys) {
      const index = key.startsWith(start) ? /^\d+(?=\.)/.exec(key.slice(start.length))?.[0] : undefined;
      if (index !== undefined) append(keysByIndex, index, key);
    }
    return [...keysByIndex]
      .sort(([a], [b]) => Number(a) - Number(b))
      .map(([index, keys]) => new IndexedItem(this.#draft, `${start}${index}.`, keys));
  }

  /** Turns the list `field` into the JSON value of `key`. */
  gather(field: string, key: string, read: (items: IndexedItem[]) => unknown[]): void {
    const items = this.items(field);
    if (items.length === 0 || !isFree(this.#draft, `${field}.*`, key)) return;
    const values = read(items);
    if (values.length > 0) this.#draft.setJson(key, values);
  }
}

import { type Attributes, type AttributeValue, setAttribute, WholeDouble } from "#records/core";
import { isStructure, parseJson } from "./json.js";
import { Ledger, type Observer } from "./ledger.js";

/**
 * Attributes that are copied when first changed, so that the original is never touched. A step may overwrite or take
 * any value, but `settle` then puts back those that it did not carry over whole.
 */
export class AttributeDraft {
  /** Counts the changes made. */
  revision = 0;
  readonly observe: Observer;
  /** With `ownWrites`, it has every key. Walking the copy is slow once a key has been deleted from it. */
  readonly original: Readonly<Attributes>;
  /** The keys that were written here, perhaps more than once. */
  readonly ownWrites: string[] = [];
  #attributes: Attributes;
  readonly #ledger: Ledger;
  /** By key, what its JSON text holds. */
  #parsed: Map<string, object | undefined> | undefined;

  constructor(attributes: Attributes, observe: Observer, ledger = new Ledger(observe)) {
    this.#attributes = attributes;
    this.original = attributes;
    this.observe = observe;
    this.#ledger = ledger;
  }

  /** The keys that were written, on a span also those of its events and links. */
  get written(): string[] {
    return this.#ledger.written;
  }

  get attributes(): Readonly<Attributes> {
    return this.#attributes;
  }

  get(key: string): AttributeValue | undefined {
    return Object.hasOwn(this.#attributes, key) ? this.#attributes[key] : undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** Whether some key has this value. */
  holds(value: AttributeValue): boolean {
    const { original } = this;
    for (const key in original) if (original[key] === value && this.get(key) === value) return true;
    return this.ownWrites.some((key) => this.get(key) === value);
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === "string" ? value : undefined;
  }

  /** A list or object, whether the span holds it as such or as JSON text. */
  json(key: string): object | undefined {
    const value = this.get(key);
    if (typeof value !== "string") return isStructure(value) ? value : undefined;
    this.#parsed ??= new Map();
    if (!this.#parsed.has(key)) this.#parsed.set(key, parseJson(value));
    return this.#parsed.get(key);
  }

  /** The value, parsed if `json` has read it. */
  content(key: string): unknown {
    return this.#parsed?.get(key) ?? this.get(key);
  }

  set(key: string, value: AttributeValue): void {
    const old = this.get(key);
    this.#ledger.writing(this, key);
    if (old === value) return;
    if (old !== undefined) this.#removing(key, old);
    this.overwrite(key, value);
  }

  /** Sets a key only if it has no value, and there is one to give. A value that it has may stand in for one that is taken. */
  fill(key: string, value: AttributeValue | undefined): void {
    if (value !== undefined && value !== null) this.set(key, this.has(key) ? (this.get(key) as AttributeValue) : value);
  }

  take(key: string): AttributeValue | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    this.#removing(key, value);
    delete this.#writable(key)[key];
    return value;
  }

  /** Moves a value whole, and gives `true`, if the other key has no value or the very same. */
  move(from: string, to: string): boolean {
    const value = this.get(from);
    const existing = this.get(to);
    if (value === undefined || (existing !== undefined && existing !== value)) return false;
    delete this.#writable(from)[from];
    this.overwrite(to, value);
    return true;
  }

  /** Changes a word of a vocabulary, or each in a list, to another that means the same. The report names both. */
  respell(key: string, spell: (word: AttributeValue) => AttributeValue): void {
    const value = this.get(key);
    if (value === undefined) return;
    let isChanged = false;
    const respell = (word: AttributeValue) => {
      const spelt = spell(word);
      if (Object.is(spelt, word)) return word;
      this.observe("changed", `${key}: ${word} → ${spelt}`);
      isChanged = true;
      return spelt;
    };
    const spelt = Array.isArray(value) ? value.map(respell) : respell(value);
    if (isChanged) this.overwrite(key, spelt);
  }

  /** Corrects a count. One that is not a number is a fault for `validate` to report, and stays. */
  add(key: string, amount: number): void {
    const sum = this.count(key) + amount;
    if (!Number.isNaN(sum)) this.overwrite(key, sum);
  }

  /** 0 if there is no value, and `NaN` if it is not a number. */
  count(key: string): number {
    const value = this.get(key) ?? 0;
    if (value instanceof WholeDouble) return value.value;
    return typeof value === "number" ? value : Number.NaN;
  }

  /** Ends a step. */
  settle(): void {
    this.#ledger.settle();
  }

  result(keepOld: boolean): Attributes {
    const isChanged = this.#attributes !== this.original;
    return keepOld && isChanged ? { ...this.original, ...this.#attributes } : this.#attributes;
  }

  /** The one write that the ledger does not check, so steps have no access to it. */
  protected overwrite(key: string, value: AttributeValue): void {
    setAttribute(this.#writable(key), key, value);
    this.written.push(key);
    this.ownWrites.push(key);
  }

  #removing(key: string, value: AttributeValue): void {
    this.#ledger.removing({ key, content: this.content(key), putBack: () => this.overwrite(key, value) });
  }

  #writable(key: string): Attributes {
    if (this.#attributes === this.original) this.#attributes = { ...this.original };
    this.#parsed?.delete(key);
    this.revision++;
    return this.#attributes;
  }
}

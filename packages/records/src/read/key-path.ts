/** Past this many, the tree is started again: the keys come from users' spans. */
const MAX_PATHS = 20_000;
const MAX_BRANCHES = 24;
const MAX_LENGTH = 128;

/**
 * A sequence of attribute keys, as a node in a tree of those that were seen. In OTLP a key is a string value, which the
 * engine would hash and intern each time it became a property. Spans repeat a few sequences, so comparing it with the
 * keys that came next before is much quicker.
 */
export class KeyPath {
  static #root = new KeyPath("", 0);
  static #count = 0;

  /** The last key, already interned. */
  readonly key: string;
  readonly #length: number;
  readonly #branches: KeyPath[] = [];

  private constructor(key: string, length: number) {
    this.key = key;
    this.#length = length;
  }

  static empty(): KeyPath {
    if (KeyPath.#count > MAX_PATHS) [KeyPath.#root, KeyPath.#count] = [new KeyPath("", 0), 0];
    return KeyPath.#root;
  }

  /** This sequence with one more key, if that was seen. */
  followedBy(key: string): KeyPath | undefined {
    for (const branch of this.#branches) if (branch.key === key) return branch;
    return undefined;
  }

  /** Remembers a key as following this sequence, if there is room. It must not be in the sequence already. */
  branch(key: string): KeyPath | undefined {
    if (this.#length === MAX_LENGTH || this.#branches.length === MAX_BRANCHES) return undefined;
    const [interned = key] = Object.keys({ [key]: true });
    const path = new KeyPath(interned, this.#length + 1);
    this.#branches.push(path);
    KeyPath.#count++;
    return path;
  }
}

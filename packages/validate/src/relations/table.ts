import { Column } from "#records";
import type { Report } from "../report.js";
import { ANCHOR, CALL, type ChunkFacts } from "./facts.js";
import type { Profile } from "./profile.js";

/** The facts of all chunks, by row. See `ChunkFacts` for each column. */
export class FactTable {
  readonly profiles: Profile[] = [];
  readonly profile = new Column<Uint16Array>(Uint16Array);
  readonly resource = new Column<Uint16Array>(Uint16Array);
  readonly conversation = new SparseColumn();
  readonly inputTokens = new SparseColumn();
  readonly outputTokens = new SparseColumn();
  readonly calls = new Column<Int32Array>(Int32Array);
  readonly anchors = new Column<Int32Array>(Int32Array);
  /** These are only ever read in order, so they stay in their chunks. */
  readonly links: (Pick<ChunkFacts, "links" | "targets"> & { firstRow: number })[] = [];
  /** By profile. */
  readonly #spanCounts: number[] = [];
  readonly #numbers = new Map<string, number>();

  add(facts: ChunkFacts): void {
    const firstRow = this.profile.length;
    const numbers = facts.profiles.map((text) => this.#numberOf(text));
    for (let row = 0; row < facts.profile.length; row++) {
      const number = numbers[facts.profile[row] as number] as number;
      facts.profile[row] = number;
      (this.#spanCounts[number] as number)++;
    }
    this.profile.append(facts.profile);
    this.resource.append(facts.resource);
    this.conversation.write(facts.conversation, firstRow);
    this.inputTokens.write(facts.inputTokens, firstRow);
    this.outputTokens.write(facts.outputTokens, firstRow);
    this.calls.append(withRowsFrom(firstRow, facts.calls, CALL.words));
    this.anchors.append(withRowsFrom(firstRow, facts.anchors, ANCHOR.words));
    if (facts.links.length > 0) this.links.push({ firstRow, links: facts.links, targets: facts.targets });
  }

  profileOf(row: number): Profile {
    return this.profiles[this.profile.values[row] as number] as Profile;
  }

  counts(): Pick<Report, "versions" | "spanTypes" | "otherSpans"> {
    const versions = new Map<string, number>();
    const spanTypes = new Map<string, number>();
    let otherSpans = 0;
    for (const [number, { version = "", lineage }] of this.profiles.entries()) {
      const count = this.#spanCounts[number] as number;
      const [type] = lineage;
      if (type === undefined) {
        otherSpans += count;
        continue;
      }
      versions.set(version, (versions.get(version) ?? 0) + count);
      spanTypes.set(type, (spanTypes.get(type) ?? 0) + count);
    }
    return { versions: byName(versions), spanTypes: byName(spanTypes), otherSpans };
  }

  #numberOf(text: string): number {
    if (!this.#numbers.has(text)) {
      this.#numbers.set(text, this.profiles.length);
      this.profiles.push(JSON.parse(text));
      this.#spanCounts.push(0);
    }
    return this.#numbers.get(text) as number;
  }
}

/** Takes no memory until some span has a value, as with tokens in a hub's mirror. */
class SparseColumn {
  readonly #column = new Column<Int32Array>(Int32Array);

  /** May be shorter than the table. */
  get values(): Int32Array {
    return this.#column.values.subarray(0, this.#column.length);
  }

  write(part: Int32Array, firstRow: number): void {
    if (part.every((value) => value === 0)) return;
    if (this.#column.length < firstRow) this.#column.append(new Int32Array(firstRow - this.#column.length));
    this.#column.append(part);
  }
}

function byName(counts: Map<string, number>): Record<string, number> {
  return Object.fromEntries([...counts].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function withRowsFrom(firstRow: number, entries: Int32Array, words: number): Int32Array {
  for (let offset = 0; offset < entries.length; offset += words) (entries[offset] as number) += firstRow;
  return entries;
}

/** The offset of the first entry for a row, in a table whose entries are in the order of their rows. */
export function findEntry({ values, length }: Column<Int32Array>, words: number, row: number): number | undefined {
  let low = 0;
  let high = length / words;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle * words] as number) < row) low = middle + 1;
    else high = middle;
  }
  return low * words < length && values[low * words] === row ? low * words : undefined;
}

import { entryOf, memoize } from "#common";
import { STAMP } from "#model";
import type { SpanRecord } from "#records/core";
import { withoutIndexes } from "#shims/core";
import type { Edition } from "./edition.js";
import { type Cause, quote } from "./findings.js";
import type { Spelling } from "./span/attributes.js";
import type { CheckSetup, Sighting } from "./span/checker.js";
import type { Classified } from "./span/classifier.js";

/** Keys that hold ids would otherwise grow a baseline without end. */
const MAX_KEYS_PER_TYPE = 10_000;

/** What a chunk held, for the rules about the run as a whole. */
export interface ChunkCensus {
  /** The first span in each service with each name of an attribute, or each stated version of a registry. */
  spellings: (Spelling & Sighting & { service: string })[];
  /** By span type, as written. */
  keys: Map<string, Set<string>>;
  /** Some span fell under the conventions. */
  sawConventions: boolean;
}

/** A version that was only guessed, or was given by a flag, says nothing against another. */
function statedVersions({ attributes, scope }: SpanRecord, { conventions, source }: Edition): Spelling[] {
  const stamp = attributes[STAMP];
  const stamped = typeof stamp === "string" ? stamp.split(",") : [];
  return conventions.registries.flatMap(({ name: registry, versions }) => {
    const version = source.selection.versions[registry];
    const name = `${registry}@${version}`;
    const inUrl = source.by === "schema-url" && versions.some(({ schemaUrl }) => schemaUrl === scope?.schema_url);
    return inUrl || stamped.includes(name) ? [{ family: `@${registry}`, name }] : [];
  });
}

export class Census {
  readonly #setup: CheckSetup;
  readonly #sighting: () => Sighting;
  readonly #result: ChunkCensus;
  readonly #seenIn = memoize((_service: string) => new Set<Spelling | Edition>());
  #service = "";
  #seen = this.#seenIn("");

  constructor(setup: CheckSetup, sighting: () => Sighting) {
    this.#setup = setup;
    this.#sighting = sighting;
    this.#result = { spellings: [], keys: new Map(), sawConventions: false };
  }

  addSpan(original: SpanRecord, { rules, unknownRegistries }: Classified, service: string): void {
    if (service !== this.#service) [this.#service, this.#seen] = [service, this.#seenIn(service)];
    const { edition, type } = rules;
    // A span without a type may be of one that only the missing registry has.
    if (type || unknownRegistries.length === 0) this.#result.sawConventions = true;
    if (!type) return;
    if (!this.#seen.has(edition)) {
      this.#seen.add(edition);
      for (const spelling of statedVersions(original, edition)) this.addSpelling(spelling);
    }
    if (this.#setup.listKeys) addKeys(this.#result.keys, type.id, Object.keys(original.attributes));
  }

  addSpelling(spelling: Spelling): void {
    if (this.#seen.has(spelling)) return;
    this.#seen.add(spelling);
    this.#result.spellings.push({ ...spelling, ...this.#sighting(), service: this.#service });
  }

  result(): ChunkCensus {
    return this.#result;
  }
}

/** The censuses of all chunks. */
export class CensusTotals {
  readonly keys = new Map<string, Set<string>>();
  sawConventions = false;
  /** By service, then family, then name. */
  readonly #spellings = new Map<string, Map<string, Map<string, Sighting>>>();

  add({ spellings, keys, sawConventions }: ChunkCensus, firstRow: number): void {
    this.sawConventions ||= sawConventions;
    for (const [type, seen] of keys) addKeys(this.keys, type, [...seen].map(withoutIndexes));
    for (const { service, family, name, row, spanId } of spellings) {
      const families = entryOf(this.#spellings, service, () => new Map());
      const names = entryOf(families, family, () => new Map());
      if (!names.has(name)) names.set(name, { row: firstRow + row, spanId });
    }
  }

  /** One for each service that mixes versions, with a span of each side. */
  *mixedVersions(): Generator<[Cause, Sighting[]]> {
    for (const [service, families] of this.#spellings) {
      const mixed = [...families].filter(([, names]) => names.size > 1).sort(([a], [b]) => (a < b ? -1 : 1));
      const names = mixed[0]?.[1];
      if (!names) continue;
      const who = service === "" ? "One service" : `The service ${quote(service)}`;
      const message = `${who} mixes versions: it writes ${[...names.keys()].sort().map(quote).join(" and ")}.`;
      yield [{ code: "mixed-versions", about: service, message }, [...names.values()]];
    }
  }
}

export function addKeys(byType: Map<string, Set<string>>, type: string, keys: string[]): void {
  const known = entryOf(byType, type, () => new Set());
  for (const key of keys) if (known.size < MAX_KEYS_PER_TYPE) known.add(key);
}

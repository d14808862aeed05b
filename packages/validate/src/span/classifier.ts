import { entryOf, lazy, memoize, perShape } from "#common";
import { ATTR_GEN_AI_OPERATION_NAME } from "#conventions/constants";
import {
  type Conventions,
  clueKeys,
  createSpanMatcher,
  forgivesKind,
  hasKey,
  type Model,
  parseSelection,
  type Selection,
  type SpanType,
} from "#model";
import type { SpanRecord } from "#records/core";
import { type Converter, createConverter, createDetector, type DetectedVersions, type Detector } from "#shims/core";
import { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { byPrecedent, type Decision } from "./precedents.js";
import { TypeRules } from "./type-rules.js";
import { renamedAttribute } from "./undeclared.js";

const KINDS = ["INTERNAL", "CLIENT", "SERVER"] as const;

export interface Classified {
  rules: TypeRules;
  /** The record to judge: the one given, or its conversion if only that has a type. */
  record: SpanRecord;
  /** Why it could not simply be judged as it states. */
  faults?: Fault[] | undefined;
  /** Those that its stamp names, with their versions, and that were not given. */
  unknownRegistries: readonly string[];
  staleUrl?: string | undefined;
}

/** What a span is by its own account, before any conversion. */
type Stated = Pick<Classified, "rules" | "unknownRegistries" | "staleUrl"> & { source: DetectedVersions };

/** Finds the versions that a span follows and its type there, and so the rules that it is held to. */
export class Classifier {
  readonly #conventions: Conventions;
  readonly #detect: Detector;
  /** What a span says of itself, where a flag overrules that. */
  readonly #detectOwn: (() => Detector) | undefined;
  /** Many stamps and schema URLs come to the same versions, and an edition is costly. */
  readonly #editions = new Map<string, EditionRules>();
  readonly #editionOf = memoize((source: DetectedVersions) => {
    const key = `${source.label} ${source.by}`;
    return entryOf(this.#editions, key, () => new EditionRules(new Edition(this.#conventions, source)));
  });
  readonly #unknownRegistries = memoize(({ unknown }: DetectedVersions) =>
    unknown.filter(
      (item) => item.includes("@") && !this.#conventions.registries.some(({ name }) => item.startsWith(`${name}@`)),
    ),
  );
  readonly #currentKeys = lazy(() => new Set(this.#conventions.model.attributes.map(({ id }) => id)));
  readonly #toNewest = lazy(() => createConverter(this.#conventions, { skipContent: true, repair: false }));
  readonly #toBase = memoize((base: string): Converter => {
    const to = parseSelection(this.#conventions, base);
    return createConverter(this.#conventions, { to, skipContent: true, repair: false });
  });

  /** With the keys that detection reads, those whose values tell one of these definitions' span types. */
  readonly #valueKeys = memoize((model: Model) => new Set([...this.#detectionKeys(), ...typeKeys(model)]));
  readonly #detectionKeys = lazy(() => [...clueKeys(this.#conventions), ...typeKeys(this.#conventions.model)]);
  readonly #asStated: (record: SpanRecord) => Stated | undefined;

  /** Without `remember`, each span is judged afresh, which tests compare with. */
  constructor(conventions: Conventions, semconv: Selection | undefined, { remember = true } = {}) {
    this.#asStated = remember ? byPrecedent((record) => this.#decide(record)) : (record) => this.#decide(record).answer;
    this.#conventions = conventions;
    this.#detect = createDetector(conventions, semconv);
    this.#detectOwn = semconv && lazy(() => createDetector(conventions));
  }

  /** Gives nothing for another library's span. */
  classify(record: SpanRecord): Classified | undefined {
    const stated = this.#asStated(record);
    if (!stated) return undefined;
    const { source, rules, unknownRegistries, staleUrl } = stated;
    const converted = rules.type || source.unreadable ? undefined : this.#classifyConverted(record, source);
    const faults = source.unreadable ? [unknownVersion(source.unknown)] : converted?.faults;
    return {
      rules: converted?.rules ?? rules,
      record: converted?.record ?? record,
      faults,
      unknownRegistries,
      staleUrl,
    };
  }

  #decide(record: SpanRecord): Decision<Stated | undefined> {
    const detected = this.#detect(record);
    if (!detected) return { answer: undefined, valueKeys: this.#valueKeys(this.#conventions.model), readsName: true };
    const isContradicted = this.#editionOf(detected).isContradicted(record);
    const source = (isContradicted && this.#detect(this.#withoutOldKeys(record))) || detected;
    const rules = this.#editionOf(source).rulesFor(record);
    return {
      answer: { source, rules, unknownRegistries: this.#unknownRegistries(source), staleUrl: detected.staleUrl },
      valueKeys: this.#valueKeys(rules.edition.model),
      // A name counts only where no `match` holds.
      readsName: isContradicted || !rules.matches(record),
    };
  }

  toNewest(record: SpanRecord, source: DetectedVersions): SpanRecord {
    return this.#toNewest()(record, source);
  }

  /** A span with names from two versions is held to the newer, so that it is the old names that are reported. */
  #withoutOldKeys(record: SpanRecord): SpanRecord {
    const current = Object.entries(record.attributes).filter(([key]) => this.#currentKeys().has(key));
    return { ...record, attributes: Object.fromEntries(current) };
  }

  #classifyConverted(original: SpanRecord, asked: DetectedVersions): Omit<Classified, "unknownRegistries"> | undefined {
    const source = asked.selection.dialect ? asked : this.#detectOwn?.()(original);
    const edition = source && this.#editionOf(source);
    const dialect = edition?.edition.dialect;
    if (!source || !edition || !dialect || dialect.writable) return undefined;
    const record = this.#toBase(dialect.base)(original, source);
    const rules = edition.rulesFor(record);
    if (!rules.type) return undefined;
    const deviation = source === asked ? "It was checked as its shim converts it." : undefined;
    const renamed = this.#editionOf(asked).renamedKeys(original, deviation);
    return { rules, record, faults: [{ ...unconvertedSpan(dialect.name), deviation }, ...renamed] };
  }
}

function typeKeys({ spans }: Model): string[] {
  return spans.flatMap(({ match, statedValues }) => Object.keys({ ...match?.attributes, ...statedValues }));
}

const unconvertedSpan = memoize((dialect: string): Fault => {
  const attribute = ATTR_GEN_AI_OPERATION_NAME;
  const message = `The span is in ${dialect}'s own format, without ${quote(attribute)} or the conventions' name.`;
  return { code: "unconverted-span", attribute, message };
});

function unknownVersion(items: string[]): Fault {
  const about = items.join(",");
  return { code: "unknown-version", about, message: `The stamp names ${quote(about)}, which is not a known version.` };
}

class EditionRules {
  readonly edition: Edition;
  readonly #renames: { key: string; own: string }[];
  readonly #match: ReturnType<typeof createSpanMatcher>;
  readonly #rulesOf = memoize((type: SpanType | undefined) => new TypeRules(this.edition, type));
  readonly #renamedIn = memoize((deviation: string | undefined) =>
    perShape((keys) => this.#findRenamed(keys, deviation)),
  );

  constructor(edition: Edition) {
    this.edition = edition;
    this.#match = createSpanMatcher(edition.model);
    const later = edition.guessed ? [...edition.laterAttributes.keys()] : [];
    this.#renames = later.map((key) => ({ key, own: edition.spell(key) })).filter(({ key, own }) => key !== own);
  }

  /** The versions were guessed from an old key, but the span has another key under its newer name only. */
  isContradicted({ attributes }: SpanRecord): boolean {
    for (const { key, own } of this.#renames) if (hasKey(attributes, key) && !hasKey(attributes, own)) return true;
    return false;
  }

  /** The keys that a shim renames. Where the span is excused, its library's own keys go without saying. */
  renamedKeys({ attributes }: SpanRecord, deviation: string | undefined): Fault[] {
    return this.#renamedIn(deviation)(attributes);
  }

  #findRenamed(keys: string[], deviation: string | undefined): Fault[] {
    const { edition } = this;
    const version = edition.dialect?.base ?? edition.source.label;
    const present = new Set(keys);
    return keys
      .filter((key) => (deviation === undefined || edition.isOurs(key)) && !present.has(edition.spell(key)))
      .map((key) => ({ ...renamedAttribute(key, edition.spell(key), version), deviation }));
  }

  rulesFor(record: SpanRecord): TypeRules {
    return this.#rulesOf(this.#match(record) ?? this.#matchOtherKind(record));
  }

  /** A span that is right in all but its kind still has its type, whose rules then name the kind. */
  #matchOtherKind({ name, attributes }: SpanRecord): SpanType | undefined {
    for (const kind of KINDS) {
      const type = this.#match({ name, attributes, kind });
      if (type && forgivesKind(type)) return type;
    }
    return undefined;
  }
}

import { closest, lazy, memoize } from "#common";
import {
  type Conventions,
  type Deviation,
  findDialect,
  formatStamp,
  modelAt,
  newestSelection,
  type Selection,
  type Signal,
} from "#model";
import type { DataPoint, LogRecord, SpanRecord } from "#records/core";
import { createDetector, type Detector, type Source } from "#shims/core";
import { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";
import { AttributeRules } from "../span/attributes.js";
import { type KnownName, knownNames, NOUNS, type Section, wireNameOf } from "./names.js";

/** What the records of one name are held to, in one version. */
export interface SignalRules {
  /** As findings name it, such as `metric gen_ai.client.token.usage`. */
  within: string;
  known: KnownName;
  definition: Signal;
  edition: Edition;
  attributes: AttributeRules;
  /** What is wrong with the name itself. */
  fault: Fault | undefined;
  /** For a log event: what its emitter is known to get wrong on any span, since it writes both from the same values. */
  deviations: Deviation[];
}

const MAX_EDITS_IN_HINT = 5;

/** A record as the matchers of spans see it. */
export function asSpan({ attributes, scope }: LogRecord | DataPoint): SpanRecord {
  return { name: "", kind: "UNSPECIFIED", status: "UNSET", attributes, scope } as SpanRecord;
}

/** Finds the definition that a data point or a log event is held to. A name beats a version that was only implied. */
export class SignalClassifier {
  readonly #conventions: Conventions;
  readonly #section: Section;
  readonly #detect: Detector;
  /** For a record whose attributes and scope tell nothing. */
  readonly #usual: Source;
  readonly #names = lazy(() => knownNames(this.#conventions, this.#section));
  readonly #meaningOf = memoize((name: string) => this.#names().get(name) ?? this.#judgeUnknown(name));
  readonly #rulesOf = memoize((source: Source) => memoize((known: KnownName) => this.#compile(source, known)));
  readonly #versions = new Map<string, { edition: Edition; definitions: Signal[] }>();

  constructor(conventions: Conventions, section: Section, semconv: Selection | undefined) {
    this.#conventions = conventions;
    this.#section = section;
    this.#detect = createDetector(conventions, semconv);
    this.#usual = this.#sourceOf(newestSelection(conventions), semconv?.versions, semconv ? "flag" : "keys");
  }

  /** Gives a fault for a name that should be known and is not, and nothing for another library's. */
  classify(name: string, record: LogRecord | DataPoint): SignalRules | Fault | undefined {
    const meaning = this.#meaningOf(name);
    if (meaning === null || "code" in meaning) return meaning ?? undefined;
    return this.#rulesOf(this.#detect(asSpan(record)) ?? this.#usual)(meaning) ?? undefined;
  }

  #compile(stated: Source, known: KnownName): SignalRules | null {
    const { name, registry, versions } = known;
    const version = stated.selection.versions[registry] as string;
    const order =
      this.#conventions.registries.find((other) => other.name === registry)?.versions.map((other) => other.version) ??
      [];
    const later = versions.find((other) => order.indexOf(other) >= order.indexOf(version));
    const own = later ?? (versions.at(-1) as string);
    const ofOwn = this.#versionOf(
      own === version ? stated : this.#sourceOf(stated.selection, { [registry]: own }, "keys"),
    );
    const definition = ofOwn.definitions.find((signal) => wireNameOf(this.#section, signal) === name);
    // A dialect may not have it at all.
    if (!definition) return null;

    // One that a later version added may be written in an earlier version's keys, as its spans are.
    const passesThrough =
      later !== undefined && !known.names.has(version) && stated.by !== "keys" && stated.by !== "dialect";
    const { edition } = passesThrough ? this.#versionOf(stated) : ofOwn;
    const isBinding = own !== version && (stated.by === "flag" || stated.by === "stamp");
    const rightName = isBinding ? known.names.get(version) : undefined;
    let fault: Fault | undefined;
    if (rightName !== undefined)
      fault = { code: "renamed-signal", message: `It is called ${quote(rightName)} in ${stated.label}.` };
    else if (isBinding && later === undefined)
      fault = { code: "deprecated-signal", message: `${stated.label} no longer has it.` };
    else if (definition.deprecated) fault = deprecated(definition.deprecated.renamedTo);
    const dialect =
      this.#section === "events" ? findDialect(this.#conventions, stated.selection.dialect ?? "") : undefined;
    const deviations = dialect?.deviations.filter(({ spans, when }) => !spans && !when) ?? [];
    const attributes = new AttributeRules(edition, definition);
    return { within: `${NOUNS[this.#section]} ${name}`, known, definition, edition, attributes, fault, deviations };
  }

  #versionOf(source: Source): { edition: Edition; definitions: Signal[] } {
    const key = `${source.label} ${source.by}`;
    const found = this.#versions.get(key) ?? {
      edition: new Edition(this.#conventions, source),
      definitions: modelAt(this.#conventions, source.selection)[this.#section],
    };
    this.#versions.set(key, found);
    return found;
  }

  #sourceOf(base: Selection, versions: Selection["versions"] | undefined, by: Source["by"]): Source {
    const selection = { versions: { ...base.versions, ...versions } };
    return { selection, label: formatStamp(this.#conventions, selection), by, unknown: [], unreadable: false };
  }

  #judgeUnknown(name: string): Fault | null {
    const names = [...this.#names().keys()];
    const isOurs = this.#conventions.registries.some(({ prefixes }) =>
      prefixes.some((prefix) => name.startsWith(prefix)),
    );
    const likely = isOurs ? closest(name, names, MAX_EDITS_IN_HINT) : nearMissOf(name, names);
    if (!isOurs && likely === undefined) return null;
    const noun = NOUNS[this.#section];
    // Free text may be content.
    if (!/^[\w./-]+$/.test(name)) return { code: "unknown-signal", message: `A ${noun} is named in free text.` };
    const hint = likely === undefined ? "" : ` The nearest is ${quote(likely)}.`;
    return { code: "unknown-signal", about: name, message: `The ${noun} ${quote(name)} is not declared.${hint}` };
  }
}

function deprecated(successor: string | undefined): Fault {
  return { code: "deprecated-signal", message: `It is deprecated.${successor ? ` Use ${quote(successor)}.` : ""}` };
}

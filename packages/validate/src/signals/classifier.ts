import { closest, entryOf, lazy, memoize } from "#common";
import {
  type Conventions,
  type Deviation,
  type EventType,
  findDialect,
  formatStamp,
  inNamespaces,
  modelAt,
  type Selection,
  type Signal,
} from "#model";
import { asSpan } from "#records";
import type { DataPoint, LogRecord } from "#records/core";
import { createDetector, type DetectedVersions, type Detector } from "#shims/core";
import { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";
import { AttributeRules } from "../span/attributes.js";
import { createShapeCheck, type StructureCheck } from "../span/structure.js";
import { type KnownName, knownNames, NOUNS, type Section, wireNameOf } from "./names.js";

/** What the records of one name are held to, in one version. */
export interface SignalRules {
  /** As findings name it, such as `metric gen_ai.client.token.usage`. */
  within: string;
  known: KnownName;
  definition: Signal;
  edition: Edition;
  attributes: AttributeRules;
  /** For a log event whose body has a schema. */
  checkBody: StructureCheck | undefined;
  /** What is wrong with the name itself. */
  fault: Fault | undefined;
  /** For a log event: what its emitter is known to get wrong on any span, since it writes both from the same values. */
  deviations: Deviation[];
}

const MAX_EDITS_IN_HINT = 5;

/** Finds the definition that a data point or a log event is held to. A name beats a version that was only implied. */
export class SignalClassifier {
  readonly #conventions: Conventions;
  readonly #section: Section;
  readonly #detect: Detector;
  readonly #names = lazy(() => knownNames(this.#conventions, this.#section));
  readonly #meaningOf = memoize((name: string) => this.#names().get(name) ?? this.#judgeUnknown(name));
  readonly #rulesOf = memoize((source: DetectedVersions) =>
    memoize((known: KnownName) => this.#compile(source, known)),
  );
  readonly #versions = new Map<string, { edition: Edition; definitions: Signal[] }>();

  constructor(conventions: Conventions, section: Section, semconv: Selection | undefined) {
    this.#conventions = conventions;
    this.#section = section;
    this.#detect = createDetector(conventions, semconv);
  }

  /** Gives a fault for a name that should be known and is not, and nothing for another library's. */
  classify(name: string, record: LogRecord | DataPoint): SignalRules | Fault | undefined {
    const meaning = this.#meaningOf(name);
    if (meaning === null || "code" in meaning) return meaning ?? undefined;
    return this.#rulesOf(this.#detect(asSpan(record), true) as DetectedVersions)(meaning) ?? undefined;
  }

  #compile(stated: DetectedVersions, known: KnownName): SignalRules | null {
    const { name, registry } = known;
    const version = stated.selection.versions[registry] as string;
    const { nearest, isRemoved } = this.#nearestTo(version, known);
    const ofName = this.#versionOf(nearest === version ? stated : this.#movedTo(nearest, registry, stated));
    const definition = ofName.definitions.find((signal) => wireNameOf(signal) === name);
    // A dialect may not have it at all.
    if (!definition) return null;

    // One that a later version added may be written in an earlier version's keys, as its spans are.
    const passesThrough = !isRemoved && !known.names.has(version) && stated.by !== "keys" && stated.by !== "dialect";
    const { edition } = passesThrough ? this.#versionOf(stated) : ofName;
    const dialect = findDialect(this.#conventions, stated.selection.dialect ?? "");
    const deviations = this.#section === "events" ? (dialect?.deviations ?? []) : [];
    const { jsonSchema } = definition as EventType;
    return {
      within: `${NOUNS[this.#section]} ${name}`,
      known,
      definition,
      edition,
      attributes: new AttributeRules(edition, definition),
      checkBody: jsonSchema && createShapeCheck("body", jsonSchema),
      fault: outOfVersion(known, stated, isRemoved) ?? deprecation(definition),
      deviations: deviations.filter(({ spans, when }) => !spans && !when),
    };
  }

  /** The first version from this one on that has the name, or else the last that had it. */
  #nearestTo(version: string, { registry, versions }: KnownName): { nearest: string; isRemoved: boolean } {
    const all = this.#conventions.registries.find(({ name }) => name === registry)?.versions ?? [];
    const onward = all.slice(all.findIndex((other) => other.version === version));
    const next = onward.find((other) => versions.includes(other.version))?.version;
    return { nearest: next ?? (versions.at(-1) as string), isRemoved: next === undefined };
  }

  #versionOf(source: DetectedVersions): { edition: Edition; definitions: Signal[] } {
    return entryOf(this.#versions, `${source.label} ${source.by}`, () => ({
      edition: new Edition(this.#conventions, source),
      definitions: modelAt(this.#conventions, source.selection)[this.#section],
    }));
  }

  #movedTo(version: string, registry: string, stated: DetectedVersions): DetectedVersions {
    const selection = { versions: { ...stated.selection.versions, [registry]: version } };
    return { selection, label: formatStamp(this.#conventions, selection), by: "keys", unknown: [], unreadable: false };
  }

  #judgeUnknown(name: string): Fault | null {
    const names = [...this.#names().keys()];
    const isOurs = inNamespaces(this.#conventions.registries, name);
    const likely = isOurs ? closest(name, names, MAX_EDITS_IN_HINT) : nearMissOf(name, names);
    if (!isOurs && likely === undefined) return null;
    const noun = NOUNS[this.#section];
    // Free text may be content.
    if (!/^[\w./-]+$/.test(name)) return { code: "unknown-signal", message: `A ${noun} is named in free text.` };
    const hint = likely === undefined ? "" : ` The nearest is ${quote(likely)}.`;
    return { code: "unknown-signal", about: name, message: `The ${noun} ${quote(name)} is not declared.${hint}` };
  }
}

/** Only a flag or a stamp is binding enough to make a name wrong. */
function outOfVersion(
  { name, names, registry }: KnownName,
  stated: DetectedVersions,
  isRemoved: boolean,
): Fault | undefined {
  const rightName = names.get(stated.selection.versions[registry] as string);
  if (rightName === name || (stated.by !== "flag" && stated.by !== "stamp")) return undefined;
  if (rightName) return { code: "renamed-signal", message: `It is called ${quote(rightName)} in ${stated.label}.` };
  return isRemoved ? { code: "deprecated-signal", message: `${stated.label} no longer has it.` } : undefined;
}

function deprecation({ deprecated }: Signal): Fault | undefined {
  const advice = deprecated?.renamedTo ? ` Use ${quote(deprecated.renamedTo)}.` : "";
  return deprecated && { code: "deprecated-signal", message: `It is deprecated.${advice}` };
}

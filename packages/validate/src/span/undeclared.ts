import { closest, fitsWildcard, memoize } from "#common";
import {
  allChanges,
  carries,
  type Dialect,
  isNamespaced,
  lineage,
  PRIVACIES,
  removedEntries,
  type Signal,
} from "#model";
import { shownKey, withoutIndexes } from "#shims/core";
import type { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";

/** What is wrong with a key's being there at all. */
export interface KeyFault {
  fault: Fault;
  /** It is legal beside this key, as when both versions' names are written. */
  unless?: string;
  /** The note to make of it there, if any. */
  beside?: Fault;
}

const MAX_EDITS_IN_HINT = 5;

/** Judges keys by what the registries' histories say of them. Keys may hold ids, so each must be quick to judge. */
export class KeyJudge {
  readonly #edition: Edition;
  readonly #renames;
  readonly #removed: Set<string>;
  /** The names that versions, as against dialects, have given to later or renamed keys. */
  readonly #versioned: Set<string>;
  readonly #ourKeys: string[];
  readonly #candidatesOn = memoize((signal: Signal | undefined) => [
    ...new Set([...(signal?.attributes.map(({ key }) => key).filter(isNamespaced) ?? []), ...this.#ourKeys]),
  ]);

  constructor(edition: Edition) {
    const { conventions, attributes, laterAttributes } = edition;
    const changes = allChanges(conventions);
    this.#edition = edition;
    this.#renames = changes
      .filter((change) => change.op === "rename")
      .filter(({ section }) => section === "attributes");
    this.#removed = new Set(removedEntries(changes, "attributes").map(({ id }) => id));
    this.#versioned = new Set([...laterAttributes.keys(), ...this.#renames.flatMap(({ from, to }) => [from, to])]);
    this.#ourKeys = [...attributes.keys(), ...laterAttributes.keys()].filter((key) => edition.isOurs(key));
  }

  /** A key that the span's versions do not define. */
  undeclared(key: string, signal: Signal | undefined): KeyFault | undefined {
    const edition = this.#edition;
    // A dialect's aliases include everyday keys, such as `session.id`, which are not ours to judge.
    const isJudged = edition.isOurs(key) || this.#versioned.has(key);
    if (isJudged && edition.spell(key) !== key) return this.#respelt(key, edition.spell(key));
    const names = edition.namesOf(key);
    if (names.some((name) => edition.laterAttributes.has(name))) {
      if (!isJudged || this.#versioned.has(key)) return undefined;
      return this.#respelt(key, names.findLast((name) => this.#versioned.has(name)) as string);
    }
    if (!edition.isOurs(key) || !this.#removed.has(key)) return this.#unknown(key, signal);
    const message = `${quote(key)} is deprecated: ${edition.source.label} no longer has it.`;
    return { fault: { code: "deprecated-attribute", attribute: key, message } };
  }

  /** A key that a rename on some span types only took from this one, or had not yet given it. */
  moved(key: string, signal: Signal): KeyFault | undefined {
    const uses = (wanted: string) => carries(signal, wanted);
    if (this.#edition.mayBeNewer || !this.#versioned.has(key) || uses(key)) return undefined;
    const types = lineage(this.#edition.model.spans, signal.id);
    // An older name that these versions do not have yet is as far down as a shim can bring the key.
    const isRenamed = (from: string, to: string) =>
      to === key || (from === key && !this.#edition.laterAttributes.has(key));
    const other = this.#renames
      .filter(({ on, from, to }) => on?.spans?.some((id) => types.includes(id)) && isRenamed(from, to))
      .flatMap(({ from, to }) => [from, to])
      .find(uses);
    return other === undefined ? undefined : this.#renamed(key, other);
  }

  #respelt(key: string, replacement: string): KeyFault | undefined {
    const { source, dialect, guessed } = this.#edition;
    const names = this.#edition.namesOf(key);
    if (names.indexOf(key) < names.indexOf(replacement)) {
      const wasNarrower = this.#renames.some(({ to, downWhen }) => to === key && downWhen);
      if (wasNarrower || guessed || (dialect && source.by !== "flag")) return undefined;
    } else if (this.#edition.laterAttributes.has(key)) return undefined;
    const isAlias = dialect?.changes.some(
      (change) => change.op === "convert" && Object.hasOwn(change.options?.keys ?? {}, key),
    );
    return this.#renamed(key, replacement, isAlias ? `It is how ${dialect?.name} spells it.` : undefined);
  }

  #renamed(key: string, replacement: string, deviation?: string): KeyFault {
    const { source, dialect } = this.#edition;
    const version = dialect && !dialect.writable ? dialect.base : source.label;
    const fault = { ...renamedAttribute(key, replacement, version), deviation };
    const names = this.#edition.namesOf(key);
    const isOlder = names.indexOf(key) > names.indexOf(replacement);
    const beside = source.by === "flag" && isOlder ? { ...fault, deviation: besideTwin(replacement) } : undefined;
    return { fault, unless: replacement, beside };
  }

  #unknown(key: string, signal: Signal | undefined): KeyFault | undefined {
    const edition = this.#edition;
    const attribute = withoutIndexes(shownKey(key));
    const unknown: Fault = {
      code: "unknown-attribute",
      attribute,
      message: `${quote(attribute)} is not a declared key.`,
    };
    const { dialect, conventions, source } = edition;
    if (dialect && declares(dialect, key)) return edition.isOurs(key) ? libraryKey(unknown) : undefined;
    const slippedFrom = nearMissOf(key, this.#candidatesOn(signal));
    if (slippedFrom !== undefined) {
      const meant = edition.spell(slippedFrom);
      const message = `${quote(key)} is not a known key. Did you mean ${quote(meant)}?`;
      const beside = { ...unknown, deviation: besideTwin(meant) };
      return { fault: { code: "near-miss-key", attribute: key, message }, unless: meant, beside };
    }
    if (!edition.isOurs(key)) return undefined;
    // A stamp or a flag hides which library wrote the span.
    const suspects = ["stamp", "flag"].includes(source.by)
      ? conventions.registries.flatMap(({ dialects }) => dialects)
      : [];
    if (suspects.some((other) => declares(other, key))) return libraryKey(unknown);
    const likely = closest(attribute, this.#ourKeys, MAX_EDITS_IN_HINT);
    const hint = likely === undefined ? "" : ` The nearest is ${quote(edition.spell(likely))}.`;
    return { fault: { ...unknown, message: unknown.message + hint } };
  }
}

function declares({ keys = {} }: Dialect, key: string): boolean {
  return PRIVACIES.some((privacy) => keys[privacy]?.some((pattern) => fitsWildcard(pattern, key)));
}

function libraryKey(fault: Fault): KeyFault {
  const deviation = "Its dialect declares them, and conversion leaves those that the conventions have no key for.";
  return { fault: { ...fault, deviation, listed: "A library writes keys of its own in the conventions' namespace" } };
}

function besideTwin(twin: string): string {
  return `${quote(twin)} is there too, so this key can go once nothing reads it.`;
}

export function renamedAttribute(key: string, replacement: string, version: string): Fault {
  const message = `${quote(key)} is called ${quote(replacement)} in ${version}.`;
  return { code: "renamed-attribute", attribute: key, message };
}

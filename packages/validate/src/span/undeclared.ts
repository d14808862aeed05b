import { closest } from "#common";
import { isNamespaced, lineage, type Signal } from "#model";
import { allChanges } from "#shims/core";
import { type Edition, removedAttributes } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";

/** What is wrong with a key's being there at all. */
export interface KeyFault {
  fault: Fault;
  /** It is legal beside this key, as when both versions' names are written. */
  unless?: string;
}

/** Judges a key that the span's versions do not define. */
export function judgeUndeclared(key: string, signal: Signal | undefined, edition: Edition): KeyFault | undefined {
  const changes = allChanges(edition.conventions);
  const replacement = edition.spell(key);
  const isVersioned = (name: string) =>
    edition.laterAttributes.has(name) ||
    changes.some((change) => change.op === "rename" && (change.from === name || change.to === name));
  // A dialect's aliases include everyday keys, such as `session.id`, which are not ours to judge.
  const isJudged = edition.isOurs(key) || isVersioned(key);
  if (replacement !== key && isJudged) return judgeRenamed(key, replacement, edition);
  const names = edition.namesOf(key);
  if (edition.laterAttributes.has(names[0] as string)) {
    const firstName = names.findLast(isVersioned) ?? key;
    return isJudged && !isVersioned(key) ? judgeRenamed(key, firstName, edition) : undefined;
  }
  if (edition.laterAttributes.has(key)) return undefined;

  const removed = removedAttributes(changes);
  if (edition.isOurs(key) && removed.some(({ id }) => id === key)) {
    const message = `${quote(key)} is deprecated: ${edition.source.label} no longer has it.`;
    return { fault: { code: "deprecated-attribute", attribute: key, message } };
  }
  return judgeUnknown(key, signal, edition);
}

function judgeRenamed(key: string, replacement: string, edition: Edition): KeyFault | undefined {
  const { conventions, source, dialect } = edition;
  const names = edition.namesOf(key);
  const isNewer = names.indexOf(key) < names.indexOf(replacement);
  if (isNewer) {
    const narrower = allChanges(conventions).some(
      (change) => change.op === "rename" && change.to === key && change.downWhen,
    );
    if (narrower || edition.guessed || (dialect && source.by !== "flag")) return undefined;
  }
  const { fault, unless } = renamed(key, replacement, edition);
  const isDialects = dialect?.changes.some(
    (change) => change.op === "convert" && Object.hasOwn(change.options?.keys ?? {}, key),
  );
  return { fault: isDialects ? { ...fault, deviation: `It is how ${dialect?.name} spells it.` } : fault, unless };
}

/** Judges a key that is defined, but that a rename on some span types took from this one or had not yet given it. */
export function judgeMoved(key: string, signal: Signal, edition: Edition): KeyFault | undefined {
  const uses = (wanted: string) => signal.attributes.some((use) => use.key === wanted);
  if (edition.guessed || uses(key)) return undefined;
  const types = lineage(edition.model.spans, signal.id);
  for (const change of allChanges(edition.conventions)) {
    if (change.op !== "rename" || !change.on?.spans?.some((id) => types.includes(id))) continue;
    const other = change.from === key ? change.to : change.to === key ? change.from : undefined;
    if (other !== undefined && uses(other)) return renamed(key, other, edition);
  }
  return undefined;
}

function renamed(key: string, replacement: string, { source, dialect }: Edition): KeyFault {
  const version = dialect && !dialect.writable ? dialect.base : source.label;
  const message = `${quote(key)} is called ${quote(replacement)} in ${version}.`;
  return { fault: { code: "renamed-attribute", attribute: key, message }, unless: replacement };
}

function judgeUnknown(key: string, signal: Signal | undefined, edition: Edition): KeyFault | undefined {
  const ours = [...edition.attributes.keys(), ...edition.laterAttributes.keys()].filter((known) =>
    edition.isOurs(known),
  );
  const listed = signal?.attributes.map((use) => use.key).filter(isNamespaced) ?? [];
  const slippedFrom = nearMissOf(key, [...listed, ...ours]);
  if (slippedFrom !== undefined) {
    const message = `${quote(key)} is not a known key. Did you mean ${quote(edition.spell(slippedFrom))}?`;
    return { fault: { code: "near-miss-key", attribute: key, message } };
  }
  if (!edition.isOurs(key)) return undefined;
  const general = withoutIndexes(key);
  const likely = closest(key, ours, 5);
  const hint = likely === undefined ? "" : ` The nearest is ${quote(edition.spell(likely))}.`;
  return {
    fault: {
      code: "unknown-attribute",
      attribute: general,
      message: `${quote(general)} is not a declared key.${hint}`,
    },
  };
}

/** `messages.0.role` and `messages.1.role` are one key, whose count differs from run to run. */
export function withoutIndexes(key: string): string {
  return key.replace(/\.\d+(?=\.|$)/g, ".*");
}

import { memoize } from "#common";
import { hasKey, identifies } from "#model";
import { hashText } from "#records";
import type { Attributes } from "#records/core";
import type { Edition } from "../edition.js";
import { type Fault, quote } from "../findings.js";
import { AttributeRules } from "./attributes.js";

const SERVICE_NAME = "service.name";

export interface Resource {
  /** The same for equal attributes, in any order. */
  hash: number;
  service: string;
  attributes: Attributes;
}

export const NO_RESOURCE: Resource = { hash: 0, service: "", attributes: {} };

/** Gives one object for equal resources. A mirror repeats its resource on every line. */
export function createResourceReader(): (attributes: Attributes | undefined) => Resource {
  let last = NO_RESOURCE;
  let lastSeen = last.attributes;
  let lastSize = 0;
  const interned = memoize((hash: number): Resource => {
    const service = lastSeen[SERVICE_NAME];
    return { hash, service: typeof service === "string" ? service : "", attributes: lastSeen };
  });

  return (attributes) => {
    if (attributes === undefined) return NO_RESOURCE;
    const unchanged = attributes === lastSeen || isSame(attributes, lastSeen, lastSize);
    lastSeen = attributes;
    if (unchanged) return last;
    lastSize = 0;
    let hash = 0;
    for (const key in attributes) {
      const value = attributes[key];
      hash = (hash + Math.imul(hashText(key) | 1, typeof value === "object" ? 1 : hashText(String(value)))) | 0;
      lastSize++;
    }
    last = interned(hash);
    return last;
  };
}

/** Lists, such as a command's arguments, are not compared: the scalars tell processes apart. */
function isSame(attributes: Attributes, other: Attributes, otherSize: number): boolean {
  let size = 0;
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== other[key] && typeof value !== "object") return false;
    size++;
  }
  return size === otherSize;
}

/** Checks a resource's keys, and that it has all that each of its entities requires. */
export function createResourceCheck(edition: Edition): (resource: Resource) => Fault[] {
  const rules = new AttributeRules(edition);
  const entities = edition.model.entities.map((entity) => ({ ...entity, rules: new AttributeRules(edition, entity) }));
  return memoize(({ attributes }: Resource) => {
    const faultsBy = (judge: AttributeRules) => {
      const faults: Fault[] = [];
      judge.check({ name: "", kind: "", attributes }, { onFault: (fault) => faults.push(fault) });
      return faults;
    };
    const present = entities.filter((entity) =>
      entity.attributes.some((use) => identifies(use) && hasKey(attributes, use.key)),
    );
    const gaps = present.flatMap(({ id, rules }) =>
      faultsBy(rules)
        .filter(({ code }) => code === "missing-attribute")
        .map((fault) => ({
          ...fault,
          message: `${fault.message} It has a key that identifies the entity ${quote(id)}.`,
        })),
    );
    return [...faultsBy(rules), ...gaps];
  });
}

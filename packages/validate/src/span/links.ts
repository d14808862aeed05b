import { hasKey, type LinkUse, type SpanType } from "#model";
import type { SpanLink, SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { either, quote } from "../findings.js";
import { AttributeRules } from "./attributes.js";
import type { PartListener } from "./events.js";

export const UNDECLARED = -1;

/** Checks the links of one span type, as far as that needs no other span. */
export class LinkRules {
  /** Those with attributes first. Those without cannot be told apart on the wire, so they are merged into one. */
  readonly uses: LinkUse[];
  readonly #marks: [key: string, value: unknown][][];
  readonly #markKeys: string[];
  readonly #attributes: AttributeRules;

  constructor(edition: Edition, { links }: SpanType) {
    const isMarked = (use: LinkUse) => Object.keys(use.attributes).length > 0;
    const unmarked = links.filter((use) => !isMarked(use));
    this.uses = [...links.filter(isMarked), ...(unmarked.length > 0 ? [unmarked.reduce(merge)] : [])];
    this.#marks = this.uses.map((use) => Object.entries(use.attributes));
    this.#markKeys = [...new Set(this.#marks.flat().map(([key]) => key))];
    this.#attributes = new AttributeRules(edition);
  }

  /** An index into `uses`, or `UNDECLARED`. */
  identify({ attributes }: SpanLink): number {
    return this.#marks.findIndex((marks) => marks.every(([key, value]) => attributes[key] === value));
  }

  checkUndeclared({ attributes }: SpanLink, listener: PartListener): void {
    listener.checkPart("link", this.#attributes, attributes);
    const [key] = this.#markKeys.filter((mark) => hasKey(attributes, mark) || Object.keys(attributes).length === 0);
    if (key === undefined) return;
    const names = either(this.uses.map(({ name }) => quote(name)));
    listener.onFault({
      code: "unknown-link",
      attribute: key,
      message: `A link's ${quote(key)} does not mark it as ${names}.`,
    });
  }

  reportNoTarget(use: number, listener: PartListener): void {
    const { name } = this.uses[use] as LinkUse;
    const message = `The link ${quote(name)} points at no span: it has an id of all zeros.`;
    listener.onFault({ code: "wrong-link-target", about: name, message });
  }

  checkRequired({ links }: SpanRecord, listener: PartListener): void {
    for (const [index, { name, level }] of this.uses.entries()) {
      if (level !== "required" || links.some((link) => this.identify(link) === index)) continue;
      listener.onFault({ code: "missing-link", about: name, message: `The required link ${quote(name)} is missing.` });
    }
  }
}

function merge(a: LinkUse, b: LinkUse): LinkUse {
  return {
    name: `${a.name}/${b.name}`,
    targets: a.targets.length === 0 || b.targets.length === 0 ? [] : [...a.targets, ...b.targets],
    level: a.level === "required" ? a.level : b.level,
    attributes: {},
  };
}

import { type Attributes, type AttributeValue, type SpanRecord, setAttribute } from "#records/core";
import { isStructure, parseJson, stringifyJson } from "./json.js";

/** What became of a change on one span. */
export type Outcome = "changed" | "conflict" | "unconverted";

/** Hears of each outcome. Descriptions come from the conventions, and never quote a span's values. */
export type Observer = (outcome: Outcome, description: string) => void;

/** Attributes that are copied when first changed, so that the original is never touched. */
export class AttributeDraft {
  attributes: Attributes;
  /** Counts the changes made. */
  revision = 0;
  readonly original: Attributes;
  readonly observe: Observer;

  constructor(attributes: Attributes, observe: Observer) {
    this.attributes = attributes;
    this.original = attributes;
    this.observe = observe;
  }

  get(key: string): AttributeValue | undefined {
    return Object.hasOwn(this.attributes, key) ? this.attributes[key] : undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === "string" ? value : undefined;
  }

  /** A list or object, whether the span holds it as such or as JSON text. */
  json(key: string): object | undefined {
    const value = this.get(key);
    if (typeof value === "string") return parseJson(value);
    return isStructure(value) ? value : undefined;
  }

  set(key: string, value: AttributeValue): void {
    if (this.get(key) !== value) setAttribute(this.#writable(), key, value);
  }

  /** Sets a key only if it has no value, and there is one to give. */
  fill(key: string, value: AttributeValue | undefined): void {
    if (value !== undefined && value !== null && !this.has(key)) this.set(key, value);
  }

  take(key: string): AttributeValue | undefined {
    const value = this.get(key);
    if (value !== undefined) delete this.#writable()[key];
    return value;
  }

  result(keepOld: boolean): Attributes {
    return keepOld && this.attributes !== this.original ? { ...this.original, ...this.attributes } : this.attributes;
  }

  #writable(): Attributes {
    if (this.attributes === this.original) this.attributes = { ...this.original };
    this.revision++;
    return this.attributes;
  }
}

const NONE: AttributeDraft[] = [];

/** A span on its way from one version to another. */
export class Draft extends AttributeDraft {
  name: string;
  kind: SpanRecord["kind"];
  status: SpanRecord["status"];
  events: SpanRecord["events"];
  /** In step with `events`. */
  eventAttributes: AttributeDraft[];
  readonly linkAttributes: AttributeDraft[];
  readonly #record: SpanRecord;
  /** Values that are held parsed from step to step, and become JSON text at the end. */
  #textValues: Set<unknown> | undefined;

  constructor(record: SpanRecord, observe: Observer) {
    super(record.attributes, observe);
    this.#record = record;
    this.name = record.name;
    this.kind = record.kind;
    this.status = record.status;
    this.events = record.events;
    this.eventAttributes = draftsOf(record.events, observe);
    this.linkAttributes = draftsOf(record.links, observe);
  }

  update<Field extends "name" | "kind" | "status" | "events">(field: Field, value: this[Field]): void {
    if (this[field] === value) return;
    this[field] = value;
    this.revision++;
  }

  removeEvents(drafts: AttributeDraft[]): void {
    const unwanted = new Set(drafts);
    const kept = this.events.filter((_, index) => !unwanted.has(this.eventAttributes[index] as AttributeDraft));
    if (kept.length < this.events.length) this.update("events", kept);
    this.eventAttributes = this.eventAttributes.filter((draft) => !unwanted.has(draft));
  }

  /** Writes JSON text, unless the key held a structure or `form` says otherwise. */
  setJson(key: string, value: object, form: "text" | "structure" = this.#formOf(key)): void {
    if (form !== this.#formOf(key)) this.revision++;
    this.#textValues ??= new Set();
    if (form === "text") this.#textValues.add(value);
    else this.#textValues.delete(value);
    this.set(key, value as AttributeValue);
  }

  #formOf(key: string): "text" | "structure" {
    const value = this.get(key);
    return typeof value === "object" && !this.#textValues?.has(value) ? "structure" : "text";
  }

  /** The converted span, which is the original itself if nothing changed. */
  finish(keepOld: boolean): SpanRecord {
    if (this.#textValues?.size) this.#writeText(this.#textValues);
    const keepsRemoved = keepOld && this.events.length < this.#record.events.length;
    const events = keepsRemoved ? this.#record.events : withAttributes(this.events, this.eventAttributes, keepOld);
    const links = withAttributes(this.#record.links, this.linkAttributes, keepOld);
    if (this.revision === 0 && events === this.#record.events && links === this.#record.links) return this.#record;
    const { name, kind, status } = this;
    return { ...this.#record, attributes: this.result(keepOld), events, kind, links, name, status };
  }

  #writeText(values: Set<unknown>): void {
    for (const key in this.attributes) {
      const value = this.attributes[key];
      if (typeof value === "object" && values.has(value)) this.set(key, stringifyJson(value));
    }
  }
}

function draftsOf(holders: { attributes: Attributes }[], observe: Observer): AttributeDraft[] {
  return holders.length === 0 ? NONE : holders.map(({ attributes }) => new AttributeDraft(attributes, observe));
}

function withAttributes<Holder>(holders: Holder[], drafts: AttributeDraft[], keepOld: boolean): Holder[] {
  if (drafts.every(({ revision }) => revision === 0)) return holders;
  return holders.map((holder, index) => ({ ...holder, attributes: drafts[index]?.result(keepOld) }));
}

import { ORIGINAL_NAME } from "#model";
import type { Attributes, AttributeValue, SpanRecord } from "#records/core";
import { AttributeDraft } from "./draft.js";
import { stringifyJson } from "./json.js";
import { Ledger, type Observer } from "./ledger.js";

const NONE: AttributeDraft[] = [];

/** A span on its way from one version to another. */
export class SpanDraft extends AttributeDraft {
  kind: SpanRecord["kind"];
  status: SpanRecord["status"];
  /** In step with `events`. */
  readonly eventAttributes: AttributeDraft[];
  readonly linkAttributes: AttributeDraft[];
  #name: string;
  #events: SpanRecord["events"];
  #spentEvents: Set<AttributeDraft> | undefined;
  #brokenKeys: Set<string> | undefined;
  readonly #record: SpanRecord;
  /** Values that are held parsed from step to step, and become JSON text at the end. */
  #textValues: Set<unknown> | undefined;

  constructor(record: SpanRecord, observe: Observer) {
    const ledger = new Ledger(observe);
    super(record.attributes, observe, ledger);
    this.#record = record;
    this.#name = record.name;
    this.#events = record.events;
    this.kind = record.kind;
    this.status = record.status;
    this.eventAttributes = draftsOf(record.events, observe, ledger);
    this.linkAttributes = draftsOf(record.links, observe, ledger);
  }

  get name(): string {
    return this.#name;
  }

  get events(): Readonly<SpanRecord["events"]> {
    return this.#events;
  }

  update<Field extends "kind" | "status">(field: Field, value: this[Field]): void {
    if (this[field] === value) return;
    this[field] = value;
    this.revision++;
  }

  /** The old name is kept in an attribute, unless one holds it already or it is the `templated` name, made from them. */
  rename(name: string, templated?: string): void {
    const old = this.#name;
    if (name === old) return;
    const isHeld = old === templated || old === "" || this.holds(old);
    if (!isHeld && this.has(ORIGINAL_NAME)) {
      this.observe("conflict", `${ORIGINAL_NAME} is taken, so the span keeps its name`);
      return;
    }
    if (!isHeld) this.set(ORIGINAL_NAME, old);
    this.#name = name;
    this.revision++;
  }

  /** `description` names both, as the registry writes them. */
  renameEvent(index: number, name: string, description: string): void {
    const event = this.#events[index];
    if (!event || event.name === name) return;
    this.observe("changed", description);
    this.#events = this.#events.with(index, { ...event, name });
    this.revision++;
  }

  /** Several steps may try to read one value, which counts once. */
  reportBrokenJson(key: string): void {
    this.#brokenKeys ??= new Set();
    if (!this.#brokenKeys.has(key)) this.observe("unconverted", `${key} is not whole JSON`);
    this.#brokenKeys.add(key);
  }

  /** Leaves an event out of the converted span, if all of its attributes have been taken by then. */
  dropIfEmptied(event: AttributeDraft): void {
    this.#spentEvents ??= new Set();
    this.#spentEvents.add(event);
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
    const events = this.#finishEvents(keepOld);
    const links = withAttributes(this.#record.links, this.linkAttributes, keepOld);
    if (this.revision === 0 && events === this.#record.events && links === this.#record.links) return this.#record;
    const { name, kind, status } = this;
    return { ...this.#record, attributes: this.result(keepOld), events, kind, links, name, status };
  }

  #finishEvents(keepOld: boolean): SpanRecord["events"] {
    const events = withAttributes(this.#events, this.eventAttributes, keepOld);
    const spent = this.#spentEvents;
    if (!spent || keepOld) return events;
    return events.filter(({ name }, index) => {
      const event = this.eventAttributes[index] as AttributeDraft;
      const isEmptied = spent.has(event) && Object.keys(event.attributes).length === 0;
      if (isEmptied) this.observe("changed", `event ${name} → the span's attributes`);
      return !isEmptied;
    });
  }

  #writeText(values: Set<unknown>): void {
    for (const key of Object.keys(this.original).concat(this.ownWrites)) {
      const value = this.get(key);
      if (typeof value === "object" && values.has(value)) this.overwrite(key, stringifyJson(value));
    }
  }
}

function draftsOf(holders: { attributes: Attributes }[], observe: Observer, ledger: Ledger): AttributeDraft[] {
  return holders.length === 0 ? NONE : holders.map(({ attributes }) => new AttributeDraft(attributes, observe, ledger));
}

function withAttributes<Holder>(holders: Holder[], drafts: AttributeDraft[], keepOld: boolean): Holder[] {
  if (drafts.every(({ revision }) => revision === 0)) return holders;
  return holders.map((holder, index) => ({ ...holder, attributes: drafts[index]?.result(keepOld) }));
}

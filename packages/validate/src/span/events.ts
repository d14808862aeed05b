import { memoize } from "#common";
import { ATTR_EXCEPTION_MESSAGE, ATTR_EXCEPTION_TYPE, EVENT_EXCEPTION } from "#conventions/constants";
import { createNamer, type EventType, GEN_AI, isNamespaced, namePattern, type SpanType } from "#model";
import { type Attributes, microsOf, type SpanEvent, type SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { type Fault, isIdentifier, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";
import { type AttributeListener, AttributeRules } from "./attributes.js";

/** In microseconds. A retry takes longer than this to fail again. */
const SAME_EXCEPTION_WINDOW = 20_000;

export interface PartListener extends AttributeListener {
  /** Checks the attributes of a part of the span, such as an event. */
  checkPart(within: string, rules: AttributeRules, attributes: Attributes, inherited?: Attributes): void;
}

interface DeclaredEvent {
  within: string;
  rules: AttributeRules;
  /** GenAI's events are meant for logs, so they require keys that go without saying on their span. */
  repeatsSpan: boolean;
  /** Only for a name that is a template. */
  namer: ReturnType<typeof createNamer> | undefined;
}

const wireName = (event: EventType) => event.name ?? event.id;
const namespaceOf = (name: string) => name.split(".", 1)[0] as string;

/** Checks the events of one span type. */
export class EventRules {
  readonly #edition: Edition;
  readonly #listed: EventType[];
  /** Applications add their own events to GenAI spans, but a type with events of its own is taken to list them all. */
  readonly #listsAll: boolean;
  /** An event in any other namespace, such as `shop.audit`, is the application's own. */
  readonly #namespaces: string[];
  readonly #meaningOf = memoize((name: string) => this.#interpret(name));

  constructor(edition: Edition, type: SpanType, base: SpanType) {
    this.#edition = edition;
    this.#listed = edition.model.events.filter(({ id }) => type.events.includes(id) || id === EVENT_EXCEPTION);
    this.#listsAll = base.registry !== GEN_AI && base.events.some((id) => id !== EVENT_EXCEPTION);
    this.#namespaces = [...type.id.split("."), ...edition.model.events.map((event) => namespaceOf(wireName(event)))];
  }

  check(record: SpanRecord, listener: PartListener): void {
    let previous: SpanEvent | undefined;
    for (const event of record.events) {
      const meaning = this.#meaningOf(event.name);
      if (meaning === null) continue;
      if ("code" in meaning) {
        listener.onFault(meaning);
        continue;
      }
      listener.checkPart(
        meaning.within,
        meaning.rules,
        event.attributes,
        meaning.repeatsSpan ? record.attributes : undefined,
      );
      if ((meaning.namer?.(event.attributes) ?? event.name) !== event.name) listener.onFault(misnamed(meaning.within));
      if (event.name !== EVENT_EXCEPTION) continue;
      const fault = exceptionFault(event, previous);
      if (fault) listener.onFault(fault);
      previous = event;
    }
  }

  #interpret(name: string): DeclaredEvent | Fault | null {
    const edition = this.#edition;
    const fits = (event: EventType) => namePattern(wireName(event))?.test(name);
    const declared =
      this.#listed.find(fits) ?? edition.model.events.find((event) => isNamespaced(event.id) && fits(event));
    if (declared) {
      const template = wireName(declared);
      const namer = template.includes("{") ? createNamer([template]) : undefined;
      const rules = new AttributeRules(edition, declared);
      return { within: `event ${declared.id}`, rules, repeatsSpan: declared.registry === GEN_AI, namer };
    }
    const meant = nearMissOf(name, this.#listed.map(wireName));
    if (meant !== undefined) {
      const message = `The event ${quote(name)} is not declared. Did you mean ${quote(meant)}?`;
      return { code: "near-miss-event", about: name, message };
    }
    const isForeign = isNamespaced(name) && !this.#namespaces.includes(namespaceOf(name));
    if (name === "" || !(edition.isOurs(name) || (this.#listsAll && !isForeign))) return null;
    return isIdentifier(name)
      ? { code: "unknown-event", about: name, message: `The event ${quote(name)} is not declared for this span type.` }
      : { code: "unknown-event", message: "An event that is named in free text is not declared for this span type." };
  }
}

function misnamed(event: string): Fault {
  return { code: "unknown-event", about: event, message: `The name of the ${event} disagrees with its attributes.` };
}

export function exceptionFault({ attributes, at }: SpanEvent, previous: SpanEvent | undefined): Fault | undefined {
  const { [ATTR_EXCEPTION_TYPE]: type, [ATTR_EXCEPTION_MESSAGE]: message } = attributes;
  if (type === undefined && message === undefined) {
    const keys = `${quote(ATTR_EXCEPTION_TYPE)} or ${quote(ATTR_EXCEPTION_MESSAGE)}`;
    return { code: "missing-attribute", attribute: ATTR_EXCEPTION_TYPE, message: `An exception event needs ${keys}.` };
  }
  const repeated =
    previous !== undefined &&
    message !== undefined &&
    previous.attributes[ATTR_EXCEPTION_TYPE] === type &&
    previous.attributes[ATTR_EXCEPTION_MESSAGE] === message &&
    Math.abs(microsOf(at) - microsOf(previous.at)) < SAME_EXCEPTION_WINDOW;
  return repeated
    ? { code: "duplicate-exception", about: EVENT_EXCEPTION, message: "One exception is recorded twice." }
    : undefined;
}

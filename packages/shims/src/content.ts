import { perShared, UserError } from "#common";
import type { Conventions } from "#model";
import {
  type Attributes,
  type DataPoint,
  eventNameOf,
  type InstrumentationScope,
  type LogRecord,
  type Origin,
  type SpanEvent,
  type SpanLink,
  type SpanRecord,
} from "#records/core";
import { type ContentPlace, type Holder, type OnRemove, stripAttributes } from "./content-attributes.js";
import { stripBody } from "./content-body.js";
import { createKeyRules, type RulesOn } from "./content-keys.js";
import { isMessage, MAX_WORDS, REMOVED_NAME } from "./content-names.js";
import { MAX_TOKEN_LENGTH, textIn } from "./content-values.js";
import { isFixedText } from "./error-text.js";

/** Text that is in no attribute goes by these names, in reports and in `keepText`. */
const STATUS_MESSAGE = "status_message";
const TRACE_STATE = "trace_state";
const SPAN_NAME = "span_name";
const EVENT_NAME = "event_name";
const SEVERITY_TEXT = "severity_text";

const ignore: OnRemove = () => {};

export function parseKeepText(keys: unknown = []): string[] {
  if (Array.isArray(keys) && keys.every((key) => typeof key === "string")) return keys.map((key) => key.trim());
  throw new UserError('"keepText" must be a list of keys, such as ["acme.*"].');
}

/**
 * The one policy for text: numbers, booleans, names and keys that are declared safe stay, and all else goes. Each
 * `strip…` method gives a copy without the text that must go, or what it was given if that has none.
 */
export class ContentFilter {
  readonly #rulesOn: RulesOn;
  readonly #keepText: string[];
  readonly #resource = sharing((resource: Attributes, onRemove) =>
    this.stripAttributes(resource, { in: "resource" }, onRemove),
  );
  readonly #scope = sharing((scope: InstrumentationScope, onRemove) =>
    withChanges(scope, {
      attributes: scope.attributes && this.stripAttributes(scope.attributes, { in: "scope" }, onRemove),
    }),
  );

  /** `keepText` lists keys whose text stays. `*` stands for any text, but never keeps what is known to be content. */
  constructor(conventions: Conventions, keepText?: readonly string[]) {
    this.#keepText = parseKeepText(keepText);
    this.#rulesOn = createKeyRules(conventions, this.#keepText);
  }

  /** All that `strip` would remove. */
  find(record: SpanRecord): ContentPlace[] {
    const places: ContentPlace[] = [];
    this.strip(record, (place) => places.push(place));
    return places;
  }

  stripAttributes(attributes: Attributes, holder: Holder, onRemove = ignore): Attributes {
    return stripAttributes(attributes, this.#rulesOn(holder.scope, holder.event), holder, onRemove);
  }

  /** Error types and stack frames stay. */
  strip(record: SpanRecord, onRemove = ignore): SpanRecord {
    const scope = record.scope?.name;
    const attributes = this.stripAttributes(record.attributes, { in: "attribute", scope }, onRemove);
    const events = mapChanged(record.events, (event) => this.#event(event, scope, onRemove));
    return withChanges(record, {
      name: this.#spanName(record, attributes, onRemove),
      attributes,
      events,
      links: mapChanged(record.links, (link) => this.#link(link, onRemove)),
      status_message: this.#statusMessage(record.status_message, [{ attributes }, ...events], onRemove),
      trace_state: this.#traceState(record.trace_state, "attribute", onRemove),
      resource: this.#resourceOf(record, onRemove),
      scope: this.#scopeOf(record, onRemove),
    });
  }

  stripLog(record: LogRecord, onRemove = ignore): LogRecord {
    const name = this.#eventName(record.name, onRemove);
    const event = name || eventNameOf(record) || undefined;
    const scope = record.scope?.name;
    const { severity_text: severity } = record;
    const keepsSeverity = textIn(severity) !== "free" || this.#keepText.includes(SEVERITY_TEXT);
    if (!keepsSeverity) onRemove({ in: "attribute", key: SEVERITY_TEXT, reason: "undeclared", freeText: true });
    return withChanges(record, {
      name,
      attributes: this.stripAttributes(
        record.attributes,
        { in: event ? "event" : "attribute", event, scope },
        onRemove,
      ),
      body: stripBody(record.body, this.#rulesOn(scope, event), event, onRemove),
      severity_text: keepsSeverity ? severity : undefined,
      resource: this.#resourceOf(record, onRemove),
      scope: this.#scopeOf(record, onRemove),
    });
  }

  stripPoint(record: DataPoint, onRemove = ignore): DataPoint {
    return withChanges(record, {
      attributes: this.stripAttributes(record.attributes, { in: "attribute", scope: record.scope?.name }, onRemove),
      metadata: record.metadata && this.stripAttributes(record.metadata, { in: "attribute" }, onRemove),
      exemplars: mapChanged(record.exemplars, (exemplar) =>
        withChanges(exemplar, { attributes: this.stripAttributes(exemplar.attributes, { in: "exemplar" }, onRemove) }),
      ),
      resource: this.#resourceOf(record, onRemove),
      scope: this.#scopeOf(record, onRemove),
    });
  }

  #resourceOf({ resource }: Origin, onRemove: OnRemove): Origin["resource"] {
    return resource && this.#resource(resource, onRemove);
  }

  #scopeOf({ scope }: Origin, onRemove: OnRemove): Origin["scope"] {
    return scope?.attributes ? this.#scope(scope, onRemove) : scope;
  }

  #event(event: SpanEvent, scope: string | undefined, onRemove: OnRemove): SpanEvent {
    const name = this.#eventName(event.name, onRemove);
    return withChanges(event, {
      name,
      attributes: this.stripAttributes(event.attributes, { in: "event", event: name, scope }, onRemove),
    });
  }

  #link(link: SpanLink, onRemove: OnRemove): SpanLink {
    return withChanges(link, {
      attributes: this.stripAttributes(link.attributes, { in: "link" }, onRemove),
      trace_state: this.#traceState(link.trace_state, "link", onRemove),
    });
  }

  #spanName(record: SpanRecord, kept: Attributes, onRemove: OnRemove): string {
    const name = kept === record.attributes ? record.name : this.#withoutQuotes(record, kept);
    if (this.#keepText.includes(SPAN_NAME)) return name;
    if (this.#rulesOn(record.scope?.name)(SPAN_NAME).contentIf.some((pattern) => pattern.test(name))) {
      onRemove({ in: "attribute", key: SPAN_NAME, reason: "content" });
    } else if (isMessage(name, MAX_WORDS.name) && isMessage(beyond(kept, name), MAX_WORDS.name)) {
      onRemove({ in: "attribute", key: SPAN_NAME, reason: "undeclared", freeText: true });
    } else return name;
    return REMOVED_NAME;
  }

  /** A name may quote a removed value, as MCP's `resources/read URI` does. A single word is more likely a coincidence. */
  #withoutQuotes({ name, attributes, scope }: SpanRecord, kept: Attributes): string {
    let rest = name;
    for (const key in attributes) {
      const value = attributes[key];
      if (typeof value !== "string" || !rest.includes(value) || !/\S\s+\S|:\/\//.test(value)) continue;
      // Frameworks repeat a span's name under keys of their own, which does not make it content.
      const isGuarded =
        this.#rulesOn(scope?.name)(key).privacy !== "undeclared" && !Object.values(kept).includes(value);
      if (isGuarded) rest = rest.replaceAll(value, "").trim() || REMOVED_NAME;
    }
    return rest;
  }

  /** Bridges from loggers name each event by its message. A few words are still a name. */
  #eventName(name: string, onRemove: OnRemove): string {
    const isLong = name.length > MAX_TOKEN_LENGTH && name.includes(" ");
    if (!(isLong || isMessage(name, MAX_WORDS.name)) || this.#keepText.includes(EVENT_NAME)) return name;
    onRemove({ in: "event", event: REMOVED_NAME, key: EVENT_NAME, reason: "undeclared", freeText: true });
    return REMOVED_NAME;
  }

  #statusMessage(text: string | null, stripped: { attributes: Attributes }[], onRemove: OnRemove): string | null {
    if (text === null || isFixedText(text) || this.#keepText.includes(STATUS_MESSAGE)) return text;
    // An error's type or an outcome says nothing that the stripped span does not say already.
    if (stripped.some(({ attributes }) => Object.values(attributes).includes(text))) return text;
    onRemove({ in: "status", key: STATUS_MESSAGE, reason: "content" });
    return null;
  }

  /** Vendors put users' ids there. OpenTelemetry's own member holds the sampling threshold, which counts depend on. */
  #traceState(state: string | undefined, where: "attribute" | "link", onRemove: OnRemove): string | undefined {
    if (!state || this.#keepText.includes(TRACE_STATE)) return state;
    const own = state.split(",").find((member) => member.trim().startsWith("ot="));
    if (own === state) return state;
    onRemove({ in: where, key: TRACE_STATE, reason: "sensitive" });
    return own?.trim();
  }
}

/** What a name says that the attributes do not, such as `execute_tool` before a tool's name of many words. */
function beyond(attributes: Attributes, name: string): string {
  const phrases = Object.values(attributes).filter((value) => typeof value === "string" && /[\s/]|[^ -~]/.test(value));
  return phrases.reduce<string>((rest, phrase) => rest.replace(phrase as string, ""), name);
}

/** Spans share a resource or a scope, and writers group them by that object, so they must share its copy too. */
function sharing<Shared extends object>(strip: (shared: Shared, onRemove: OnRemove) => Shared) {
  const resultOf = perShared((shared: Shared) => {
    const places: ContentPlace[] = [];
    return { stripped: strip(shared, (place) => places.push(place)), places };
  });
  return (shared: Shared, onRemove: OnRemove): Shared => {
    const { stripped, places } = resultOf(shared);
    for (const place of places) onRemove(place);
    return stripped;
  };
}

/** The original, if it has these values already. A field that becomes `undefined` is left out of the copy. */
function withChanges<Original extends object>(original: Original, changes: Partial<Original>): Original {
  let copy: Partial<Original> | undefined;
  for (const field in changes) {
    if (changes[field] === original[field]) continue;
    copy ??= { ...original };
    if (changes[field] === undefined) delete copy[field];
    else copy[field] = changes[field];
  }
  return (copy ?? original) as Original;
}

/** The same list, if no item changed. */
function mapChanged<Item>(items: Item[], change: (item: Item) => Item): Item[] {
  const changed = items.map(change);
  return changed.every((item, index) => item === items[index]) ? items : changed;
}

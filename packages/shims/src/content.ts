import { lazy } from "#common";
import type { Conventions, Signal } from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { createContentKeys } from "./content-keys.js";
import { AttributeDraft } from "./draft.js";
import { framesOf, holdsMessage, isFixedText } from "./error-text.js";
import { textOf } from "./messages/shape.js";
import { SpanTypes } from "./span-types.js";

export interface ContentPlace {
  in: "attribute" | "event" | "link" | "resource" | "scope" | "status";
  /** What `keepText` would have to name to keep it. The keys of one list share a name, such as `llm.prompts.*`. */
  key: string;
  reason: "content" | "sensitive" | "undeclared";
  /** The name of the event that holds it. */
  event?: string;
}

export interface ContentOptions {
  /** Keys whose text stays. */
  keepText?: string[];
}

export interface ContentFilter {
  /** Where a span of any version or dialect holds content, error text included. */
  find(record: SpanRecord): ContentPlace[];
  /** A copy of the span without it, or the span itself if it has none. Error types and stack frames stay. */
  strip(record: SpanRecord, onRemove?: (place: ContentPlace) => void): SpanRecord;
  isContentKey(key: string): boolean;
}

/** Gives the name to report an attribute by, if it is content on a span or link, or on the named event. */
type ContentTest = (attributes: Attributes, key: string, event?: string) => string | undefined;

const STACK = "exception.stacktrace";

/** Keys that hold settings, with content among them only when one of these fields is there. */
const MIXED_KEYS = new Map([
  [
    "llm.invocation_parameters",
    /"(?:instructions|system|system_instruction|prompt|input|messages|contents|prediction)"/,
  ],
  ["embedding.invocation_parameters", /"input"/],
  // It is meant for a schema, but some instrumentations put the arguments there.
  ["tool.parameters", /^(?!.*"properties"\s*:).*":/s],
  ["ai.response.providerMetadata", /"(?:logprobs|text|content|reasoning\w*|grounding\w*)"\s*:\s*[["{]/],
]);

/** The conventions' older events for messages, whose attributes have plain names such as `content`. */
const MESSAGE_EVENT = /^gen_ai\.(?:\w+\.message|choice)$/;
const MESSAGE_FIELD = /^(?:content|message|tool_calls)(?:\.|$)/;

export function createContentFilter(conventions: Conventions, { keepText = [] }: ContentOptions = {}): ContentFilter {
  const nameOf = createContentTest(conventions);
  const test: ContentTest = (attributes, key, event) => {
    const name = nameOf(attributes, key, event);
    return name !== undefined && keepText.includes(name) ? undefined : name;
  };
  return {
    find: (record) => findContent(record, test),
    strip: (record, onRemove) => stripContent(record, test, onRemove),
    isContentKey: (key) => test({}, key) !== undefined,
  };
}

function createContentTest(conventions: Conventions): ContentTest {
  const contentKey = createContentKeys(conventions);
  const isDeclaredElsewhere = createBareKeyTest(conventions);
  return (attributes, key, event) => {
    if (key === STACK) return holdsMessage(attributes) ? key : undefined;
    if (event !== undefined && MESSAGE_FIELD.test(key) && MESSAGE_EVENT.test(event)) return key;
    const name = contentKey(key);
    if (name === null) return MIXED_KEYS.get(key)?.test(textOf(attributes[key])) ? key : undefined;
    // An event's error or reason may be a fixed text. As a tool's result, `expired` is content.
    const isFixed = event !== undefined && isFixedText(attributes[key]);
    return isFixed || isDeclaredElsewhere(key, event) ? undefined : name;
  };
}

/** A key without a namespace, such as `reason`, is ours only on the events that declare it. */
function createBareKeyTest({ model }: Conventions): (key: string, event: string | undefined) => boolean {
  const types = lazy(() => new SpanTypes(model, []));
  const declares = (key: string) => (signal: Signal) => signal.attributes.some((use) => use.key === key);
  const eventsByKey = new Map(
    model.attributes
      .filter(({ id, content }) => content && !id.includes(".") && !model.spans.some(declares(id)))
      .map(({ id }) => [id, model.events.filter(declares(id)).map((event) => event.id)]),
  );
  return (key, event) => {
    const events = eventsByKey.get(key);
    return events !== undefined && events.length > 0 && (event === undefined || !types().isEvent(event, events));
  };
}

function findContent(record: SpanRecord, test: ContentTest): ContentPlace[] {
  const places: ContentPlace[] = [];
  for (const key of namesIn(record.attributes, test)) places.push({ in: "attribute", key, reason: "content" });
  for (const { attributes, name } of record.events) {
    for (const key of namesIn(attributes, test, name))
      places.push({ in: "event", event: name, key, reason: "content" });
  }
  for (const { attributes } of record.links) {
    for (const key of namesIn(attributes, test)) places.push({ in: "link", key, reason: "content" });
  }
  if (hasErrorText(record, test)) places.push({ in: "status", key: "status_message", reason: "content" });
  return places;
}

function namesIn(attributes: Attributes, test: ContentTest, event?: string): string[] {
  const names: string[] = [];
  for (const key in attributes) {
    const name = test(attributes, key, event);
    if (name !== undefined && !names.includes(name)) names.push(name);
  }
  return names;
}

function hasErrorText({ status_message: text, attributes, events }: SpanRecord, test: ContentTest): boolean {
  if (text === null || isFixedText(text)) return false;
  // An error's type or an outcome says nothing that the span does not say already.
  const repeats = (values: Attributes, event?: string) =>
    Object.keys(values).some((key) => values[key] === text && test(values, key, event) === undefined);
  return !repeats(attributes) && !events.some((event) => repeats(event.attributes, event.name));
}

function stripContent(record: SpanRecord, test: ContentTest, onRemove?: (place: ContentPlace) => void): SpanRecord {
  const places = findContent(record, test);
  if (places.length === 0) return record;
  for (const place of places) onRemove?.(place);
  return {
    ...withoutContent(record, test),
    events: record.events.map((event) => withoutContent(event, test, event.name)),
    links: record.links.map((link) => withoutContent(link, test)),
    status_message: hasErrorText(record, test) ? null : record.status_message,
  };
}

function withoutContent<Holder extends { attributes: Attributes }>(holder: Holder, test: ContentTest, event?: string) {
  const { attributes } = holder;
  const draft = new AttributeDraft(attributes, () => {});
  for (const key in attributes) {
    if (test(attributes, key, event) === undefined) continue;
    const frames = key === STACK && framesOf(attributes);
    if (frames) draft.set(key, frames);
    else draft.take(key);
  }
  return { ...holder, attributes: draft.attributes };
}

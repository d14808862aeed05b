import { lazy } from "#common";
import type { Conventions } from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { createContentKeys } from "./content-keys.js";
import { AttributeDraft } from "./draft.js";
import { SpanTypes } from "./span-types.js";
import { framesOf, holdsMessage, type Thrown } from "./stack.js";

export type ContentPlace =
  { in: "attribute" | "link"; key: string } | { in: "event"; event: string; key: string } | { in: "status" };

export interface ContentFilter {
  /** Where a span of any version or dialect holds content, error text included. */
  find(record: SpanRecord): ContentPlace[];
  /** The span without it. Error types and stack frames stay. The record that is given is not changed. */
  strip(record: SpanRecord): SpanRecord;
  isContentKey(key: string): boolean;
}

const STACK = "exception.stacktrace";

/** Texts that libraries write in place of a message, and AG2's own reasons for closing a channel or ending a task. */
const FIXED_TEXT =
  /^(?:|AI SDK operation failed|\d+ dispatch failure\(s\)|expired|ttl_expired|invite_timeout|explicit_close|(?:consulting|sequence)_complete|expectation_violated:\w+)$/;

/** Keys that hold settings, with content among them only when one of these fields is there. */
const MIXED_KEYS = new Map([
  [
    "llm.invocation_parameters",
    /"(?:instructions|system|system_instruction|prompt|input|messages|contents|prediction)"/,
  ],
  ["embedding.invocation_parameters", /"input"/],
  ["ai.response.providerMetadata", /"(?:logprobs|text|content|reasoning\w*|grounding\w*)"\s*:\s*[["{]/],
]);

/** The conventions' older events for messages, whose attributes have plain names such as `content`. */
const MESSAGE_EVENT = /^gen_ai\.(?:\w+\.message|choice)$/;
const MESSAGE_FIELD = /^(?:content|message|tool_calls)(?:\.|$)/;

export function createContentFilter(conventions: Conventions): ContentFilter {
  const contentKey = createContentKeys(conventions);
  const isDeclaredElsewhere = createBareKeyTest(conventions);

  /** The name to report, if this attribute of a span, a link or the named event is content. */
  const contentName = (attributes: Attributes, key: string, event?: string): string | undefined => {
    const value = attributes[key];
    if (key === STACK) return holdsMessage(String(value), thrownIn(attributes)) ? key : undefined;
    if (event !== undefined && MESSAGE_FIELD.test(key) && MESSAGE_EVENT.test(event)) return key;
    const name = contentKey(key);
    if (name === null) return MIXED_KEYS.get(key)?.test(String(value)) ? key : undefined;
    // An event's error or reason may be a fixed text. As a tool's result, `expired` is content.
    const isFixed = event !== undefined && typeof value === "string" && FIXED_TEXT.test(value);
    return isFixed || isDeclaredElsewhere(key, event) ? undefined : name;
  };

  const namesIn = (attributes: Attributes, event?: string): string[] => {
    const names: string[] = [];
    for (const key in attributes) {
      const name = contentName(attributes, key, event);
      if (name !== undefined && !names.includes(name)) names.push(name);
    }
    return names;
  };

  const stripped = <Holder extends { attributes: Attributes }>(holder: Holder, event?: string): Holder => {
    const { attributes } = holder;
    const draft = new AttributeDraft(attributes, () => {});
    for (const key in attributes) {
      if (contentName(attributes, key, event) === undefined) continue;
      const message = attributes["exception.message"];
      const frames = key === STACK && framesOf(String(attributes[key]), message?.toString(), thrownIn(attributes));
      if (frames) draft.set(key, frames);
      else draft.take(key);
    }
    return draft.revision === 0 ? holder : { ...holder, attributes: draft.attributes };
  };

  const hasErrorText = ({ status_message: text, attributes, events }: SpanRecord): boolean => {
    if (text === null || FIXED_TEXT.test(text)) return false;
    // An error's type or an outcome says nothing that the span does not say already.
    const repeats = (values: Attributes, event?: string) =>
      Object.keys(values).some((key) => values[key] === text && contentName(values, key, event) === undefined);
    return !repeats(attributes) && !events.some((event) => repeats(event.attributes, event.name));
  };

  const find = (record: SpanRecord): ContentPlace[] => [
    ...namesIn(record.attributes).map((key) => ({ in: "attribute", key }) as const),
    ...record.events.flatMap(({ attributes, name }) =>
      namesIn(attributes, name).map((key) => ({ in: "event", event: name, key }) as const),
    ),
    ...record.links.flatMap(({ attributes }) => namesIn(attributes).map((key) => ({ in: "link", key }) as const)),
    ...(hasErrorText(record) ? [{ in: "status" } as const] : []),
  ];

  return {
    find,
    strip: (record) => ({
      ...stripped(record),
      events: record.events.map((event) => stripped(event, event.name)),
      links: record.links.map((link) => stripped(link)),
      status_message: hasErrorText(record) ? null : record.status_message,
    }),
    isContentKey: (key) => contentKey(key) !== null && !isDeclaredElsewhere(key, undefined),
  };
}

function thrownIn(attributes: Attributes): Thrown {
  return { type: attributes["exception.type"]?.toString(), isHarmless: (message) => FIXED_TEXT.test(message) };
}

/** A key without a namespace, such as `reason`, is ours only on the events that declare it. */
function createBareKeyTest({ model }: Conventions): (key: string, event: string | undefined) => boolean {
  const types = lazy(() => new SpanTypes(model, []));
  const declares = (key: string) => (signal: { attributes: { key: string }[] }) =>
    signal.attributes.some((use) => use.key === key);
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

import { perShared } from "#common";
import {
  type Attributes,
  type InstrumentationScope,
  type Origin,
  SPAN_KINDS,
  type SpanEvent,
  type SpanLink,
  type SpanRecord,
  STATUS_CODES,
} from "./record.js";
import { type HrTime, timestampFromHrTime } from "./time.js";

type SdkAttributes = Readonly<Record<string, unknown>>;

interface SdkContext {
  traceId: string;
  spanId: string;
  traceFlags: number;
  isRemote?: boolean;
  traceState?: { serialize(): string };
}

/** The part of the SDK's `ReadableSpan` that a record holds, spelt out so that no SDK is needed to use it. */
export interface SdkSpan {
  readonly name: string;
  readonly kind: number;
  spanContext(): SdkContext;
  readonly parentSpanContext?: SdkContext;
  readonly startTime: HrTime;
  readonly endTime: HrTime;
  readonly status: { code: number; message?: string };
  readonly attributes: SdkAttributes;
  readonly events: readonly {
    name: string;
    time: HrTime;
    attributes?: SdkAttributes;
    droppedAttributesCount?: number;
  }[];
  readonly links: readonly { context: SdkContext; attributes?: SdkAttributes; droppedAttributesCount?: number }[];
  readonly resource: { attributes: SdkAttributes; schemaUrl?: string; asyncAttributesPending?: boolean };
  readonly instrumentationScope: { name: string; version?: string; schemaUrl?: string };
  readonly droppedAttributesCount: number;
  readonly droppedEventsCount: number;
  readonly droppedLinksCount: number;
}

/** Bits of the `flags` of a span or link in OTLP. */
export const REMOTENESS_KNOWN = 0x100;
export const REMOTE = 0x200;

/** The record shares the span's attribute objects, so copy them before changing them. */
export function fromSdkSpan(span: SdkSpan): SpanRecord {
  const context = span.spanContext();
  const record: SpanRecord = {
    attributes: span.attributes as Attributes,
    end: timestampFromHrTime(span.endTime),
    events: span.events.map(eventOf),
    // The API numbers its kinds from INTERNAL.
    kind: SPAN_KINDS[span.kind + 1] ?? "UNSPECIFIED",
    links: span.links.map(linkOf),
    name: span.name,
    parent_span_id: span.parentSpanContext?.spanId ?? null,
    span_id: context.spanId,
    start: timestampFromHrTime(span.startTime),
    status: STATUS_CODES[span.status.code] ?? "UNSET",
    status_message: span.status.message || null,
    trace_id: context.traceId,
    ...originOf(span.resource, span.instrumentationScope),
    flags: flagsOf(context.traceFlags, span.parentSpanContext?.isRemote),
  };
  const traceState = context.traceState?.serialize();
  if (traceState) record.trace_state = traceState;
  if (span.resource.schemaUrl) record.resource_schema_url = span.resource.schemaUrl;
  if (span.droppedAttributesCount) record.dropped_attributes_count = span.droppedAttributesCount;
  if (span.droppedEventsCount) record.dropped_events_count = span.droppedEventsCount;
  if (span.droppedLinksCount) record.dropped_links_count = span.droppedLinksCount;
  return record;
}

/** The same objects for all that comes from one of the SDK's resources and scopes. */
export function originOf(resource: SdkSpan["resource"], scope: SdkSpan["instrumentationScope"]): Origin {
  // Until a resource has all its attributes, its copy must not be remembered.
  const settled = resource.asyncAttributesPending ? { attributes: resource.attributes } : resource;
  return { resource: resourceOf(settled), scope: scopeOf(scope) };
}

function flagsOf(traceFlags: number, remote: boolean | undefined): number {
  return traceFlags | REMOTENESS_KNOWN | (remote ? REMOTE : 0);
}

function eventOf({ name, time, attributes = {}, droppedAttributesCount }: SdkSpan["events"][number]): SpanEvent {
  const event: SpanEvent = { at: timestampFromHrTime(time), attributes: attributes as Attributes, name };
  if (droppedAttributesCount) event.dropped_attributes_count = droppedAttributesCount;
  return event;
}

function linkOf({ context, attributes = {}, droppedAttributesCount }: SdkSpan["links"][number]): SpanLink {
  const link: SpanLink = { attributes: attributes as Attributes, span_id: context.spanId, trace_id: context.traceId };
  const traceState = context.traceState?.serialize();
  if (traceState) link.trace_state = traceState;
  if (context.isRemote) link.flags = flagsOf(context.traceFlags, true);
  if (droppedAttributesCount) link.dropped_attributes_count = droppedAttributesCount;
  return link;
}

const resourceOf = perShared(({ attributes }: SdkSpan["resource"]) => ({ ...attributes }) as Attributes);

const scopeOf = perShared(
  ({ name, version, schemaUrl }: SdkSpan["instrumentationScope"]): InstrumentationScope => ({
    name,
    ...(version && { version }),
    ...(schemaUrl && { schema_url: schemaUrl }),
  }),
);

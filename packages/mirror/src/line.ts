import { isValidSpanId, isValidTraceId } from "@opentelemetry/api";
import {
  fromSdkSpan,
  toPythonJson as json,
  type SdkSpan,
  type SpanLink,
  sharedText,
  toMirrorLine,
} from "#records/core";

const USUAL_RECORD_FIELDS = 15;
const USUAL_LINK_FIELDS = 3;
const sharedJson = /* @__PURE__ */ sharedText<object>(json);

/**
 * What `toMirrorLine` writes for the span, with its line end. That takes any record, and sorts and escapes every field.
 * The SDK's ids, times and enums need neither, so a span with no rare field fills a template, in a third less time.
 */
export function lineOf(span: SdkSpan): string {
  const record = fromSdkSpan(span);
  if (Object.keys(record).length !== USUAL_RECORD_FIELDS) return `${toMirrorLine(record)}\n`;
  const parent = record.parent_span_id === null ? "null" : `"${record.parent_span_id}"`;
  return `{"attributes": ${json(record.attributes)}, "end": "${record.end}", "events": ${json(record.events)}, \
"flags": ${record.flags}, "kind": "${record.kind}", "links": [${linksText(record.links)}], \
"name": ${json(record.name)}, "parent_span_id": ${parent}, "resource": ${sharedJson(record.resource as object)}, \
"scope": ${sharedJson(record.scope as object)}, "span_id": "${record.span_id}", "start": "${record.start}", \
"status": "${record.status}", "status_message": ${json(record.status_message)}, "trace_id": "${record.trace_id}"}\n`;
}

function linksText(links: SpanLink[]): string {
  let text = "";
  for (const link of links) text += text === "" ? linkText(link) : `, ${linkText(link)}`;
  return text;
}

/** The SDK does not check a link's ids, so they could be any text. */
function linkText(link: SpanLink): string {
  const { attributes, span_id: spanId, trace_id: traceId } = link;
  if (Object.keys(link).length !== USUAL_LINK_FIELDS || !isValidSpanId(spanId) || !isValidTraceId(traceId))
    return json(link);
  return `{"attributes": ${json(attributes)}, "span_id": "${spanId}", "trace_id": "${traceId}"}`;
}

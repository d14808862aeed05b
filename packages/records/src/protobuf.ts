// OTLP's protobuf encoding, to and from its JSON encoding. Loaded only when it is needed.
import protobuf from "protobufjs/light.js";
import type { JsonObject } from "./read/json.js";
import { MAX_DEPTH } from "./read/limits.js";

/** Each message's fields in the order of their numbers, as `name type`. A gap in the numbers is an empty string. */
const MESSAGES = {
  Request: ["resourceSpans ResourceSpans[]"],
  Response: ["partialSuccess PartialSuccess"],
  PartialSuccess: ["rejectedSpans int64", "errorMessage string"],
  RpcStatus: ["code int32", "message string"],
  ResourceSpans: ["resource Resource", "scopeSpans ScopeSpans[]", "schemaUrl string"],
  Resource: ["attributes KeyValue[]", "droppedAttributesCount uint32", "entityRefs EntityRef[]"],
  EntityRef: ["schemaUrl string", "type string", "idKeys string[]", "descriptionKeys string[]"],
  ScopeSpans: ["scope Scope", "spans Span[]", "schemaUrl string"],
  Scope: ["name string", "version string", "attributes KeyValue[]", "droppedAttributesCount uint32"],
  Span: [
    "traceId bytes",
    "spanId bytes",
    "traceState string",
    "parentSpanId bytes",
    "name string",
    "kind int32",
    "startTimeUnixNano fixed64",
    "endTimeUnixNano fixed64",
    "attributes KeyValue[]",
    "droppedAttributesCount uint32",
    "events Event[]",
    "droppedEventsCount uint32",
    "links Link[]",
    "droppedLinksCount uint32",
    "status Status",
    "flags fixed32",
  ],
  Event: ["timeUnixNano fixed64", "name string", "attributes KeyValue[]", "droppedAttributesCount uint32"],
  Link: [
    "traceId bytes",
    "spanId bytes",
    "traceState string",
    "attributes KeyValue[]",
    "droppedAttributesCount uint32",
    "flags fixed32",
  ],
  Status: ["", "message string", "code int32"],
  KeyValue: ["key string", "value AnyValue"],
  AnyValue: [
    "stringValue string",
    "boolValue bool",
    "intValue int64",
    "doubleValue double",
    "arrayValue ArrayValue",
    "kvlistValue KeyValueList",
    "bytesValue bytes",
  ],
  ArrayValue: ["values AnyValue[]"],
  KeyValueList: ["values KeyValue[]"],
};

export type MessageName = "Request" | "Response" | "RpcStatus";

const root = new protobuf.Root();
for (const [name, declarations] of Object.entries(MESSAGES)) {
  const fields: Record<string, protobuf.IField> = {};
  declarations.forEach((declaration, at) => {
    const [, field, type, list] = /^(\w+) (\w+)(\[\])?$/.exec(declaration) ?? [];
    if (field && type) fields[field] = { id: at + 1, type, rule: list && "repeated" };
  });
  const oneofs = name === "AnyValue" ? { value: { oneof: Object.keys(fields) } } : undefined;
  root.add(protobuf.Type.fromJSON(name, { fields, oneofs }));
}

// A map takes three messages for each level.
protobuf.util.recursionLimit = protobuf.Reader.recursionLimit = MAX_DEPTH * 3 + 16;

/** Throws if the bytes are not such a message. */
export function decodeMessage(name: MessageName, bytes: Uint8Array): JsonObject {
  const type = root.lookupType(name);
  const message = type.toObject(type.decode(bytes), { longs: String, bytes: String, json: true });
  convertIds(message, (base64) => Buffer.from(base64, "base64").toString("hex"));
  return message;
}

/** Takes the message over: its ids are changed in place. */
export function encodeMessage(name: MessageName, message: JsonObject): Uint8Array {
  const type = root.lookupType(name);
  convertIds(message, (hex) => Buffer.from(hex, "hex"));
  return type.encode(type.fromObject(message)).finish();
}

/** OTLP/JSON departs from protobuf's own JSON in writing ids in hex. */
function convertIds(message: JsonObject, convert: (id: string) => unknown): void {
  for (const field of ["traceId", "spanId", "parentSpanId"]) {
    if (typeof message[field] === "string") message[field] = convert(message[field]);
  }
  const parts = message.resourceSpans ?? message.scopeSpans ?? message.spans ?? message.links;
  if (Array.isArray(parts)) for (const part of parts) convertIds(part, convert);
}

const [VARINT, FIXED64, DELIMITED] = [0, 1, 2];
const tag = (field: number, wireType: number): number => (field << 3) | wireType;

/** Requests of all signals have one outline, so the fields of the first item tell them apart. */
export function otherSignalOf(request: Uint8Array): "metrics" | "logs" | undefined {
  const item = [1, 2, 2].reduce<Uint8Array | undefined>(
    (message, field) => message && fieldsOf(message).get(tag(field, DELIMITED)),
    request,
  );
  const fields = fieldsOf(item ?? new Uint8Array());
  if (fields.has(tag(7, FIXED64)) || fields.has(tag(8, FIXED64))) return undefined;
  if (fields.has(tag(1, FIXED64)) || fields.has(tag(11, FIXED64)) || fields.has(tag(2, VARINT))) return "logs";
  const hasIds = fields.get(tag(1, DELIMITED))?.length === 16 && fields.get(tag(2, DELIMITED))?.length === 8;
  return hasIds || fields.size === 0 ? undefined : "metrics";
}

/** A message's tags, each with the bytes of its last value if that is delimited. */
function fieldsOf(message: Uint8Array): Map<number, Uint8Array | undefined> {
  const fields = new Map<number, Uint8Array | undefined>();
  for (const reader = protobuf.Reader.create(message); reader.pos < reader.len; ) {
    const next = reader.uint32();
    fields.set(next, (next & 7) === DELIMITED ? reader.bytes() : void reader.skipType(next & 7));
  }
  return fields;
}

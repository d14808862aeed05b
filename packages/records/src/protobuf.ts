// OTLP's protobuf encoding, to and from its JSON encoding. Loaded only when it is needed.
// The messages are walked here, since protobufjs's own codecs share one limit on depth with the whole process.
import protobuf from "protobufjs/minimal.js";
import { memoize } from "#common";
import type { JsonObject } from "./read/json.js";
import { MAX_JSON_DEPTH, TooDeep } from "./read/limits.js";

/** Each message's fields in the order of their numbers, as `name type`. A gap in the numbers is an empty string. */
const MESSAGES: Record<string, string[]> = {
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
    "traceId hex",
    "spanId hex",
    "traceState string",
    "parentSpanId hex",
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
    "traceId hex",
    "spanId hex",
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
    "bytesValue base64",
  ],
  ArrayValue: ["values AnyValue[]"],
  KeyValueList: ["values KeyValue[]"],
};

export type MessageName = "Request" | "Response" | "RpcStatus";

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];
const tag = (field: number, wireType: number): number => (field << 3) | wireType;

type Scalar = [
  wireType: number,
  read: (reader: protobuf.Reader) => unknown,
  write: (writer: protobuf.Writer, value: never) => unknown,
];

/** OTLP/JSON has ids in hex, other bytes in base64, and 64-bit integers and the doubles that JSON lacks as text. */
const SCALARS: Record<string, Scalar> = {
  string: [DELIMITED, (reader) => reader.string(), (writer, value) => writer.string(value)],
  hex: bytesAs("hex"),
  base64: bytesAs("base64"),
  bool: [VARINT, (reader) => reader.bool(), (writer, value) => writer.bool(value)],
  int32: [VARINT, (reader) => reader.int32(), (writer, value) => writer.int32(value)],
  uint32: [VARINT, (reader) => reader.uint32(), (writer, value) => writer.uint32(value)],
  int64: [VARINT, (reader) => String(reader.int64()), (writer, value) => writer.int64(value)],
  fixed32: [FIXED32, (reader) => reader.fixed32(), (writer, value) => writer.fixed32(value)],
  fixed64: [FIXED64, (reader) => String(reader.fixed64()), (writer, value) => writer.fixed64(value)],
  double: [FIXED64, (reader) => finiteOrText(reader.double()), (writer, value) => writer.double(Number(value))],
};

const finiteOrText = (value: number) => (Number.isFinite(value) ? value : String(value));

function bytesAs(encoding: BufferEncoding): Scalar {
  return [
    DELIMITED,
    (reader) => (reader.bytes() as Buffer).toString(encoding),
    (writer, value: string) => writer.bytes(Buffer.from(value, encoding)),
  ];
}

const fieldsOfMessage = memoize((message: string) =>
  (MESSAGES[message] as string[]).map((declaration, at) => {
    const [name = "", type = "", list] = declaration.split(/[ []/);
    const scalar = SCALARS[type];
    return { name, type, scalar, isList: list !== undefined, tag: tag(at + 1, scalar?.[0] ?? DELIMITED) };
  }),
);

/** Throws if the bytes are not such a message. */
export function decodeMessage(name: MessageName, bytes: Buffer): JsonObject {
  return decode(name, protobuf.Reader.create(bytes), bytes.length, 0);
}

function decode(type: string, reader: protobuf.Reader, length: number, depth: number): JsonObject {
  if (depth > MAX_JSON_DEPTH) throw new TooDeep();
  const fields = fieldsOfMessage(type);
  const message: JsonObject = {};
  const end = reader.pos + length;
  while (reader.pos < end) {
    const next = reader.uint32();
    const field = fields[(next >>> 3) - 1];
    if (!field?.name || field.tag !== next) {
      reader.skipType(next & 7);
      continue;
    }
    const value = field.scalar ? field.scalar[1](reader) : decode(field.type, reader, reader.uint32(), depth + 1);
    if (field.isList && message[field.name]) (message[field.name] as unknown[]).push(value);
    else message[field.name] = field.isList ? [value] : value;
  }
  if (reader.pos > end) throw new RangeError("A field runs past the end of its message.");
  return message;
}

export function encodeMessage(type: string, message: JsonObject, writer = protobuf.Writer.create()): protobuf.Writer {
  for (const field of fieldsOfMessage(type)) {
    for (const value of [message[field.name] ?? []].flat()) {
      writer.uint32(field.tag);
      if (field.scalar) field.scalar[2](writer, value as never);
      else encodeMessage(field.type, value as JsonObject, writer.fork()).ldelim();
    }
  }
  return writer;
}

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

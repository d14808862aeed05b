// OTLP's protobuf encoding, to and from its JSON encoding. Loaded only when it is needed.
// The messages are walked here, since protobufjs's own codecs share one limit on depth with the whole process.
import protobuf from "protobufjs/minimal.js";
import { memoize } from "#common";
import type { JsonObject } from "../read/json.js";
import { MAX_JSON_DEPTH, TooDeep } from "../read/limits.js";
import type { SignalName } from "../signals.js";
import { MESSAGES, type MessageName } from "./messages.js";

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];
const tag = (field: number, wireType: number): number => (field << 3) | wireType;

interface Scalar {
  wireType: number;
  read(reader: protobuf.Reader): unknown;
  write(writer: protobuf.Writer, value: never): unknown;
}

interface Field {
  name: string;
  /** The name of a message, unless the field is a `scalar`. */
  type: string;
  scalar: Scalar | undefined;
  isList: boolean;
  tag: number;
}

/** OTLP/JSON has ids in hex, other bytes in base64, and 64-bit integers and the doubles that JSON lacks as text. */
const SCALARS: Record<string, Scalar> = {
  string: scalarOf("string", DELIMITED),
  hex: bytesAs("hex"),
  base64: bytesAs("base64"),
  bool: scalarOf("bool", VARINT),
  int32: scalarOf("int32", VARINT),
  uint32: scalarOf("uint32", VARINT),
  sint32: scalarOf("sint32", VARINT),
  fixed32: scalarOf("fixed32", FIXED32),
  int64: scalarOf("int64", VARINT, String),
  uint64: scalarOf("uint64", VARINT, String),
  fixed64: scalarOf("fixed64", FIXED64, String),
  sfixed64: scalarOf("sfixed64", FIXED64, String),
  double: {
    ...scalarOf("double", FIXED64, (value) => (Number.isFinite(value) ? value : String(value))),
    write: (writer, value) => writer.double(Number(value)),
  },
};

type Method = "string" | "bool" | "double" | `${"int" | "uint" | "sint" | "fixed" | "sfixed"}${32 | 64}`;

function scalarOf(method: Method, wireType: number, toJson = (value: unknown) => value): Scalar {
  return { wireType, read: (reader) => toJson(reader[method]()), write: (writer, value) => writer[method](value) };
}

function bytesAs(encoding: BufferEncoding): Scalar {
  return {
    wireType: DELIMITED,
    read: (reader) => (reader.bytes() as Buffer).toString(encoding),
    write: (writer, value: string) => writer.bytes(Buffer.from(value, encoding)),
  };
}

/** A message's fields, by number. */
const fieldsOf = memoize((message: string) => {
  const fields: (Field | undefined)[] = [undefined];
  for (const declaration of MESSAGES[message] ?? []) {
    const [, name = "", type = "", list, number = fields.length] = /(\w+) (\w+)(\[])? ?(\d+)?/.exec(declaration) ?? [];
    const scalar = SCALARS[type];
    fields[+number] = {
      name,
      type,
      scalar,
      isList: list !== undefined,
      tag: tag(+number, scalar?.wireType ?? DELIMITED),
    };
  }
  return fields;
});

/** Throws if the bytes are not such a message. */
export function decodeMessage(name: MessageName, bytes: Buffer): JsonObject {
  return decode(name, protobuf.Reader.create(bytes), bytes.length, 0);
}

function decode(type: string, reader: protobuf.Reader, length: number, depth: number): JsonObject {
  if (depth > MAX_JSON_DEPTH) throw new TooDeep();
  const fields = fieldsOf(type);
  const message: JsonObject = {};
  const end = reader.pos + length;
  while (reader.pos < end) {
    const next = reader.uint32();
    const field = fields[next >>> 3];
    if (field?.tag === next) {
      setField(
        message,
        field,
        field.scalar ? field.scalar.read(reader) : decode(field.type, reader, reader.uint32(), depth + 1),
      );
    } else if (field?.scalar && field.isList && (next & 7) === DELIMITED) {
      // A list of numbers is usually packed into one value.
      const packed = protobuf.Reader.create(reader.bytes());
      while (packed.pos < packed.len) setField(message, field, field.scalar.read(packed));
    } else reader.skipType(next & 7);
  }
  if (reader.pos > end) throw new RangeError("A field runs past the end of its message.");
  return message;
}

function setField(message: JsonObject, { name, isList }: Field, value: unknown): void {
  if (isList && message[name]) (message[name] as unknown[]).push(value);
  else message[name] = isList ? [value] : value;
}

export function encodeMessage(name: MessageName, message: JsonObject): Uint8Array {
  return encode(name, message, protobuf.Writer.create()).finish();
}

function encode(type: string, message: JsonObject, writer: protobuf.Writer): protobuf.Writer {
  for (const field of fieldsOf(type)) {
    if (!field || message[field.name] === undefined) continue;
    for (const value of field.isList ? (message[field.name] as unknown[]) : [message[field.name]]) {
      writer.uint32(field.tag);
      if (field.scalar) field.scalar.write(writer, value as never);
      else encode(field.type, value as JsonObject, writer.fork()).ldelim();
    }
  }
  return writer;
}

/** Requests of all signals have one outline, so the fields of the first item tell them apart. */
export function signalOfRequest(request: Uint8Array): SignalName {
  const inside = (messages: Uint8Array[], field: number) =>
    messages.flatMap((message) => valuesOf(message).get(tag(field, DELIMITED)) ?? []);
  const [item] = [1, 2, 2].reduce(inside, [request]);
  const values = valuesOf(item ?? new Uint8Array());
  if (values.size === 0 || values.has(tag(7, FIXED64)) || values.has(tag(8, FIXED64))) return "traces";
  // A span starts with its two ids, a metric with its name and description, and a log record with a time.
  const [first, second] = [1, 2].map((field) => values.get(tag(field, DELIMITED))?.[0]);
  if (!first) return "logs";
  return first.length === 16 && second?.length === 8 ? "traces" : "metrics";
}

/** A message's tags, each with its values if they are delimited. */
function valuesOf(message: Uint8Array): Map<number, Uint8Array[]> {
  const values = new Map<number, Uint8Array[]>();
  for (const reader = protobuf.Reader.create(message); reader.pos < reader.len; ) {
    const next = reader.uint32();
    if (!values.has(next)) values.set(next, []);
    if ((next & 7) === DELIMITED) values.get(next)?.push(reader.bytes());
    else reader.skipType(next & 7);
  }
  return values;
}

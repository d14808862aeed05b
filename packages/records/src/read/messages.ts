import { LENGTH_BYTES } from "../input/pieces.js";
import { decodeMessage, signalOfRequest } from "../protobuf/codec.js";
import type { JsonObject } from "./json.js";
import { TooDeep } from "./limits.js";
import type { ChunkReader } from "./reading.js";
import { readRequest } from "./request.js";
import { CUT_SHORT } from "./types.js";

/** Reads what the Collector's file exporter writes with `format: proto`. Messages are numbered as lines are. */
export function readMessages(bytes: Buffer, firstNumber: number, reading: ChunkReader): void {
  for (let start = 0, number = firstNumber; start < bytes.length; number++) {
    reading.begin(number);
    const body = start + LENGTH_BYTES;
    start = body + (body <= bytes.length ? bytes.readUInt32BE(start) : 0);
    const request = start > bytes.length ? undefined : decodeRequest(bytes.subarray(body, start));
    if (request) readRequest(request, "otlp-protobuf", reading);
    else reading.problem("broken", `the protobuf message ${start > bytes.length ? CUT_SHORT : "is not valid OTLP"}`);
    reading.end();
  }
}

function decodeRequest(message: Buffer): JsonObject | undefined {
  try {
    return decodeMessage(`${signalOfRequest(message)}Request`, message);
  } catch (error) {
    if (error instanceof TooDeep) throw error;
    return undefined;
  }
}

/** Judges a file by its first message. */
export function startsWithRequest(bytes: Buffer): boolean {
  const message = bytes.subarray(LENGTH_BYTES, LENGTH_BYTES + bytes.readUInt32BE(0));
  return message.length > 0 && decodeRequest(message) !== undefined;
}

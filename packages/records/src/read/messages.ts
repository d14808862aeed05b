import { LENGTH_BYTES } from "../input/frames.js";
import { decodeMessage, otherSignalOf } from "../protobuf.js";
import type { JsonObject } from "./json.js";
import { TooDeep } from "./limits.js";
import { readOtlp } from "./otlp.js";
import type { Reading } from "./reading.js";
import { CUT_SHORT } from "./types.js";
import { reportOtherSignal } from "./values.js";

/** Reads what the Collector's file exporter writes with `format: proto`. Messages are numbered as lines are. */
export function readMessages(bytes: Buffer, firstNumber: number, reading: Reading): void {
  for (let start = 0, number = firstNumber; start < bytes.length; number++) {
    reading.begin(number);
    const body = start + LENGTH_BYTES;
    start = body + (body <= bytes.length ? bytes.readUInt32BE(start) : 0);
    if (start > bytes.length) reading.problem("broken", `the protobuf message ${CUT_SHORT}`);
    else readOtlp(decodeRequest(bytes.subarray(body, start), reading)?.resourceSpans, "otlp-protobuf", reading);
    reading.end();
  }
}

function decodeRequest(message: Buffer, reading: Reading): JsonObject | undefined {
  try {
    const signal = otherSignalOf(message);
    if (!signal) return decodeMessage("Request", message);
    reportOtherSignal(signal, reading);
  } catch (error) {
    if (error instanceof TooDeep) throw error;
    reading.problem("broken", "the message is not valid OTLP protobuf");
  }
  return undefined;
}

/** Judges a file by its first message. */
export function whyNoSpanMessages(bytes: Buffer): string | undefined {
  try {
    const message = bytes.subarray(LENGTH_BYTES, LENGTH_BYTES + bytes.readUInt32BE(0));
    const signal = otherSignalOf(message);
    if (signal) return `holds OpenTelemetry ${signal}, not spans`;
    return message.length > 0 ? undefined : "holds no spans";
  } catch {
    return "holds no spans";
  }
}

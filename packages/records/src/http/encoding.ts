import { tried } from "#common";
import { decodeMessage, encodeMessage } from "../protobuf/codec.js";
import type { MessageName } from "../protobuf/messages.js";
import { isObject, type JsonObject } from "../read/json.js";
import type { SignalName } from "../signals.js";

export type Protocol = "http/json" | "http/protobuf";

export const CONTENT_TYPES: Record<Protocol, string> = {
  "http/json": "application/json",
  "http/protobuf": "application/x-protobuf",
};

export function protocolOf(contentType: string | undefined): Protocol | undefined {
  const mediaType = contentType?.split(";")[0]?.trim().toLowerCase();
  if (mediaType === "application/protobuf") return "http/protobuf";
  return (Object.keys(CONTENT_TYPES) as Protocol[]).find((protocol) => CONTENT_TYPES[protocol] === mediaType);
}

export function encodeBody(name: MessageName, json: string, protocol: Protocol): Uint8Array {
  return protocol === "http/json" ? Buffer.from(json) : encodeMessage(name, JSON.parse(json));
}

/** Gives nothing for a body that is not such a message, as the answers of proxies are not. */
export function decodeBody(name: MessageName, body: Buffer, protocol: Protocol | undefined): JsonObject | undefined {
  const message: unknown = tried(() =>
    protocol === "http/protobuf" ? decodeMessage(name, body) : JSON.parse(body.toString()),
  );
  return isObject(message) ? message : undefined;
}

/** One of the exporters' standard variables. That for the signal beats the general one, and an empty one is unset. */
export function exporterVariable(name: string, signal: SignalName, env: NodeJS.ProcessEnv): string | undefined {
  return env[variableFor(name, signal)]?.trim() || env[`OTEL_EXPORTER_OTLP_${name}`]?.trim() || undefined;
}

export const variableFor = (name: string, signal: SignalName): string =>
  `OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_${name}`;

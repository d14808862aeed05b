import { copyContent } from "./copy.js";

type Fields = Record<string, unknown>;

const DATA_URL = /^data:([^;,]*)[^,]{0,200};base64,/;
const DESCRIBED = /^\[.*: \d+ bytes\]$/;
const MEDIA_TYPE_KEYS = ["mimeType", "mime_type", "mediaType", "media_type"];

/** A safe copy of any value in which base64 media, at any depth, has become its type and size. */
export function withoutMedia(value: unknown): unknown {
  return strip(copyContent(value));
}

function strip(value: unknown): unknown {
  if (typeof value === "string") {
    const url = DATA_URL.exec(value);
    return url ? describeBase64(url[1], value.slice(url[0].length)) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(strip);
  const fields = value as Fields;
  for (const key in fields) {
    const item = strip(fields[key]);
    const type = typeof item === "string" && mediaTypeOf(fields, key);
    fields[key] = type && !DESCRIBED.test(item) ? describeBase64(type, item) : item;
  }
  return fields;
}

/** Base64 sits in the conventions' `blob` part, and beside a media type in providers' and MCP's content. */
function mediaTypeOf(fields: Fields, key: string): unknown {
  const isBlobPart = key === "content" && fields.type === "blob";
  if (!isBlobPart && ((key !== "data" && key !== "blob") || fields.type === "text")) return undefined;
  return MEDIA_TYPE_KEYS.map((name) => fields[name]).find(Boolean) ?? (isBlobPart && "blob");
}

function describeBase64(type: unknown, data: string): string {
  const padding = data.endsWith("==") ? 2 : Number(data.endsWith("="));
  return `[${type}: ${Math.floor((data.length - padding) * 0.75)} bytes]`;
}

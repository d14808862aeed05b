// Nobody can read base64, and one image would outweigh the rest of a page, so media is shown as its type and size.
import { isMapping, tried } from "#common";
import { formatBytes } from "../page/figures.js";

const TYPE_FIELDS = ["mime_type", "mimeType", "media_type", "mediaType"];
const DATA_FIELDS = ["data", "content", "blob", "image"];
const NAMES_A_TYPE = new RegExp(`"(?:${TYPE_FIELDS.join("|")})"`);
const DATA_URLS = /data:([\w.+-]{1,64}\/[\w.+-]{1,128})(?:;[\w.=-]{1,64}){0,4};base64,([\w+/=-]+)/g;
const QUOTED_BASE64 = /"([\w+/=-]+)"/g;

export function describeMedia(type: string, base64: string): string {
  const padding = base64.endsWith("==") ? 2 : Number(base64.endsWith("="));
  return `${type}, ${formatBytes(Math.floor(((base64.length - padding) * 3) / 4))}`;
}

/** Replaces `data:` URLs, and in JSON the data beside a media type. All else stays as it was written. */
export function withoutMedia(text: string): string {
  const rest = text.replace(DATA_URLS, (_, type, data) => `[${describeMedia(type, data)}]`);
  if (!NAMES_A_TYPE.test(rest)) return rest;
  const types = mediaTypesByData(rest);
  return rest.replace(QUOTED_BASE64, (quoted, data) => {
    const type = types.get(data);
    return type === undefined ? quoted : JSON.stringify(`[${describeMedia(type, data)}]`);
  });
}

function mediaTypesByData(json: string): Map<unknown, string> {
  const types = new Map<unknown, string>();
  const note = (_: string, value: unknown) => {
    if (!isMapping(value)) return value;
    const type = TYPE_FIELDS.map((field) => value[field]).find((candidate) => typeof candidate === "string");
    if (type && !/^text\/|json$/.test(type)) for (const field of DATA_FIELDS) types.set(value[field], type);
    return value;
  };
  // Text that is not JSON holds no such data.
  tried(() => JSON.parse(json, note));
  return types;
}

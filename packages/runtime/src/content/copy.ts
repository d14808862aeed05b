export const CUT = "...[truncated]";

const MAX_DEPTH = 64;
/** Shared references can make a small object graph unfold without end. */
const MAX_VALUES = 1e6;

/** A copy made of JSON values alone, which the application can no longer change and which cannot fail to serialise. */
export function copyContent(content: unknown): unknown {
  const ancestors: unknown[] = [];
  let values = 0;

  const copyProperty = (owner: object, key: string | number) => {
    const depth = ancestors.length;
    try {
      return copy((owner as Record<string, unknown>)[key]);
    } catch {
      ancestors.length = depth;
      return "[Unreadable]";
    }
  };

  const copy = (value: unknown): unknown => {
    values++;
    if (typeof value === "string") return value.startsWith("data:") ? value.replace(DATA_URL, describeBase64) : value;
    if (typeof value === "number" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "bigint" || value instanceof Error) return String(value);
    if (typeof value !== "object") return undefined;
    if (ancestors.includes(value)) return "[Circular]";
    if (ancestors.length > MAX_DEPTH || values > MAX_VALUES) return CUT;
    ancestors.push(value);
    const result = Array.isArray(value) ? copyArray(value) : copyObject(value as Record<string, unknown>);
    ancestors.pop();
    return result;
  };

  const copyArray = (array: unknown[]) => {
    const result = [];
    for (let index = 0; index < array.length && values <= MAX_VALUES; index++) result.push(copyProperty(array, index));
    return result;
  };

  const copyObject = (object: Record<string, unknown>) => {
    if (object.constructor !== Object) {
      const size = object instanceof Blob ? object.size : object.byteLength;
      if (typeof size === "number") return describeBinary(object.type || object.constructor.name, size);
      if (object instanceof Map || object instanceof Set) return copyArray([...object]);
    }
    if (typeof object.toJSON === "function") return copy(object.toJSON());
    let result: Record<string, unknown> = {};
    for (const key of Object.keys(object)) {
      const value = copyProperty(object, key);
      if (key === "__proto__") result = { ...result, [key]: value };
      else if (value !== undefined) result[key] = value;
    }
    // The conventions' part for inline media.
    if (result.type === "blob" && typeof result.content === "string" && !result.content.startsWith("[")) {
      result.content = describeBase64("", result.mime_type ?? "blob", result.content);
    }
    return result;
  };

  return copyProperty([content], 0);
}

const DATA_URL = /^data:([^;,]*)[^,]{0,99};base64,(.*)/s;

function describeBase64(_match: string, type: unknown, data: string): string {
  const padding = data.indexOf("=");
  return describeBinary(type, Math.floor((padding < 0 ? data.length : padding) * 0.75));
}

function describeBinary(type: unknown, bytes: number): string {
  return `[${type}: ${bytes} bytes]`;
}

export const CUT = "...[truncated]";

const MAX_DEPTH = 64;
/** Shared references can make a small object graph unfold without end. */
const MAX_VALUES = 1e6;

type Fields = Record<string, unknown>;

/**
 * A copy made of JSON values alone, which the application can no longer change and which cannot fail to serialise.
 * It keeps about `size` characters of each string, and as many items of each list: the first, and those at the end.
 */
export function copyContent(content: unknown, size = Infinity): unknown {
  const ancestors: unknown[] = [];
  let values = 0;
  const copy = (owner: object, key: string | number, depth: number): unknown => {
    try {
      let value = (owner as Fields)[key];
      if (++values > MAX_VALUES || depth > MAX_DEPTH) return CUT;
      if (typeof value === "object" && value) {
        if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
          return describeBinary(value.constructor.name, value.byteLength);
        }
        ancestors[depth] = value;
        if (ancestors.indexOf(value) < depth) return "[circular]";
        value = (value as { toJSON?: () => unknown }).toJSON?.() ?? value;
      }
      if (typeof value === "string" && value.length > size + CUT.length) {
        // Half of a surrogate pair is not valid UTF-8.
        return value.slice(0, size).replace(/\p{Cs}$/u, "") + CUT;
      }
      if (typeof value === "bigint") return `${value}`;
      if (typeof value !== "object" || !value) return value;
      if (Array.isArray(value)) {
        const kept = value.filter((_, index, all) => !index || index > all.length - size);
        return kept.map((_, index) => copy(kept, index, depth + 1));
      }
      let result: Fields = {};
      for (const name of Object.keys(value).slice(0, size + CUT.length)) {
        // Assigning this key sets the prototype, unless the object already has it.
        if (name === "__proto__") result = { ...result, [name]: 0 };
        result[name] = copy(value, name, depth + 1);
      }
      return result;
    } catch {
      return "[unreadable]";
    }
  };
  return copy([content], 0, 0);
}

export function describeBinary(type: unknown, bytes: number): string {
  return `[${type}: ${bytes} bytes]`;
}

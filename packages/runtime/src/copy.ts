const MAX_CONTENT_DEPTH = 64;

/** Shared references can make a small object graph unfold without end. */
const MAX_CONTENT_VALUES = 2e5;

export const CUT = "...[truncated]";

/** The tags of typed arrays, `ArrayBuffer`, `DataView`, `Blob` and `File`. */
const BINARY = /(Array|Buffer|View|Blob|File)$/;

type Fields = Record<string, unknown>;

/**
 * A copy made of JSON values alone, which the application can no longer change and which cannot fail to serialise.
 * It keeps about `size` characters of each string, and as many items of each list: the first, and those at the end.
 */
export function copyContent(content: unknown, size = 1e9): unknown {
  const ancestors: unknown[] = [];
  let values = 0;
  // It reads the value itself, so that a getter which throws costs only that one.
  const copy = (owner: object, key: string | number, depth: number): unknown => {
    try {
      let value = (owner as Fields)[key];
      if (++values > MAX_CONTENT_VALUES || depth > MAX_CONTENT_DEPTH) return CUT;
      if (typeof value === "object" && value) {
        const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
        if (tag && BINARY.test(tag)) {
          return `[${value.constructor.name}: ${(value as ArrayBuffer).byteLength ?? (value as Blob).size} bytes]`;
        }
        // As an async hook returns. Its value comes too late to be written.
        if (tag === "Promise") return undefined;
        ancestors[depth] = value;
        if (ancestors.indexOf(value) < depth) return "[cycle]";
        value = (value as { toJSON?: () => unknown }).toJSON?.() ?? value;
      }
      if (typeof value === "string" && value.length > size + CUT.length) {
        // Half of a surrogate pair is not valid UTF-8.
        return value.slice(0, size).replace(/\p{Cs}$/u, "") + CUT;
      }
      if (typeof value === "bigint") return `${value}`;
      if (typeof value !== "object" || !value) return value;
      if (Array.isArray(value)) {
        const items = [];
        let index = 0;
        while (index < value.length && values <= MAX_CONTENT_VALUES) {
          items.push(copy(value, index, depth + 1));
          // In a long list, this skips from the first item to the last ones.
          index = Math.max(index, value.length - size) + 1;
        }
        return items;
      }
      let fields: Fields = {};
      let room = size + CUT.length;
      for (const name in value) {
        if (!room--) break;
        // Assigning this key sets the prototype, unless the object already has it.
        if (name === "__proto__") fields = { ...fields, [name]: 0 };
        fields[name] = copy(value, name, depth + 1);
      }
      return fields;
    } catch {
      return "[error]";
    }
  };
  return copy([content], 0, 0);
}

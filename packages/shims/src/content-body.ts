import { type Attributes, type AttributeValue, setAttribute } from "#records/core";
import { type Holder, type OnRemove, stripAttributes } from "./content-attributes.js";
import type { KeyRules } from "./content-keys.js";
import { isStructure } from "./json.js";

/** A body that is judged whole goes by this name, in reports and in `keepText`. */
const BODY = "body";

/**
 * A log record's body without the text that must go, or the body itself if it has none. The fields of an event's body
 * are judged as keys, each by its path, such as `message.tool_calls.id`.
 */
export function stripBody(
  body: AttributeValue,
  rules: KeyRules,
  event: string | undefined,
  onRemove: OnRemove,
): AttributeValue {
  const holder: Holder = { in: "body", event };

  const stripValue = (value: AttributeValue, path: string): AttributeValue | undefined => {
    if (rules(path).hasSafeFields && rules(path).privacy !== "kept") {
      if (isMap(value)) return stripFields(value, `${path}.`);
      if (Array.isArray(value) && value.every(isMap)) {
        const items = value.map((item) => stripFields(item, `${path}.`));
        return items.every((item, at) => item === value[at]) ? value : items;
      }
    }
    const kept = stripAttributes({ [path]: value }, rules, holder, onRemove);
    return Object.hasOwn(kept, path) ? kept[path] : undefined;
  };

  const stripFields = (fields: Attributes, prefix: string): Attributes => {
    const kept: Attributes = {};
    let isChanged = false;
    for (const [key, value] of Object.entries(fields)) {
      const rest = stripValue(value, prefix + key);
      if (rest !== undefined) setAttribute(kept, key, rest);
      isChanged ||= !Object.is(rest, value);
    }
    return isChanged ? kept : fields;
  };

  const hasFields = event !== undefined && isMap(body) && rules(BODY).privacy !== "kept";
  return hasFields ? stripFields(body, "") : (stripValue(body, BODY) ?? null);
}

const isMap = (value: AttributeValue): value is Attributes => isStructure(value) && !Array.isArray(value);

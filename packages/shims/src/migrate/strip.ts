import { dropUnknownFields, type SpanRecord } from "#records";
import type { ContentFilter } from "../content.js";
import type { ContentPlace } from "../content-attributes.js";

/** Gives a function that removes a span's content, also from fields that no format defines. */
export function createStripper(
  filter: ContentFilter,
  onRemove: (place: ContentPlace) => void,
): (record: SpanRecord) => SpanRecord {
  return (record) => {
    let hasDropped = false;
    // Such a field is judged as an undeclared attribute would be.
    dropUnknownFields(record, (name, value) => {
      const field = { [name]: value };
      const stays = filter.stripAttributes(field, { in: "attribute" }, onRemove) === field;
      hasDropped ||= !stays;
      return stays;
    });
    const stripped = filter.strip(record, onRemove);
    return hasDropped ? { ...stripped } : stripped;
  };
}

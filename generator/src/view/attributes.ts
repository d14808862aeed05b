import type { Attribute, Documented } from "#model";
import { isContent } from "../targets/typescript/fields.js";

export function attributeView(attribute: Attribute) {
  const { id, registry, type, template = false, members = [], closed = false, examples = [] } = attribute;
  const { minimum, maximum, pattern } = attribute;
  return {
    key: id,
    registry,
    type,
    scalar: type.replace("[]", ""),
    list: type.endsWith("[]"),
    template,
    content: isContent(attribute),
    members: members.map((member) => ({ id: member.id, value: member.value, ...documented(member) })),
    closed,
    minimum,
    maximum,
    pattern,
    examples,
    ...documented(attribute),
  };
}

export function documented({ brief, note = "", stability, deprecated }: Documented) {
  const advice = [deprecated?.renamedTo && `Use ${deprecated.renamedTo}.`, deprecated?.note];
  return { brief, note, stability, deprecated: deprecated ? ["Deprecated.", ...advice].filter(Boolean).join(" ") : "" };
}

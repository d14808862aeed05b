import type { Attribute, Documented } from "#model";
import { isContent } from "../targets/typescript/fields.js";

export function attributeView(attribute: Attribute) {
  const { id, registry, type, template = false, members = [] } = attribute;
  return {
    key: id,
    registry,
    type,
    scalar: type.replace("[]", ""),
    list: type.endsWith("[]"),
    template,
    content: isContent(attribute),
    members: members.map((member) => ({ id: member.id, value: member.value, ...documented(member) })),
    ...documented(attribute),
  };
}

export function documented({ brief, stability, deprecated }: Documented) {
  const advice = [deprecated?.renamedTo && `Use ${deprecated.renamedTo}.`, deprecated?.note];
  return { brief, stability, deprecated: deprecated ? ["Deprecated.", ...advice].filter(Boolean).join(" ") : "" };
}

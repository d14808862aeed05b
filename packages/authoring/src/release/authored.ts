import type { Change, Condition, EnumMember, Requirement } from "#model";

/** A change as versions.yaml spells it. Keys without a value are `undefined`, which YAML leaves out. */
export function toAuthored(change: Change): Record<string, unknown> {
  return { ...spell(change), note: change.note };
}

function spell(change: Change): Record<string, unknown> {
  switch (change.op) {
    case "add":
      return { add: change.section, ids: change.ids };
    case "remove":
      return { remove: change.section, resolved: change.definition };
    case "rename":
      return {
        rename: change.section,
        from: change.from,
        to: change.to,
        on: change.on,
        down_when: spellCondition(change.downWhen),
      };
    case "map_values": {
      const allText = change.values.flat().every((value) => typeof value === "string" && !/^\d+$/.test(value));
      return { map_values: change.key, values: allText ? Object.fromEntries(change.values) : change.values };
    }
    case "add_values":
      return { add_values: change.key, values: change.values };
    case "remove_values":
      return { remove_values: change.key, members: change.members.map(spellMember) };
    case "level": {
      const { keys, on, from, to } = change;
      return {
        level: keys,
        on,
        from: spellLevel(from),
        to: spellLevel(to),
        from_when: spellCondition(from?.when),
        to_when: spellCondition(to?.when),
      };
    }
    case "edit":
      return { edit: change.section, id: change.id, field: change.field, from: change.from, to: change.to };
    case "convert":
      return { convert: change.converter, reversible: change.reversible, on: change.on, options: change.options };
  }
}

function spellLevel(requirement: Requirement | null): unknown {
  if (!requirement) return "absent";
  return requirement.condition === undefined ? requirement.level : { [requirement.level]: requirement.condition };
}

function spellCondition(condition?: Condition): unknown {
  if (!condition) return undefined;
  const { kinds, ...rest } = condition;
  return { ...rest, kind: kinds };
}

function spellMember({ deprecated, ...member }: EnumMember): unknown {
  const { renamedTo, ...rest } = deprecated ?? {};
  return { ...member, deprecated: deprecated && { ...rest, renamed_to: renamedTo } };
}

import { compact } from "#common";
import type {
  Attribute,
  Condition,
  Deprecation,
  Documented,
  EnumMember,
  Level,
  Requirement,
  Stability,
  ValueType,
} from "#model";
import type { Authored, member } from "../format/definitions.js";
import type { Read } from "../format/shape.js";
import type { condition, requirementLevel } from "../format/values.js";
import type { Resolution } from "./context.js";

type AuthoredMember = Read<typeof member>;
type Wording = Pick<AuthoredMember, "brief" | "note" | "stability" | "deprecated">;
export type AuthoredCondition = Read<typeof condition>;

/** `inherited` fills in what a refinement or an enum member leaves out. */
export function toDocumented(authored: Wording, inherited: { brief: string; stability: Stability }): Documented {
  const { brief = inherited.brief, note, stability = inherited.stability } = authored;
  return compact({
    brief,
    note: note || undefined,
    stability: stability === "experimental" || stability === "deprecated" ? "development" : stability,
    deprecated: toDeprecation(authored),
  });
}

export const UNDOCUMENTED = { brief: "", stability: "development" } as const;

export function toDeprecation({ deprecated, stability }: Wording): Deprecation | undefined {
  if (deprecated === undefined) return stability === "deprecated" ? { reason: "unspecified" } : undefined;
  if (typeof deprecated === "string") return { reason: "unspecified", note: deprecated };
  return compact({ reason: deprecated.reason, renamedTo: deprecated.renamed_to, note: deprecated.note });
}

export function toCondition({ attributes, present, absent, kind, status }: AuthoredCondition): Condition {
  return compact({ attributes, present, absent, kinds: kind, status });
}

export function toRequirement(authored: Read<typeof requirementLevel>, when?: AuthoredCondition): Requirement {
  const [level, condition] =
    typeof authored === "string" ? [authored] : (Object.entries(authored)[0] as [string, string]);
  return compact({ level: level as Level, condition, when: when && toCondition(when) });
}

export function toMember(authored: AuthoredMember, stability: Stability): EnumMember {
  return { id: authored.id, value: authored.value ?? authored.id, ...toDocumented(authored, { brief: "", stability }) };
}

export function toAttribute(authored: Authored<"attributes">, context: Resolution): Attribute {
  const { key, type, json_schema } = authored;
  const documented = toDocumented(authored, UNDOCUMENTED);
  const members =
    typeof type === "string" ? undefined : type.members.map((item) => toMember(item, documented.stability));
  const templateOf = typeof type === "string" ? /^template\[(.+)\]$/.exec(type)?.[1] : undefined;
  const valueType = members ? typeOfMembers(members) : ((templateOf ?? type) as ValueType);
  return compact({
    id: key,
    registry: context.owner.name,
    type: valueType,
    template: templateOf ? true : undefined,
    field: authored.field ?? context.shortName(key),
    ...documented,
    members,
    closed: (typeof type !== "string" && type.closed) || undefined,
    examples: toExamples(authored.examples, valueType),
    content: authored.content || undefined,
    inherit: authored.inherit || undefined,
    minimum: authored.minimum,
    maximum: authored.maximum,
    pattern: authored.pattern,
    atMost: authored.at_most,
    jsonSchema: typeof json_schema === "string" ? undefined : json_schema,
  });
}

function typeOfMembers(members: EnumMember[]): ValueType {
  const values = members.map(({ value }) => value);
  if (typeof values[0] === "number") return values.every(Number.isInteger) ? "int" : "double";
  return typeof values[0] === "boolean" ? "boolean" : "string";
}

/** Weaver lets a single example stand without a list, even one that is itself a list. */
function toExamples(examples: unknown, type: ValueType): unknown[] | undefined {
  if (examples === undefined) return undefined;
  return Array.isArray(examples) && (!type.endsWith("[]") || examples.every(Array.isArray)) ? examples : [examples];
}

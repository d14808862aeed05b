import { compact, sortedBy } from "#common";
import { type AttributeUse, type Level, SIGNAL_SECTIONS, type SignalSection } from "#model";
import type { Authored, AuthoredUse } from "../format/definitions.js";
import { same } from "../json.js";
import { placeOf } from "../source.js";
import { checkCondition } from "./conditions.js";
import type { PartialUse, Resolution } from "./context.js";
import { declare, declaredBy, inDependencyOrder } from "./declarations.js";
import { toDeprecation, toRequirement } from "./values.js";

type AttributeReference = Extract<AuthoredUse, { ref: string }>;

export const GROUP = "attribute group";
export const GROUP_PREFIXES: Record<SignalSection, string> = {
  spans: "span.",
  events: "event.",
  metrics: "metric.",
  entities: "entity.",
};
export const STRICTNESS: Record<Level, number> = { opt_in: 0, recommended: 1, conditionally_required: 2, required: 3 };

export function resolveGroups(groups: Authored<"attribute_groups">[], context: Resolution): void {
  inDependencyOrder(declare(GROUP, declaredBy("id", groups)), ({ id, authored }, need) => {
    const acyclic = authored.attributes?.filter(
      (use) => "ref" in use || need(use.ref_group, placeOf(use, "ref_group")),
    );
    context.groups.set(id, resolveUses(acyclic, context));
  });
}

/** The attributes that a list names, laid over the attributes of the groups that it includes. */
export function resolveUses(authored: AuthoredUse[] = [], context: Resolution): PartialUse[] {
  const references = authored.filter((use) => "ref" in use);
  const own = [...declare("reference to", declaredBy("ref", references)).values()].map((use) =>
    toUse(use.authored, context),
  );
  const included = new Map<string, PartialUse>();
  for (const item of authored.filter((use) => "ref_group" in use)) {
    const place = placeOf(item, "ref_group");
    const group =
      context.groups.get(item.ref_group) ??
      usesOfSignal(item.ref_group, context) ??
      context.unknown(GROUP, item.ref_group, context.groups.keys(), place);
    for (const use of group ?? []) {
      const other = included.get(use.key);
      if (
        other &&
        !same(requirementOf(other), requirementOf(use)) &&
        !own.some(({ key, level }) => key === use.key && level)
      ) {
        place.report(
          "conflict",
          `Two groups give "${use.key}" different levels. Add a "ref" to it here, with the level that you mean.`,
        );
      }
      included.set(use.key, use);
    }
  }
  return overlay([...included.values()], own);
}

function usesOfSignal(groupId: string, { tables }: Resolution): PartialUse[] | undefined {
  const section = SIGNAL_SECTIONS.find((other) => groupId.startsWith(GROUP_PREFIXES[other]));
  return section && tables[section].get(groupId.slice(GROUP_PREFIXES[section].length))?.attributes;
}

function toUse(authored: AttributeReference, context: Resolution): PartialUse {
  const { ref, requirement_level, when, sampling_relevant, brief } = authored;
  const requirement = requirement_level && toRequirement(requirement_level, when);
  if (when) checkCondition(when, context);
  if (when && requirement?.level !== "conditionally_required") {
    const advice = "Write `requirement_level: { conditionally_required: If … }`, or remove it.";
    placeOf(authored, "when").report(
      "conflict",
      `"when" is only for a conditionally required attribute. ${advice}`,
      "key",
    );
  }
  context.find("attributes", ref, placeOf(authored, "ref"));
  return compact({
    key: ref,
    ...requirement,
    samplingRelevant: sampling_relevant,
    brief: brief || undefined,
    deprecated: toDeprecation(authored),
    inherit: authored.inherit === false ? false : undefined,
  });
}

export function requirementOf({ level = "recommended", condition, when }: Partial<AttributeUse>) {
  return compact({ level, condition, when });
}

/** A new level replaces the whole requirement, its condition included. */
export function overlay(base: readonly PartialUse[], overrides: readonly PartialUse[]): PartialUse[] {
  const uses = new Map(base.map((use) => [use.key, use]));
  for (const use of overrides) {
    const earlier = uses.get(use.key);
    const cleared = use.level && { condition: undefined, when: undefined };
    uses.set(use.key, earlier ? compact({ ...earlier, ...cleared, ...use }) : use);
  }
  return [...uses.values()];
}

export function completeUses(uses: PartialUse[]): AttributeUse[] {
  return sortedBy(uses, ({ key }) => key).map(({ key, level = "recommended", ...rest }) => ({ key, level, ...rest }));
}

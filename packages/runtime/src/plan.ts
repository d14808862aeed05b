import type { Attributes } from "@opentelemetry/api";
import type { Field, FieldDefinition, SignalDefinition, Versioned } from "./definitions.js";
import { chooseVersion, type Telemetry } from "./telemetry.js";

export const SCOPE_NAME = "spanwright";

export type Values = Readonly<Record<string, unknown>>;

/** A field as the chosen versions write it. */
export interface Slot extends FieldDefinition {
  newestKey?: string;
  /** The signal's name is made of it. */
  named?: boolean;
}

/** A signal's definition, worked out for one `Telemetry`. */
export type Plan<Definition extends SignalDefinition = SignalDefinition> = Definition & {
  telemetry: Telemetry;
  stamp: string;
  schemaUrl: string | undefined;
  /** By name in builders. */
  byField: Map<string, Slot>;
  /** By newest key. */
  byKey: Map<string, Slot>;
  /** Each name's text at even indexes, and its keys as they are written at odd ones. */
  templates: string[][];
};

/** Gives the definition's plan for a `Telemetry`, made on first use. */
export function planner<Definition extends SignalDefinition>(
  definition: Versioned<Definition>,
): (telemetry: Telemetry) => Plan<Definition> {
  const plans = new WeakMap<Telemetry, Plan<Definition>>();
  return (telemetry) =>
    plans.get(telemetry) ??
    (plans.set(telemetry, createPlan(telemetry, definition)).get(telemetry) as Plan<Definition>);
}

function createPlan<Definition extends SignalDefinition>(
  telemetry: Telemetry,
  newest: Versioned<Definition>,
): Plan<Definition> {
  // A built-in builder learns of the user's registry from the `conventions` option.
  const profile = telemetry.options.conventions?.profile ?? newest.profile;
  const registries = Object.values({ ...newest.profile.registries, ...profile.registries });
  const labels = registries.map((writable) => chooseVersion(writable, telemetry.versions));
  const atVersion = <T>(entry: Versioned<T>): T =>
    Object.assign({}, entry, ...labels.map((label) => entry.versions?.[label]));
  const definition = atVersion(newest);
  const owner = definition.registry ?? 0;

  const byField = new Map<string, Slot>();
  const byKey = new Map<string, Slot>();
  const addSlot = (entry: Field) => {
    const full = typeof entry === "string" ? { key: entry } : entry;
    const slot: Slot = { ...atVersion<FieldDefinition>(full), newestKey: full.key };
    byKey.set(full.key, slot);
    return slot;
  };
  profile.attributes?.map(addSlot);
  for (const slot of definition.fields.map(addSlot)) {
    slot.field ??= (slot.newestKey as string)
      .replace(definition.prefix, "")
      .replace(/[._](.)/g, (_, letter) => letter.toUpperCase());
    byField.set(slot.field, slot);
  }
  return {
    ...definition,
    telemetry,
    stamp: labels.join(),
    schemaUrl: registries[owner]?.[labels[owner] as string],
    byField,
    byKey,
    templates: definition.names.map((name) =>
      name
        .split(/\{([^{}]+)\}/)
        .map((part, index) => (index % 2 ? Object.assign(slotFor({ byKey }, part), { named: true }).key : part)),
    ),
  };
}

export function slotFor(plan: Pick<Plan, "byKey">, key: string): Slot {
  return plan.byKey.get(key) ?? { key };
}

/** A value as the version being written has it. */
export function spell(slot: Slot, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => spell(slot, item));
  const spelt = slot.values?.find((pair) => pair[0] === value)?.[1] ?? value;
  return slot.cast?.(spelt) ?? spelt;
}

/** Fills the first template whose attributes are all present. */
export function nameOf({ templates }: Plan, attributes: Attributes): string {
  let name = "";
  nextTemplate: for (const parts of templates) {
    name = parts[0] as string;
    for (let index = 1; index < parts.length; index += 2) {
      const value = attributes[parts[index] as string] ?? "";
      if (value === "") continue nextTemplate;
      name += value + (parts[index + 1] as string);
    }
    break;
  }
  return name;
}

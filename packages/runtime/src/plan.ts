import { contentKeysOf } from "./content-keys.js";
import type { FieldDefinition, NameOf, SignalDefinition, Sink, Versioned } from "./definitions.js";
import { chooseVersion, type Telemetry } from "./telemetry.js";

export const SCOPE_NAME = "spanwright";

export type Values = Readonly<Record<string, unknown>>;

/** A field as the chosen versions write it. */
export interface Slot extends FieldDefinition {
  /** Its key in the newest version. */
  newest?: string;
  /** The signal's name may be made of it. */
  named?: boolean;
}

/** Without a prototype, and quicker to look up than a `Map`. */
type Slots = Record<string, Slot | undefined>;

/** A signal's definition, worked out for one `Telemetry`. */
export type Plan<Definition extends SignalDefinition = SignalDefinition> = Definition & {
  telemetry: Telemetry;
  stamp: string;
  schemaUrl: string | undefined;
  /** By name in builders. */
  byField: Slots;
  /** By newest key. */
  byKey: Slots;
  /** Those of the builder's own registries, and of any other in the `conventions` option. */
  contentKeys: RegExp[];
  nameOf: NameOf;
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
  const { registry = 0, prefix, fields } = definition;

  const byField: Slots = Object.create(null);
  const byKey: Slots = Object.create(null);
  for (const entry of [...(profile.attributes ?? []), ...fields]) {
    const full = typeof entry === "string" ? { key: entry } : entry;
    const field = full.field ?? full.key.replace(prefix, "").replace(/[._](.)/g, (_, letter) => letter.toUpperCase());
    const { key, values, write, content, json, inherit } = atVersion<FieldDefinition>(full);
    // Slots that all have one shape keep the loops over them fast.
    byKey[full.key] = byField[field] = { key, values, write, content, json, inherit, field, newest: full.key };
  }
  return {
    ...definition,
    telemetry,
    stamp: labels.join(),
    schemaUrl: registries[registry]?.[labels[registry] as string],
    byField,
    byKey,
    contentKeys: [...new Set([newest.profile, profile])].map(contentKeysOf),
    nameOf: definition.name((key) => {
      const slot = byKey[key] ?? { key };
      slot.named = true;
      return slot.key;
    }),
  };
}

/** A key that the signal does not declare is written as it is, but may be content all the same. */
export function slotFor(plan: Plan, key: string): Slot {
  return plan.byKey[key] ?? { key, content: plan.contentKeys.some((keys) => keys.test(key)) };
}

/** Writes a value under the key, and in the spelling, of the version being written. */
export function writeTo(sink: Sink, { key, values, write }: Slot, value: unknown): void {
  const spelt = values ? respell(values, value) : value;
  if (write) write(sink, key, spelt);
  else sink.put(key, spelt);
}

function respell(values: unknown[][], value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(values, item));
  return values.find((pair) => pair[0] === value)?.[1] ?? value;
}

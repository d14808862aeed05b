import type { Attributes, AttributeValue } from "@opentelemetry/api";
import type { Field, FieldDefinition, SignalDefinition, Versioned } from "./definitions.js";
import type { Telemetry } from "./telemetry.js";
import { chooseVersions } from "./versions.js";

export const SCOPE_NAME = "spanwright";

export type Values = Readonly<Record<string, unknown>>;

/** A field as the chosen versions write it. */
export interface Slot extends FieldDefinition {
  /** Its name in builders, if the signal declares it. */
  field?: string;
  newestKey: string;
  /** It goes through the content gate, so only a signal that is being recorded pays for it. */
  gated?: boolean;
}

/** A signal's definition, worked out for one `Telemetry`. */
export interface Plan<Definition extends SignalDefinition = SignalDefinition> {
  telemetry: Telemetry;
  definition: Definition;
  stamp: string;
  schemaUrl: string | undefined;
  byField: Map<string, Slot>;
  byKey: Map<string, Slot>;
  /** Each template's text at even indexes, and its keys as they are written at odd ones. */
  templates: string[][];
  fixed: Attributes;
}

/** Remembers what `create` gives for each `Telemetry`. */
export function perTelemetry<T>(create: (telemetry: Telemetry) => T): (telemetry: Telemetry) => T {
  const made = new WeakMap<Telemetry, T>();
  return (telemetry) => made.get(telemetry) ?? (made.set(telemetry, create(telemetry)).get(telemetry) as T);
}

export function createPlan<Definition extends SignalDefinition>(
  telemetry: Telemetry,
  newest: Versioned<Definition>,
): Plan<Definition> {
  // A built-in builder learns of the user's registry from the `conventions` option.
  const profiles = [newest.profile, telemetry.options.conventions?.profile ?? newest.profile];
  const registries = [...new Map(profiles.flatMap((p) => p.registries).map((r) => [r.name, r])).values()];
  const labels = chooseVersions(registries, telemetry.versions);
  const atVersion = <T>(entry: Versioned<T>): T =>
    Object.assign({}, entry, ...labels.map((label) => entry.versions?.[label]));
  const definition = atVersion(newest);

  const byField = new Map<string, Slot>();
  const byKey = new Map<string, Slot>();
  const addSlot = (entry: Field, field?: string) => {
    const full = typeof entry === "string" ? { key: entry } : entry;
    const { key, values, cast, content, json, template, inherit } = atVersion<FieldDefinition>(full);
    // Every slot has every property, which keeps the loops over them fast.
    const slot = {
      key,
      values,
      cast,
      content,
      json,
      template,
      inherit,
      field,
      newestKey: full.key,
      gated: content || json,
    };
    byKey.set(full.key, slot);
    if (field) byField.set(field, slot);
  };
  for (const entry of profiles.flatMap((profile) => profile.attributes ?? [])) addSlot(entry);
  for (const [field, entry] of Object.entries(definition.fields)) addSlot(entry, field);

  const owner = Math.max(
    registries.findIndex(({ name }) => name === definition.registry),
    0,
  );
  const plan: Plan<Definition> = {
    telemetry,
    definition,
    stamp: labels.join(),
    schemaUrl: registries[owner]?.writable[labels[owner] as string] || undefined,
    byField,
    byKey,
    templates: definition.names.map((name) =>
      name.split(/\{([^{}]+)\}/).map((part, index) => (index % 2 && byKey.get(part)?.key) || part),
    ),
    fixed: {},
  };
  for (const key in definition.fixed) write(plan.fixed, slotFor(plan, key), definition.fixed[key]);
  return plan;
}

export function slotFor(plan: Plan, key: string): Slot {
  return plan.byKey.get(key) ?? { key, newestKey: key };
}

/** Puts a value under the key, and in the spelling, of the version being written. */
export function write(attributes: Attributes, slot: Slot, value: unknown): void {
  if (slot.template && typeof value === "object") {
    for (const name in value) attributes[`${slot.key}.${name}`] = (value as Attributes)[name];
  } else {
    attributes[slot.key] = (slot.values || slot.cast ? respell(slot, value) : value) as AttributeValue;
  }
}

function respell(slot: Slot, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(slot, item));
  const spelt = slot.values?.find(([newest]) => newest === value)?.[1] ?? value;
  if (slot.cast === "string") return String(spelt);
  return slot.cast && String(Number(spelt)) === spelt ? Number(spelt) : spelt;
}

/** Fills the first template whose attributes are all present. */
export function nameOf({ templates }: Plan, attributes: Attributes): string {
  let name = "";
  nextTemplate: for (const parts of templates) {
    name = parts[0] as string;
    for (let index = 1; index < parts.length; index += 2) {
      const value = attributes[parts[index] as string] ?? "";
      if (value === "") continue nextTemplate;
      name += (typeof value === "object" ? JSON.stringify(value) : value) + (parts[index + 1] as string);
    }
    break;
  }
  return name;
}

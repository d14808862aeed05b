// A signal's definition, worked out once for the versions that a `Telemetry` writes.
import type { Attributes } from "@opentelemetry/api";
import type { FieldDefinition, SignalDefinition, Sink, Versioned } from "./definitions.js";
import { CONTENT_KEYS } from "./generated/built-in.js";
import { chooseVersion, type Telemetry } from "./telemetry.js";

export const SCOPE_NAME = "spanwright";

/** A field as the chosen versions write it. */
export interface Slot extends FieldDefinition {
  /** Its key in the newest version. */
  newest?: string;
  /** The signal's name may be made of it. */
  named?: boolean;
}

/** Without a prototype, and quicker to look up than a `Map`. */
type Slots = Record<string, Slot | undefined>;

export type Layout<Definition extends SignalDefinition = SignalDefinition> = Definition & {
  telemetry: Telemetry;
  stamp: string;
  schemaUrl: string | undefined;
  /** By name in builders. */
  byField: Slots;
  /** By newest key. */
  byKey: Slots;
  /** Matches the keys that hold content, under any version's name. */
  contentKeys: RegExp;
  /** Each name template, with text at even indexes and written keys at odd ones. */
  nameParts: string[][];
};

export function layoutOf<Definition extends SignalDefinition>(
  definition: Versioned<Definition>,
  telemetry: Telemetry,
): Layout<Definition> {
  const layouts = telemetry.layouts as WeakMap<object, Layout<Definition>>;
  let layout = layouts.get(definition);
  if (!layout) {
    layout = layOut(definition, telemetry);
    layouts.set(definition, layout);
  }
  return layout;
}

function layOut<Definition extends SignalDefinition>(newest: Versioned<Definition>, telemetry: Telemetry) {
  // A built-in builder learns of the user's registry from the `conventions` option.
  const profile = telemetry.options.conventions?.profile ?? newest.profile;
  const registries = Object.values({ ...newest.profile.registries, ...profile.registries });
  const labels = registries.map((writable) => chooseVersion(writable, telemetry.versions));
  const atVersion = <T>(entry: Versioned<T>): T =>
    Object.assign({}, entry, ...labels.map((label) => entry.versions?.[label]));
  const definition = atVersion(newest);
  const { registry = 0, prefix, fields, names } = definition;

  const byField: Slots = Object.create(null);
  const byKey: Slots = Object.create(null);
  for (const entry of [...(profile.attributes ?? []), ...fields]) {
    const full = typeof entry === "string" ? { key: entry } : entry;
    const field = full.field ?? full.key.replace(prefix, "").replace(/[._](.)/g, (_, letter) => letter.toUpperCase());
    const { key, values, as, content, json, inherit } = atVersion<FieldDefinition>(full);
    const named = names.some((template) => template.includes(`{${full.key}}`));
    // Slots that all have one shape keep the loops over them fast.
    byKey[full.key] = byField[field] = { key, values, as, content, json, inherit, field, named, newest: full.key };
  }
  const contentKeys = [CONTENT_KEYS, newest.profile.contentKeys ?? [], profile.contentKeys ?? []].flat();
  const written = (part: string, index: number) => (index % 2 ? (byKey[part]?.key ?? part) : part);
  return {
    ...definition,
    telemetry,
    stamp: labels.join(),
    schemaUrl: registries[registry]?.[labels[registry] as string],
    byField,
    byKey,
    contentKeys: new RegExp(`^(?:${contentKeys.join("|")})$`, "s"),
    nameParts: names.map((template) => template.split(/\{([^{}]+)\}/).map(written)),
  };
}

export function nameOf({ names, nameParts }: Layout, attributes: Attributes): string {
  for (const parts of nameParts) {
    let name = parts[0];
    for (let index = 1; name !== undefined && index < parts.length; index += 2) {
      const value = attributes[parts[index] as string];
      name = value === undefined || value === "" ? undefined : `${name}${value}${parts[index + 1]}`;
    }
    if (name !== undefined) return name;
  }
  return names.at(-1) as string;
}

/** A key that the signal does not declare is written as it is, but may be content all the same. */
export function slotFor(layout: Layout, key: string): Slot {
  return layout.byKey[key] ?? { key, content: layout.contentKeys.test(key) };
}

/** Writes a value under the key, and in the spelling and type, of the version being written. */
export function writeTo(sink: Sink, slot: Slot, value: unknown): void {
  const { key, values, as } = slot;
  if (as === "template") {
    for (const [name, item] of Object.entries(value as object)) {
      if (item != null) sink.put(`${key}.${name}`, slot.json && typeof item !== "string" ? JSON.stringify(item) : item);
    }
  } else {
    sink.put(key, values || as ? respell(slot, value) : value);
  }
}

function respell(slot: Slot, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(slot, item));
  const spelt = slot.values?.find((pair) => pair[0] === value)?.[1] ?? value;
  if (slot.as === "string") return String(spelt);
  // Text that is no number stays as it is.
  return slot.as && String(Number(spelt)) === spelt ? Number(spelt) : spelt;
}

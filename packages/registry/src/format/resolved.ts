import { isMapping } from "#common";
import { SIGNAL_SECTIONS, type SignalSection } from "#model";
import type { Position } from "../source.js";

type Mapping = Record<string, unknown>;

const WORDING = ["brief", "note", "stability", "deprecated"];
const FIELDS: Record<SignalSection, { singular: string; id: string; others: string[] }> = {
  spans: { singular: "span", id: "type", others: ["kind"] },
  events: { singular: "event", id: "name", others: [] },
  metrics: { singular: "metric", id: "name", others: ["instrument", "unit"] },
  entities: { singular: "entity", id: "type", others: [] },
};

const mappingIn = (value: unknown): Mapping => (isMapping(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const pick = (value: Mapping, keys: string[]) => Object.fromEntries(keys.map((key) => [key, value[key]]));

export function isResolved(value: unknown): value is Mapping {
  return isMapping(value) && /^resolved\/2\./.test(String(value.file_format));
}

/**
 * Spells one of Weaver's release files as a definition file. Its signals point by index into a catalogue, which has a
 * key once for each wording, and has the dependencies' keys too: those are the `copies`.
 */
export function fromResolved(file: Mapping, place: Position): { definitions: Mapping; copies: string[] } {
  const catalogue = listIn(file.attribute_catalog).map(mappingIn);
  const registry = mappingIn(file.registry);
  const entryAt = (index: unknown): Mapping | undefined =>
    catalogue[index as number] ??
    place.at("attribute_catalog").report("unknown-reference", `The catalogue has no item ${index}. Get the file anew.`);

  const own = listIn(registry.attributes)
    .map(entryAt)
    .filter((entry) => entry !== undefined);
  const attributes = new Map([...catalogue.toReversed(), ...own].map((entry) => [entry.key, entry]));
  const toUses = (items: unknown) =>
    listIn(items).flatMap((item) => {
      const use = isMapping(item) ? item : { base: item };
      const entry = entryAt(use.base);
      if (!entry) return [];
      const brief = entry.brief === attributes.get(entry.key)?.brief ? undefined : entry.brief;
      return { ref: entry.key, brief, note: entry.note, ...pick(use, ["requirement_level", "sampling_relevant"]) };
    });
  const toSignal = (signal: Mapping, fields: string[]) => ({
    ...pick(signal, [...WORDING, ...fields]),
    attributes: toUses(signal.attributes),
    ...("identity" in signal && { identity: toUses(signal.identity), description: toUses(signal.description) }),
  });

  const signals = SIGNAL_SECTIONS.flatMap((section) => {
    const { singular, id, others } = FIELDS[section];
    const bases = listIn(registry[section]).map(mappingIn);
    const isDefined = (name: unknown) => bases.some((base) => base[id] === name);
    // The list of refinements has each base as well. One whose base is a dependency's stands alone.
    const refinements = listIn(mappingIn(file.refinements)[section])
      .map(mappingIn)
      .filter((signal) => !isDefined(signal.id));
    const refining = refinements.filter((signal) => isDefined(signal[id]));
    const alone = refinements.filter((signal) => !refining.includes(signal));
    const standalone = [...bases, ...alone.map((signal) => ({ ...signal, [id]: signal.id }))];
    return [
      [section, standalone.map((signal) => toSignal(signal, [id, ...others]))],
      [`${singular}_refinements`, refining.map((signal) => ({ ...toSignal(signal, ["id"]), ref: signal[id] }))],
    ];
  });
  const ownKeys = new Set(own.filter(({ provenance }) => !isInherited(provenance)).map(({ key }) => key));
  return {
    definitions: {
      attributes: [...attributes.values()].map((entry) => pick(entry, ["key", "type", "examples", ...WORDING])),
      attribute_groups: listIn(registry.attribute_groups).map((group) => toSignal(mappingIn(group), ["id"])),
      ...Object.fromEntries(signals),
    },
    copies: [...attributes.keys()].filter((key) => !ownKeys.has(key)).map(String),
  };
}

const isInherited = (provenance: unknown) => mappingIn(provenance).source !== undefined;

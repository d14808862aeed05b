import { isDeepStrictEqual } from "node:util";
import { unlessEmpty } from "#common";
import {
  type Attribute,
  type AttributeUse,
  type Conventions,
  type Deprecation,
  type Documented,
  type EventType,
  identifies,
  lineage,
  type Metric,
  type Model,
  newestVersion,
  type Registry,
  SIGNAL_SECTIONS,
  type Signal,
  type SignalSection,
  type SpanType,
} from "#model";
import type { GeneratedFile } from "../target.js";
import { fileName } from "./file-name.js";
import { yamlText } from "./yaml.js";

type Fields = Record<string, unknown>;

const REFINEMENT_LISTS: Record<SignalSection, string> = {
  spans: "span_refinements",
  events: "event_refinements",
  metrics: "metric_refinements",
  entities: "entity_refinements",
};

/** Each registry in Weaver's `definition/2` format, in a folder of its own that depends on the one before. */
export function emit({ registries, model }: Conventions): GeneratedFile[] {
  const owners = new Map(model.attributes.map(({ id, registry }) => [id, registry]));
  return registries.flatMap((registry, index) => {
    const earlier = registries.slice(0, index).map(({ name }) => name);
    const isVisible = ({ key }: AttributeUse) => [...earlier, registry.name].includes(owners.get(key) ?? "");
    const isOwn = ({ key }: AttributeUse) => owners.get(key) === registry.name;
    const folder = `weaver/${fileName(registry.name)}`;
    return [
      { path: `${folder}/manifest.yaml`, text: yamlText(manifest(registry, registries[index - 1])) },
      {
        path: `${folder}/registry.yaml`,
        text: yamlText(definitions(model, { name: registry.name, earlier, isVisible, isOwn })),
      },
    ];
  });
}

/** The registry being written, and how it stands to the attributes that a signal uses. */
interface Owner {
  name: string;
  earlier: string[];
  isVisible(use: AttributeUse): boolean;
  isOwn(use: AttributeUse): boolean;
}

function schemaUrl(registry: Registry): string {
  const { schemaUrl, version } = newestVersion(registry);
  return schemaUrl || `https://${encodeURIComponent(registry.name)}.invalid/${version}`;
}

function manifest(registry: Registry, dependency?: Registry): Fields {
  return {
    name: registry.name,
    description: registry.description,
    schema_url: schemaUrl(registry),
    dependencies: dependency && [
      { schema_url: schemaUrl(dependency), registry_path: `../${fileName(dependency.name)}` },
    ],
  };
}

function definitions(model: Model, owner: Owner): Fields {
  const inherited = SIGNAL_SECTIONS.filter((section) =>
    model[section].some(({ registry }) => owner.earlier.includes(registry)),
  );
  const attributes = model.attributes.filter(({ registry }) => registry === owner.name);
  return {
    file_format: "definition/2",
    imports: inherited.length > 0 ? Object.fromEntries(inherited.map((section) => [section, ["*"]])) : undefined,
    attributes: unlessEmpty(attributes.map(attribute)),
    ...Object.assign({}, ...SIGNAL_SECTIONS.map((section) => signalLists(section, model[section], owner))),
  };
}

function signalLists(section: SignalSection, signals: Signal[], owner: Owner): Fields {
  const own = signals.filter(({ registry }) => registry === owner.name);
  const roots = own.filter(({ refines }) => refines === undefined);
  const definitions = roots.map((signal) => ({
    ...HEADS[section](signal as never),
    ...documented(signal),
    // Weaver's default, which its `--future` checks want spelt out.
    requirement_level: "recommended",
    ...useLists(section, signal.attributes.filter(owner.isVisible)),
    annotations: annotations(signal),
  }));
  const refinements = own.filter(({ refines }) => refines).map((signal) => refinement(section, signal, signals, owner));
  // Weaver cannot amend a dependency's signal. A refinement of it is the nearest that it has.
  const amendments = signals
    .filter(({ registry, refines }) => owner.earlier.includes(registry) && refines === undefined)
    .map(({ id, attributes }) => ({ id, uses: attributes.filter(owner.isOwn) }))
    .filter(({ uses }) => uses.length > 0)
    .map(({ id, uses }) => ({ id: `${owner.name}.${id}`, ref: id, ...useLists(section, uses) }));
  return {
    [section]: unlessEmpty(definitions),
    [REFINEMENT_LISTS[section]]: unlessEmpty([...refinements, ...amendments]),
  };
}

/** Weaver refines only a signal proper, so a deeper refinement says all in which it differs from that. */
function refinement(section: SignalSection, signal: Signal, signals: Signal[], owner: Owner): Fields {
  const ref = lineage(signals, signal.id).at(-1);
  const base = signals.find(({ id }) => id === ref) as Signal;
  const isInherited = (use: AttributeUse) =>
    base.attributes.some((other) => isDeepStrictEqual(use, other)) &&
    (base.registry === owner.name || !owner.isOwn(use));
  return {
    id: signal.id,
    ref,
    name: section === "spans" ? spanName(signal as SpanType) : undefined,
    ...documented(signal),
    ...useLists(
      section,
      signal.attributes.filter((use) => owner.isVisible(use) && !isInherited(use)),
    ),
    annotations: annotations(signal),
  };
}

const HEADS = {
  spans: (span: SpanType) => ({ type: span.id, kind: span.kinds[0], name: spanName(span) }),
  events: ({ id }: EventType) => ({ name: id }),
  metrics: ({ id, instrument, unit }: Metric) => ({ name: id, instrument, unit }),
  entities: ({ id }: Signal) => ({ type: id, identity: [] }),
};

function spanName({ names }: SpanType): Fields {
  return { note: names.map((name) => `\`${name}\``).join(", else ") || "Any text with few different values." };
}

function useLists(section: SignalSection, uses: AttributeUse[]): Fields {
  const references = (chosen: AttributeUse[]) =>
    chosen.map(({ key, level, condition, brief, deprecated, samplingRelevant, when, inherit }) => ({
      ref: key,
      requirement_level: condition || level === "conditionally_required" ? { [level]: condition ?? "" } : level,
      brief,
      deprecated: deprecated && deprecation(deprecated),
      sampling_relevant: section === "spans" ? samplingRelevant : undefined,
      annotations: annotations({ when, inherit }),
    }));
  if (section !== "entities") return { attributes: unlessEmpty(references(uses)) };
  return {
    identity: references(uses.filter(identifies)),
    description: unlessEmpty(references(uses.filter((use) => !identifies(use)))),
  };
}

function attribute(definition: Attribute): Fields {
  const { id, type, template, members, examples } = definition;
  const enumType = members?.length && { members: members.map((m) => ({ id: m.id, value: m.value, ...documented(m) })) };
  return {
    key: id,
    type: enumType || (template ? `template[${type}]` : type),
    ...documented(definition),
    // Weaver's examples are scalars and lists of them.
    examples: examples?.flat().every((item) => typeof item !== "object") ? examples : undefined,
    annotations: annotations(definition),
  };
}

function documented({ brief, note, stability, deprecated }: Documented): Fields {
  return { stability, brief, note, deprecated: deprecated && deprecation(deprecated) };
}

function deprecation({ reason, renamedTo, note }: Deprecation): Fields {
  if (reason === "renamed" && renamedTo) return { reason, renamed_to: renamedTo, note };
  return { reason: reason === "renamed" ? "uncategorized" : reason, note: note ?? "" };
}

/** The model's fields that Weaver has no words for. */
const ANNOTATED = new Set(
  "content inherit closed minimum maximum pattern atMost jsonSchema when kinds names match parents neverUnder role roleWhen links events name severity buckets".split(
    " ",
  ),
);

/** Weaver hands annotations to its templates and policies untouched. */
function annotations(entry: object): Fields | undefined {
  const fields = Object.entries(entry).filter(
    ([field, value]) => ANNOTATED.has(field) && value !== undefined && !isDeepStrictEqual(value, []),
  );
  return fields.length > 0 ? { spanwright: Object.fromEntries(fields) } : undefined;
}

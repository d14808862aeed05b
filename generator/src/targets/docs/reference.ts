import { byId, codeSpan as code } from "#common";
import {
  type Attribute,
  type AttributeUse,
  asUsed,
  type Documented,
  describeCondition,
  describeLevel,
  type Entry,
  type EventType,
  type Level,
  type LinkUse,
  type Metric,
  type Model,
  SECTIONS,
  type Section,
  type Signal,
  type SignalSection,
  type SpanType,
} from "#model";
import type { OwnPart } from "../../own-part.js";
import { fileName } from "../file-name.js";
import { inline, linkTo, paragraphs } from "./markdown.js";

/** One definition as the reference template lays it out. All of its text is Markdown already. */
export interface EntryView {
  title: string;
  prose: string[];
  facts: { label: string; value: string }[];
  tables: { head: string[]; rows: string[][] }[];
}

type Facts = Record<string, string | string[] | false | undefined>;

const LEVEL_ORDER: Level[] = ["required", "conditionally_required", "recommended", "opt_in"];

export class Reference {
  readonly #own: Model;
  readonly #pageOf: (entry: Entry) => string;
  readonly #listed: Set<Entry>;
  readonly #entries: Map<Section, Map<string, Attribute | Signal>>;

  /** An imported entry has no page, unless it is amended: then it is among those of `root`. */
  constructor(model: Model, { imported, model: own }: OwnPart, root: string) {
    this.#own = own;
    this.#pageOf = ({ registry }) => (imported.includes(registry) ? root : registry);
    this.#listed = new Set(Object.values(own).flat());
    this.#entries = new Map(SECTIONS.map((section) => [section, byId<Attribute | Signal>(model[section])]));
  }

  entries(registry: string, section: Section): EntryView[] {
    return this.#own[section]
      .filter((entry) => this.#pageOf(entry) === registry)
      .map((entry) =>
        section === "attributes" ? this.#attribute(entry as Attribute) : this.#signal(section, entry as Signal),
      );
  }

  #link(section: Section, id: string): string {
    const entry = this.#entries.get(section)?.get(id);
    return entry && this.#listed.has(entry)
      ? linkTo(`../${fileName(this.#pageOf(entry))}/${section}.md`, id)
      : code(id);
  }

  #attribute(attribute: Attribute): EntryView {
    const { id, members = [], examples, closed, minimum, maximum, pattern, atMost, jsonSchema } = attribute;
    const facts = {
      Type: typeOf(attribute),
      Field: code(attribute.field),
      Content: attribute.content && "written only when content capture is on",
      Inherited: attribute.inherit && "handed down to the spans below",
      "Other values": closed ? "not allowed" : undefined,
      Minimum: minimum?.toString(),
      Maximum: maximum?.toString(),
      Pattern: pattern && code(pattern),
      "At most": atMost && this.#link("attributes", atMost),
      Shape: jsonSchema && "checked against a JSON Schema",
      Examples: examples?.map((example) => code(JSON.stringify(example))),
    };
    const rows = members.map((member) => [code(String(member.value)), prose(member).join(" ")]);
    return view(id, attribute, facts, [{ head: ["Value", "Meaning"], rows }]);
  }

  #signal(section: SignalSection, signal: Signal): EntryView {
    const base = signal.refines === undefined ? undefined : (this.#entries.get(section)?.get(signal.refines) as Signal);
    const inherited = new Set(base?.attributes.map((use) => JSON.stringify(use)));
    const uses = signal.attributes
      .filter((use) => !inherited.has(JSON.stringify(use)))
      .sort((a, b) => LEVEL_ORDER.indexOf(a.level) - LEVEL_ORDER.indexOf(b.level));
    const links = section === "spans" ? (signal as SpanType).links : [];
    const facts = {
      Refines: base && `${this.#link(section, base.id)}, whose attributes it has too`,
      ...(section === "spans" && this.#spanFacts(signal as SpanType)),
      ...(section === "events" && eventFacts(signal as EventType)),
      ...(section === "metrics" && metricFacts(signal as Metric)),
    };
    return view(signal.id, signal, facts, [
      { head: ["Attribute", "Type", "Level", "Meaning"], rows: uses.map((use) => this.#useRow(use)) },
      { head: ["Link", "Target", "Level", "Meaning"], rows: links.map((link) => this.#linkRow(link)) },
    ]);
  }

  #spanFacts({ builders, names, kinds, match, parents, events, role }: SpanType): Facts {
    return {
      Builders: builders.map(({ name }) => code(name)),
      Name: names.map(code).join(", else "),
      Kind: kinds.map((kind) => kind.toUpperCase()).join(" or "),
      "Recognised when": match && describeCondition(match, code),
      Role: role && code(role),
      Parents: parents?.map((id) => this.#link("spans", id)),
      Events: events.map((id) => this.#link("events", id)),
    };
  }

  #useRow(use: AttributeUse): string[] {
    const attribute = this.#entries.get("attributes")?.get(use.key) as Attribute;
    const condition = use.condition && !use.when ? `: ${inline(use.condition)}` : "";
    const meaning = prose(asUsed(attribute, use)).join(" ") + (attribute.content ? " **Content.**" : "");
    return [this.#link("attributes", use.key), typeOf(attribute), describeLevel(use, code) + condition, meaning];
  }

  #linkRow(link: LinkUse): string[] {
    const targets = link.targets.map((id) => this.#link("spans", id)).join(", ") || "any span";
    const marks = Object.entries(link.attributes).map(([key, value]) => ` Marked ${code(`${key}=${value}`)}.`);
    const shared = (link.agreesOn ?? []).map((key) => ` Both spans have the same ${code(key)}.`);
    return [
      code(link.name),
      targets,
      describeLevel(link, code),
      [inline(link.brief ?? ""), ...marks, ...shared].join(""),
    ];
  }
}

function eventFacts({ name, severity, jsonSchema }: EventType): Facts {
  return {
    Name: name && code(name),
    Severity: severity?.toString(),
    Body: jsonSchema && "checked against a JSON Schema",
  };
}

function metricFacts({ instrument, unit, buckets }: Metric): Facts {
  return { Instrument: instrument, Unit: code(unit), Buckets: buckets?.map(String) };
}

function typeOf({ type, template, members }: Attribute): string {
  return code(template ? `template[${type}]` : type) + (members ? ", open enum" : "");
}

function prose({ brief, deprecated }: Documented): string[] {
  if (!deprecated) return [inline(brief)];
  const successor = deprecated.renamedTo && `Use ${code(deprecated.renamedTo)}.`;
  return [inline(brief), ["**Deprecated.**", successor, inline(deprecated.note ?? "")].filter(Boolean).join(" ")];
}

function view(id: string, entry: Documented, facts: Facts, tables: EntryView["tables"]): EntryView {
  return {
    title: code(id),
    prose: [...prose(entry), paragraphs(entry.note ?? "")].filter(Boolean),
    facts: Object.entries<Facts[string]>({ ...facts, Stability: entry.stability.replace("_", " ") })
      .map(([label, value]) => ({ label, value: [value || []].flat().join(", ") }))
      .filter(({ value }) => value !== ""),
    tables: tables.filter(({ rows }) => rows.length > 0),
  };
}

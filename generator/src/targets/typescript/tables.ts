// The data that the runtime works from. Its types are in the runtime's definitions.ts.
import { entryOf } from "#common";
import {
  BUILT_IN_REGISTRIES,
  type Conventions,
  type EventType,
  lineage,
  type Metric,
  type Model,
  type Signal,
  type SignalSection,
  type SpanType,
  type Step,
} from "#model";
import { camelCase } from "#registry";
import { contentKeys } from "./content-keys.js";
import { convertersFor } from "./converters.js";
import { bestPrefix, fieldTable, impliedName, type StepsIn } from "./field-tables.js";
import type { Field } from "./fields.js";
import { exceptionEvent, mapKeys, namesOf, spanEvents } from "./names.js";
import { constant, type Statement } from "./source.js";
import { Code, literal } from "./syntax.js";
import {
  differences,
  entriesOrNothing,
  type OlderVersion,
  olderVersions,
  pastAttribute,
  pastOf,
  pastValues,
  registryVersions,
  type Table,
  versionsOrNothing,
} from "./versions.js";

/** A long field gets a name, so that the signals which share it do not each repeat it. */
const LONG_FIELD = 150;
/** In the order of the API's `SpanKind`, which a table cannot import without staying in every bundle. */
const KINDS = ["internal", "server", "client", "producer", "consumer"];
const INSTRUMENTS = { counter: "Counter", updowncounter: "UpDownCounter", gauge: "Gauge", histogram: "Histogram" };

/** The version that a signal is being described in. */
interface Era {
  model: Model;
  /** The steps that take the signal to this version. */
  steps: Step[];
  /** Nothing for the newest. */
  version?: OlderVersion;
  /** Respells one of that version's name templates with the newest keys. */
  inNewest(template: string): string;
}

/** Collects the tables as signals ask for them, each after those that it refers to. */
export class Tables {
  readonly statements: Statement[] = [];
  readonly names: string[] = [];
  readonly #conventions: Conventions;
  readonly #model: Model;
  readonly #versions: OlderVersion[];
  readonly #stamped: string[];
  readonly #fieldsOf: (signal: Signal) => Field[];
  readonly #claim: (wanted: string) => string;
  readonly #declared = new Map<string, Code>();

  constructor(conventions: Conventions, fieldsOf: (signal: Signal) => Field[], claim: (wanted: string) => string) {
    this.#conventions = conventions;
    this.#model = conventions.model;
    this.#versions = olderVersions(conventions);
    this.#stamped = Object.keys(registryVersions(conventions));
    this.#fieldsOf = fieldsOf;
    this.#claim = claim;
  }

  /** It lists a user's attributes that need care when they arrive as custom ones, on any span. */
  profile(): Table {
    const everywhere = ({ steps }: OlderVersion) => steps.filter(({ on }) => !on);
    const attributes = this.#model.attributes
      .filter(({ registry, template }) => !BUILT_IN_REGISTRIES.includes(registry) && !template)
      .map((attribute) => fieldTable({ attribute }, this.#versions, everywhere))
      .filter((field) => typeof field !== "string");
    const ownContent = this.#ownContentKeys();
    return {
      registries: registryVersions(this.#conventions),
      attributes: attributes.length ? attributes : undefined,
      contentKeys: ownContent.length ? ownContent : undefined,
    };
  }

  /** The runtime knows the built-in ones by itself. */
  #ownContentKeys(): string[] {
    const builtIn = contentKeys({
      registries: this.#conventions.registries.filter(({ name }) => BUILT_IN_REGISTRIES.includes(name)),
      model: {
        ...this.#model,
        attributes: this.#model.attributes.filter(({ registry }) => BUILT_IN_REGISTRIES.includes(registry)),
      },
    });
    return contentKeys(this.#conventions).filter((key) => !builtIn.includes(key));
  }

  span(span: SpanType): Code {
    const events = spanEvents(this.#model, span).map(({ name, event }) => [name, this.event(event)]);
    const isFixed = (key: string) => span.builders.every(({ fixed }) => Object.hasOwn(fixed, key));
    const table = this.#signal("spans", span, (then, { version, steps, inNewest }) => ({
      exception: exceptionEvent(this.#model, span, version),
      names: namesOf(then.names.map(inNewest), span.id, isFixed),
      kind: new Code(`${KINDS.indexOf(then.kinds[0])} /* ${then.kinds[0]} */`),
      links: entriesOrNothing(span.links.map((link) => [camelCase(link.name), pastValues(link.attributes, steps)])),
      converters: convertersFor(span, steps, (name, call) => this.#declare(name, "Converter", call)),
    }));
    return this.#declare(`${camelCase(span.id)}SpanTable`, "SpanDefinition", {
      ...table,
      events: entriesOrNothing(events),
      details: this.#detailsEvent(span),
    });
  }

  event(event: EventType): Code {
    const table = this.#signal("events", event, ({ id, name = id, severity }, { inNewest }) => ({
      names: namesOf([inNewest(name)], id),
      severity,
    }));
    return this.#declare(`${camelCase(event.id)}EventTable`, "EventDefinition", table);
  }

  metric(metric: Metric): Code {
    const table = this.#signal("metrics", metric, ({ id, instrument, unit, brief, buckets }, { model }) => ({
      names: lineage(model.metrics, id).slice(-1),
      instrument: INSTRUMENTS[instrument],
      unit,
      description: brief,
      buckets,
    }));
    return this.#declare(`${camelCase(metric.id)}MetricTable`, "MetricDefinition", table);
  }

  /** The log event for a span's content: its type's own, or else Spanwright's. */
  #detailsEvent(span: SpanType): string | undefined {
    if (!this.#fieldsOf(span).some(({ attribute }) => attribute.content)) return undefined;
    return [...lineage(this.#model.spans, span.id), "spanwright"]
      .map((id) => `${id}.operation.details`)
      .find((name) => this.#model.events.some(({ id }) => id === name));
  }

  /** `describe` is asked about the newest version and each older one, and only the differences are kept. */
  #signal<S extends Signal>(section: SignalSection, signal: S, describe: (then: S, era: Era) => Table): Table {
    const pasts = new Map(this.#versions.map((version) => [version, pastOf(version, section, signal.id)]));
    const stepsIn = (version: OlderVersion) => pasts.get(version)?.steps ?? [];
    const declared = this.#fieldsOf(signal);
    const prefix = bestPrefix(
      declared,
      this.#conventions.registries.flatMap(({ prefixes }) => prefixes),
    );
    const fields = declared.map((field) => ({ ...field, table: this.#field(field, prefix, stepsIn) }));
    const fieldTables = (some: typeof fields) => some.map(({ table }) => table);
    const today: Era = { model: this.#model, steps: [], inNewest: (template) => template };
    const newest = {
      ...describe(signal, today),
      prefix,
      fields: fieldTables(fields),
    };

    const versions = [...pasts].map(([version, past]): [string, Table] => {
      // A signal that did not exist yet is written as it is now.
      const found = (version.model[section] as Signal[]).find(({ id }) => id === past.id) as S | undefined;
      const pastKeys = new Map(fields.map(({ use }) => [use.key, pastAttribute(use.key, past.steps).key]));
      // A deprecated key may be written as its successor is, and then a name is made of the successor.
      const newestKey = (key: string) => {
        const same = fields.filter(({ use }) => pastKeys.get(use.key) === key);
        return (same.find(({ attribute }) => !attribute.deprecated) ?? same[0])?.use.key ?? key;
      };
      const era = found && { model: version.model, inNewest: (template: string) => mapKeys(template, newestKey) };
      const table = describe(found ?? signal, { ...today, ...era, steps: past.steps, version });
      if (!found && section === "metrics") table.absent = true;
      if (found && past.splitBy) {
        const had = fields.filter(({ use }) => found.attributes.some(({ key }) => key === pastKeys.get(use.key)));
        Object.assign(table, { fields: fieldTables(had), fixed: entriesOrNothing(Object.entries(past.splitBy)) });
      }
      return [version.label, differences(table, newest)];
    });
    const registry = Math.max(this.#stamped.indexOf(signal.registry), 0) || undefined;
    return { profile: new Code("profile"), registry, ...newest, versions: versionsOrNothing(versions) };
  }

  #field(field: Field, prefix: string, stepsIn: StepsIn): string | Table | Code {
    const name = impliedName(field.use.key, prefix) === field.name ? undefined : field.name;
    const table = fieldTable({ ...field, name }, this.#versions, stepsIn);
    return typeof table === "string" || literal(table).length < LONG_FIELD
      ? table
      : this.#declare(`${camelCase(field.name)}Field`, "Field", table);
  }

  #declare(wanted: string, type: string, table: object): Code {
    return entryOf(this.#declared, wanted + literal(table), () => {
      const name = this.#claim(wanted);
      this.names.push(name);
      this.statements.push(constant(name, table, type.endsWith("Definition") ? `Versioned<${type}>` : type));
      return new Code(name);
    });
  }
}

// The data that the runtime works from. Its types are in the runtime's definitions.ts.
import {
  type Attribute,
  type AttributeUse,
  type Change,
  type Conventions,
  type EventType,
  lineage,
  type Metric,
  type Model,
  type Scalar,
  type Signal,
  type SignalSection,
  type SpanType,
  templateKeys,
  templateParts,
} from "#model";
import { camelCase } from "#registry";
import type { Field } from "./fields.js";
import { dataConstant, type Statement } from "./source.js";
import { Code, literal } from "./syntax.js";
import { type OlderVersion, olderVersions, type Past, pastAttribute, pastOf, registryVersions } from "./versions.js";

type Table = Record<string, unknown>;

/** The converters that change what builders write: the runtime's name for each, and what marks the spans that it works on. */
export const CONVERTERS = new Map<string, { name: string; key: string; kind?: string }>([
  ["ag2_token_totals", { name: "ag2TokenTotals", key: "gen_ai.usage.input_tokens" }],
  ["message_finish_reasons", { name: "messageFinishReasons", key: "gen_ai.output.messages" }],
  ["mcp_caller_errors", { name: "mcpCallerErrors", key: "rpc.status_code", kind: "server" }],
]);

/** The runtime writes this event itself, through `fail`, so that its text passes the content gate. */
const EXCEPTION_EVENT = "exception";
const BUILT_IN = ["gen-ai", "ag2"];
const INSTRUMENTS = { counter: "Counter", updowncounter: "UpDownCounter", gauge: "Gauge", histogram: "Histogram" };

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
    this.#stamped = registryVersions(conventions).map(({ name }) => name);
    this.#fieldsOf = fieldsOf;
    this.#claim = claim;
  }

  /** It lists a user's attributes that need care when they arrive as custom ones, on any span. */
  profile(): Table {
    const everywhere = ({ changes }: OlderVersion) => changes.filter((change) => !("on" in change && change.on));
    const attributes = this.#model.attributes
      .filter(({ registry, template }) => !BUILT_IN.includes(registry) && !template)
      .map((attribute) => this.#fieldTable(attribute, undefined, everywhere))
      .filter((field) => typeof field !== "string");
    return { registries: registryVersions(this.#conventions), attributes: attributes.length ? attributes : undefined };
  }

  span(span: SpanType): Code {
    const events = spanEvents(this.#model, span).map(({ name, event }) => [name, this.event(event)]);
    const details = lineage(this.#model.spans, span.id)
      .map((id) => `${id}.operation.details`)
      .find((id) => this.#model.events.some((event) => event.id === id));
    const table = this.#signal("spans", span, (then, { changes }) => ({
      names: withFallback(then.names, span.id),
      kinds: then.kinds,
      links: entriesOrNothing(span.links.map((link) => [camelCase(link.name), pastValues(link.attributes, changes)])),
      converters: convertersIn(changes, span),
    }));
    return this.#declare(`${camelCase(span.id)}SpanTable`, "SpanDefinition", {
      ...table,
      events: entriesOrNothing(events),
      details,
    });
  }

  event(event: EventType): Code {
    const table = this.#signal("events", event, ({ id, name = id, severity }) => ({
      names: withFallback([name], id),
      severity,
    }));
    return this.#declare(`${camelCase(event.id)}EventTable`, "EventDefinition", table);
  }

  metric(metric: Metric): Code {
    const table = this.#signal("metrics", metric, ({ id, instrument, unit, brief, buckets }, _, model) => ({
      names: lineage(model.metrics, id).slice(-1),
      instrument: INSTRUMENTS[instrument],
      unit,
      description: brief,
      buckets,
    }));
    return this.#declare(`${camelCase(metric.id)}MetricTable`, "MetricDefinition", table);
  }

  /** `describe` is asked about the newest version and each older one, and only the differences are kept. */
  #signal<S extends Signal>(
    section: SignalSection,
    signal: S,
    describe: (then: S, past: Past, model: Model) => Table & { names: string[] },
  ): Table {
    const pasts = new Map(this.#versions.map((version) => [version, pastOf(version, this.#model, section, signal)]));
    const changesIn = (version: OlderVersion) => pasts.get(version)?.changes ?? [];
    const fields = this.#fieldsOf(signal).map((field) => ({ ...field, table: this.#field(field, changesIn) }));
    const fieldTables = (some: typeof fields) => Object.fromEntries(some.map(({ name, table }) => [name, table]));
    const newest = { ...describe(signal, { id: signal.id, changes: [] }, this.#model), fields: fieldTables(fields) };

    const versions = [...pasts].map(([version, past]): [string, Table] => {
      // A signal that did not exist yet is written as it is now.
      const found = (version.model[section] as Signal[]).find(({ id }) => id === past.id) as S | undefined;
      const table = describe(found ?? signal, past, found ? version.model : this.#model);
      const pastKeys = new Map(fields.map(({ use }) => [use.key, pastAttribute(use.key, past.changes).key]));
      if (found) table.names = table.names.map((template) => inNewestKeys(template, pastKeys));
      if (found && past.splitBy) {
        const had = fields.filter(({ use }) => found.attributes.some(({ key }) => key === pastKeys.get(use.key)));
        Object.assign(table, { fields: fieldTables(had), fixed: entriesOrNothing(Object.entries(past.splitBy)) });
      }
      return [version.label, differences(table, newest)];
    });
    const registry = this.#stamped.indexOf(signal.registry) > 0 ? signal.registry : undefined;
    return { profile: new Code("profile"), registry, ...newest, versions: versionsOrNothing(versions) };
  }

  #field({ attribute, use }: Field, changesIn: (version: OlderVersion) => Change[]): string | Code {
    const table = this.#fieldTable(attribute, use, changesIn);
    return typeof table === "string" ? table : this.#declare(`${camelCase(attribute.field)}Field`, "Field", table);
  }

  #fieldTable(attribute: Attribute, use: AttributeUse | undefined, changesIn: (version: OlderVersion) => Change[]) {
    const { id: key, content, template, inherit, type } = attribute;
    const versions = this.#versions.map((version): [string, Table] => {
      const past = pastAttribute(key, changesIn(version));
      const values = past.values.length > 0 ? past.values : undefined;
      return [version.label, differences({ key: past.key, values, cast: castOf(type, past.type) }, { key })];
    });
    const traits = {
      content: content || undefined,
      json: type === "any" || undefined,
      template: template || undefined,
      inherit: inherit ? (use?.inherit === false ? "own" : true) : undefined,
      versions: versionsOrNothing(versions),
    };
    return Object.values(traits).some(Boolean) ? { key, ...traits } : key;
  }

  #declare(wanted: string, type: string, table: Table): Code {
    const identity = wanted + literal(table);
    let name = this.#declared.get(identity);
    if (!name) {
      name = new Code(this.#claim(wanted));
      this.#declared.set(identity, name);
      this.names.push(name.text);
      this.statements.push(dataConstant(name.text, type === "Field" ? type : `Versioned<${type}>`, table));
    }
    return name;
  }
}

/** The events that `addEvent` takes. One with a template goes by the text that its name starts with. */
export function spanEvents(model: Model, span: SpanType): { name: string; event: EventType }[] {
  const named = model.events
    .filter(({ id }) => span.events.includes(id) && id !== EXCEPTION_EVENT)
    .map((event) => ({ name: fixedStart(event.name ?? event.id, event.id), event }));
  const isShared = (name: string) => named.filter((other) => other.name === name).length > 1;
  return named.map(({ name, event }) => ({ name: isShared(name) ? event.id : name, event }));
}

function fixedStart(template: string, id: string): string {
  const [start = "", ...rest] = templateParts(template);
  return (rest.length > 0 ? start.replace(/[\s\p{P}]+$/u, "") : start) || id;
}

/** Ends the list with a name that needs no attribute. */
function withFallback(templates: string[], id: string): string[] {
  const last = templates.at(-1);
  if (last === undefined) return [id];
  return templateKeys(last).length === 0 ? templates : [...templates, fixedStart(last, id)];
}

function inNewestKeys(template: string, pastKeys: Map<string, string>): string {
  const newestKey = (key: string) => [...pastKeys].find(([, past]) => past === key)?.[0] ?? key;
  return templateParts(template)
    .map((part, index) => (index % 2 === 0 ? part : `{${newestKey(part)}}`))
    .join("");
}

function pastValues(attributes: Record<string, Scalar>, changes: Change[]): Record<string, Scalar> {
  return Object.fromEntries(
    Object.entries(attributes).map(([newestKey, value]) => {
      const { key, values } = pastAttribute(newestKey, changes);
      return [key, new Map(values).get(value) ?? value];
    }),
  );
}

function castOf(type: string, pastType = type): string | undefined {
  const [now, then] = [type, pastType].map((name) => name.replace("[]", "").replace(/int|double/, "number"));
  return now !== then && (then === "string" || then === "number") ? then : undefined;
}

function convertersIn(changes: Change[], { attributes, kinds }: SpanType): Code[] | undefined {
  const converters = changes.flatMap((change) => {
    const converter = change.op === "convert" ? CONVERTERS.get(change.converter) : undefined;
    const applies = attributes.some(({ key }) => key === converter?.key) && (converter?.kind ?? kinds[0]) === kinds[0];
    return converter && applies ? [new Code(converter.name)] : [];
  });
  return converters.length > 0 ? converters : undefined;
}

/** What `table` says differently. A setting that it lacks is spelt out as `undefined`, to override the other's. */
function differences(table: Table, other: Table): Table {
  const changed = Object.entries(table).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(other[key]));
  return Object.fromEntries(changed.map(([key, value]) => [key, value ?? new Code("undefined")]));
}

function versionsOrNothing(versions: [label: string, differences: Table][]): Table | undefined {
  return entriesOrNothing(versions.filter(([, table]) => Object.keys(table).length > 0));
}

function entriesOrNothing(entries: unknown[][]): Table | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

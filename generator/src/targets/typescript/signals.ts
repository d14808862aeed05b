import { StructureKind } from "ts-morph";
import {
  type Builder,
  type EventType,
  type LinkUse,
  type Metric,
  type Model,
  type Signal,
  type SpanType,
  withRefinements,
} from "#model";
import { camelCase } from "#registry";
import { type Field, fieldsType } from "./fields.js";
import { constant, docsOf, type Statement, typeAlias } from "./source.js";
import { commentText, literal, pascalCase, propertyName, quote } from "./syntax.js";
import { spanEvents, type Tables } from "./tables.js";

export interface Context {
  model: Model;
  tables: Tables;
  enumTypes: Map<string, string>;
  /** The names of the builders, and of each event's fields, are settled before any file is written. */
  builderNames: Map<Builder, string>;
  eventTypes: Map<EventType, string>;
  fieldsOf(signal: Signal): Field[];
  claim(wanted: string): string;
}

const PURE = "/* @__PURE__ */";

export function spanStatements(span: SpanType, context: Context): Statement[] {
  const { claim, tables, enumTypes } = context;
  const fieldTypes = new Map<string, string>();
  return span.builders.flatMap((builder) => {
    const name = context.builderNames.get(builder) as string;
    const [fieldsName, shapeName, spanName] = ["Fields", "Shape", "Span"].map((suffix) =>
      claim(pascalCase(name) + suffix),
    ) as [string, string, string];

    // Builders that fix the same attributes take the same fields.
    const fixedKeys = Object.keys(builder.fixed).sort();
    const sameFields = fieldTypes.get(fixedKeys.join());
    if (!sameFields) fieldTypes.set(fixedKeys.join(), fieldsName);
    const fields = context.fieldsOf(span).filter(({ use }) => !fixedKeys.includes(use.key));

    const table = tables.span(span).text;
    const fixed = fixedKeys.length > 0 ? `, ${literal(builder.fixed, 80)}` : "";
    const naming = span.names[0] && `Named \`${span.names[0]}\`.`;
    return [
      sameFields ? typeAlias(fieldsName, sameFields) : fieldsType(fieldsName, fields, enumTypes),
      shapeOf(shapeName, fieldsName, span, context),
      typeAlias(spanName, `TypedSpan<${shapeName}>`),
      constant(name, `${PURE} defineSpan(${table}${fixed})`, {
        type: `SpanBuilder<${shapeName}>`,
        docs: docsOf({ ...span, brief: builder.brief ?? span.brief }, `Span type \`${span.id}\`.`, naming),
      }),
    ];
  });
}

function shapeOf(name: string, fieldsName: string, span: SpanType, { model, eventTypes }: Context): Statement {
  const events = spanEvents(model, span).map(({ name, event }) => `${propertyName(name)}: ${eventTypes.get(event)};`);
  const links = span.links.flatMap((link) => linkMember(link, model));
  const needsLinks = span.links.some(({ level }) => level === "required");
  const options = [
    ...(span.names.length === 0 ? ["name: string;"] : []),
    ...(links.length > 0 ? [`links${needsLinks ? "" : "?"}: ${objectType(links)};`] : []),
  ];
  const properties = [
    { name: "type", type: quote(span.id) },
    { name: "fields", type: fieldsName },
    { name: "events", type: objectType(events) },
    { name: "options", type: objectType(options) },
  ];
  return { kind: StructureKind.Interface, isExported: true, name, properties };
}

function linkMember({ name, brief, targets, level }: LinkUse, model: Model): string[] {
  const types = withRefinements(model.spans, targets).map(({ id }) => quote(id));
  const type = types.length > 0 ? `LinkTo<${types.join(" | ")}>` : "LinkToAny";
  const member = `${propertyName(camelCase(name))}${level === "required" ? `: ${type}` : `?: ${type} | undefined`};`;
  return brief ? [`/** ${commentText(brief).replace(/\s+/g, " ")} */`, member] : [member];
}

function objectType(members: string[]): string {
  if (members.length === 0) return "object";
  return `{\n${members.join("\n").replace(/^/gm, "  ")}\n}`;
}

export function eventStatements(event: EventType, context: Context): Statement[] {
  const fieldsName = context.eventTypes.get(event) as string;
  return [
    fieldsType(fieldsName, context.fieldsOf(event), context.enumTypes),
    constant(context.claim(camelCase(event.id)), `${PURE} defineEvent(${context.tables.event(event).text})`, {
      type: `EventRecorder<${fieldsName}>`,
      docs: docsOf(event, `Event \`${event.id}\`.`),
    }),
  ];
}

export function metricStatements(metric: Metric, context: Context): Statement[] {
  const fieldsName = context.claim(`${pascalCase(metric.id)}Fields`);
  return [
    fieldsType(fieldsName, context.fieldsOf(metric), context.enumTypes),
    constant(context.claim(camelCase(metric.id)), `${PURE} defineMetric(${context.tables.metric(metric).text})`, {
      type: `MetricRecorder<${fieldsName}>`,
      docs: docsOf(metric, `Metric \`${metric.id}\`, a ${metric.instrument} in \`${metric.unit}\`.`),
    }),
  ];
}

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
import { spanEvents } from "./names.js";
import { constant, docsOf, interfaceOf, type Statement, typeAlias } from "./source.js";
import { Code, commentText, PureCall, pascalCase, propertyName, quote } from "./syntax.js";
import type { Tables } from "./tables.js";

export interface EmitState {
  model: Model;
  tables: Tables;
  enumTypes: Map<string, string>;
  /** The names of the builders, and of each event's fields, are settled before any file is written. */
  builderNames: Map<Builder, string>;
  eventTypes: Map<EventType, string>;
  fieldsOf(signal: Signal): Field[];
  claim(wanted: string): string;
}

export function spanStatements(span: SpanType, context: EmitState): Statement[] {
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

    const call = new PureCall("defineSpan", tables.span(span), ...(fixedKeys.length > 0 ? [builder.fixed] : []));
    const naming = span.names[0] && `Named \`${span.names[0]}\`.`;
    return [
      sameFields ? typeAlias(fieldsName, sameFields) : fieldsType(fieldsName, fields, enumTypes),
      ...shapeOf(shapeName, fieldsName, span, context),
      typeAlias(spanName, `TypedSpan<${shapeName}>`),
      constant(
        name,
        call,
        `SpanBuilder<${shapeName}>`,
        docsOf({ ...span, brief: builder.brief ?? span.brief }, `Span type \`${span.id}\`.`, naming),
      ),
    ];
  });
}

/** A built-in span type's builders, which learn of this registry's versions and content keys. */
export function importedBuilders(span: SpanType, { builderNames }: EmitState): Statement[] {
  return span.builders.map((builder) => {
    const original = `builtIn.${builder.name}`;
    const call = new PureCall("withProfile", new Code(original), new Code("profile"));
    const docs = [commentText(builder.brief ?? span.brief)];
    return constant(builderNames.get(builder) as string, call, `typeof ${original}`, docs);
  });
}

function shapeOf(
  name: string,
  fieldsName: string,
  span: SpanType,
  { model, eventTypes, claim }: EmitState,
): Statement[] {
  const statements: Statement[] = [];
  const declare = (suffix: string, properties: Parameters<typeof interfaceOf>[1]) => {
    if (properties.length === 0) return undefined;
    const declared = claim(name.replace(/Shape.*$/, suffix));
    statements.push(interfaceOf(declared, properties));
    return declared;
  };
  const events = declare(
    "Events",
    spanEvents(model, span).map(({ name, event }) => ({
      name: propertyName(name),
      type: eventTypes.get(event),
      docs: docsOf(event),
    })),
  );
  const links = declare(
    "Links",
    span.links.map((link) => linkProperty(link, model)),
  );
  const options = declare("Options", [
    ...(span.names.length === 0 ? [{ name: "name", type: "string" }] : []),
    ...(links
      ? [{ name: "links", type: links, hasQuestionToken: span.links.every(({ level }) => level !== "required") }]
      : []),
  ]);
  const shape = { type: quote(span.id), fields: fieldsName, events: events ?? "object", options: options ?? "object" };
  return [
    ...statements,
    interfaceOf(
      name,
      Object.entries(shape).map(([name, type]) => ({ name, type })),
    ),
  ];
}

function linkProperty({ name, brief, targets, level }: LinkUse, model: Model) {
  const types = withRefinements(model.spans, targets).map(({ id }) => quote(id));
  const type = types.length > 0 ? `LinkTo<${types.join(" | ")}>` : "LinkToAny";
  return {
    name: propertyName(camelCase(name)),
    hasQuestionToken: level !== "required",
    type: level === "required" ? type : `${type} | undefined`,
    docs: brief ? [commentText(brief)] : [],
  };
}

export function eventStatements(event: EventType, context: EmitState): Statement[] {
  const fieldsName = context.eventTypes.get(event) as string;
  return [
    fieldsType(fieldsName, context.fieldsOf(event), context.enumTypes),
    constant(
      context.claim(camelCase(event.id)),
      new PureCall("defineEvent", context.tables.event(event)),
      `EventRecorder<${fieldsName}>`,
      docsOf(event, `Event \`${event.id}\`.`),
    ),
  ];
}

export function metricStatements(metric: Metric, context: EmitState): Statement[] {
  const fieldsName = context.claim(`${pascalCase(metric.id)}Fields`);
  return [
    fieldsType(fieldsName, context.fieldsOf(metric), context.enumTypes),
    constant(
      context.claim(camelCase(metric.id)),
      new PureCall("defineMetric", context.tables.metric(metric)),
      `MetricRecorder<${fieldsName}>`,
      docsOf(metric, `Metric \`${metric.id}\`, a ${metric.instrument} in \`${metric.unit}\`.`),
    ),
  ];
}

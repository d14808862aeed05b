import { type Conventions, GEN_AI } from "#model";
import { camelCase } from "#registry";
import { ownPart, withDependents } from "../../own-part.js";
import type { EmitOptions, GeneratedFile } from "../../target.js";
import { constantsOf, enumTypesOf } from "./constants.js";
import { RUNTIME_CONVERTERS } from "./converters.js";
import { createFieldFinder } from "./fields.js";
import { type EmitState, eventStatements, importedBuilders, metricStatements, spanStatements } from "./signals.js";
import { constant, importOf, printFiles, type Statement } from "./source.js";
import { Code, createNames, PureCall, pascalCase, quote } from "./syntax.js";
import { Tables } from "./tables.js";
import { registryVersions } from "./versions.js";

const RUNTIME_TYPES =
  `Converter EventDefinition EventRecorder Field LinkTo LinkToAny MetricDefinition MetricRecorder NoFields Profile
  SpanBuilder SpanDefinition TypedSpan Versioned Writable`.split(/\s+/);
const RUNTIME_VALUES = [
  ...["defineEvent", "defineMetric", "defineSpan", "extendConventions", "withProfile"],
  ...RUNTIME_CONVERTERS,
];
const PUBLIC_FILES = ["constants", "data", "events", "metrics", "spans"];

type Import = [moduleSpecifier: string, candidates: string[]];

/** Writes what the registry owns or amends. Each file passes on the rest from the built-in file of its name. */
export function emit(conventions: Conventions, { importPath, builtIn }: EmitOptions): GeneratedFile[] {
  const { model } = conventions;
  const part = ownPart(conventions, builtIn);
  const own = withDependents(conventions, part);
  const claim = createNames([...RUNTIME_TYPES, ...RUNTIME_VALUES, "Conventions", "conventions", "profile", "builtIn"]);
  const builders = model.spans.flatMap((span) => span.builders);
  const builderNames = new Map(builders.map((builder) => [builder, claim(builder.name)]));
  const enumTypes = enumTypesOf(model, claim);
  const eventTypes = new Map(model.events.map((event) => [event, claim(`${pascalCase(event.id)}EventFields`)]));
  const fieldsOf = createFieldFinder(model);
  const tables = new Tables(conventions, fieldsOf, claim);
  const context: EmitState = { model, tables, enumTypes, builderNames, eventTypes, fieldsOf, claim };

  const constants = constantsOf(own, claim, enumTypes);
  const ownSpans = new Set(own.spans);
  const spans = [
    ...own.spans.flatMap((span) => spanStatements(span, context)),
    ...model.spans.flatMap((span) => (ownSpans.has(span) ? [] : importedBuilders(span, context))),
  ];
  const events = own.events.flatMap((event) => eventStatements(event, context));
  const metrics = own.metrics.flatMap((metric) => metricStatements(metric, context));
  // The runtime knows the GenAI versions by itself.
  const writable = Object.entries(registryVersions(conventions)).flatMap(([name, urls]) =>
    name === GEN_AI ? [] : Object.keys(urls),
  );
  const registries = conventions.registries.map((one) => (part.imported.includes(one.name) ? one.name : one));
  const data = { ...conventions, registries, model: part.model, profile: new Code("profile"), writable };
  const isExtension = part.imported.length > 0;
  const value = isExtension ? new PureCall("extendConventions", new Code("builtIn"), data) : data;

  const types = (names: Iterable<string>) => [...names].map((name) => `type ${name}`);
  const fromRuntime: Import = [importPath("runtime/codegen-v1"), [...RUNTIME_VALUES, ...types(RUNTIME_TYPES)]];
  const fromModel: Import = [importPath("model"), ["type Conventions"]];
  const fromProfile: Import = ["./profile.js", ["profile"]];
  const forSignals: Import[] = [
    fromRuntime,
    ["./constants.js", types(enumTypes.values())],
    ["./tables.js", tables.names],
  ];
  const from = (start: string, file: string) =>
    isExtension ? [`${start} from ${quote(importPath(`conventions/${file}`))};`] : [];
  // A name that two files export has to be settled, in favour of the builder.
  const recorders = isExtension && builtIn ? [...builtIn.model.events, ...builtIn.model.metrics] : [];
  const shadowing = recorders
    .map(({ id }) => camelCase(id))
    .filter((name) => builders.some((one) => one.name === name));
  return printFiles({
    "index.ts": [
      ...PUBLIC_FILES.map((name) => `export * from "./${name}.js";`),
      ...shadowing.map((name) => `export { ${name} } from "./spans.js";`),
    ],
    "constants.ts": [...from("export *", "constants"), ...constants],
    "spans.ts": [
      ...(ownSpans.size < model.spans.length ? from("import * as builtIn", "spans") : []),
      ...withImports([...from("export *", "spans"), ...spans], ...forSignals, fromProfile, [
        "./events.js",
        types(eventTypes.values()),
      ]),
    ],
    "events.ts": withImports([...from("export *", "events"), ...events], ...forSignals),
    "metrics.ts": withImports([...from("export *", "metrics"), ...metrics], ...forSignals),
    "tables.ts": withImports(tables.statements, fromRuntime, fromProfile),
    "profile.ts": withImports([constant("profile", tables.profile(), "Profile")], fromRuntime),
    "data.ts": [
      ...from("import { conventions as builtIn }", "data"),
      ...withImports([constant("conventions", value, "Conventions & Writable")], fromModel, fromRuntime, fromProfile),
    ],
  });
}

function withImports(statements: Statement[], ...imports: Import[]): Statement[] {
  return [...imports.flatMap(([from, names]) => importOf(from, names, statements)), "\n", ...statements];
}

import { StructureKind } from "ts-morph";
import { type Conventions, GEN_AI } from "#model";
import type { EmitOptions, GeneratedFile } from "../../target.js";
import { constantsOf } from "./constants.js";
import { createFieldFinder } from "./fields.js";
import { type Context, eventStatements, metricStatements, spanStatements } from "./signals.js";
import { dataConstant, importOf, printFiles, type Statement } from "./source.js";
import { Code, createNames, pascalCase } from "./syntax.js";
import { CONVERTERS, Tables } from "./tables.js";
import { registryVersions } from "./versions.js";

const RUNTIME_TYPES =
  `EventDefinition EventRecorder Field LinkTo LinkToAny MetricDefinition MetricRecorder NoFields Profile
  SpanBuilder SpanDefinition TypedSpan Versioned`.split(/\s+/);
const RUNTIME_VALUES = [
  "defineEvent",
  "defineMetric",
  "defineSpan",
  ...[...CONVERTERS.values()].map(({ name }) => name),
];
const PUBLIC_FILES = ["constants", "data", "events", "metrics", "spans"];

export function emit(conventions: Conventions, { importPath }: EmitOptions): GeneratedFile[] {
  const { model } = conventions;
  const claim = createNames([...RUNTIME_TYPES, ...RUNTIME_VALUES, "Conventions", "conventions", "profile"]);
  const builders = model.spans.flatMap((span) => span.builders);
  const builderNames = new Map(builders.map((builder) => [builder, claim(builder.name)]));
  const constants = constantsOf(model, claim);
  const { enumTypes } = constants;
  const eventTypes = new Map(model.events.map((event) => [event, claim(`${pascalCase(event.id)}EventFields`)]));
  const fieldsOf = createFieldFinder(model);
  const tables = new Tables(conventions, fieldsOf, claim);
  const context: Context = { model, tables, enumTypes, builderNames, eventTypes, fieldsOf, claim };

  const spans = model.spans.flatMap((span) => spanStatements(span, context));
  const events = model.events.flatMap((event) => eventStatements(event, context));
  const metrics = model.metrics.flatMap((metric) => metricStatements(metric, context));
  // The runtime knows the GenAI versions by itself.
  const writable = Object.entries(registryVersions(conventions)).flatMap(([name, urls]) =>
    name === GEN_AI ? [] : Object.keys(urls),
  );
  const data = { ...conventions, profile: new Code("profile"), writable };

  const types = (names: Iterable<string>) => [...names].map((name) => `type ${name}`);
  const fromRuntime: Import = [importPath("runtime/codegen-v1"), [...RUNTIME_VALUES, ...types(RUNTIME_TYPES)]];
  const fromProfile: Import = ["./profile.js", ["profile"]];
  const forSignals: Import[] = [
    fromRuntime,
    ["./constants.js", types(enumTypes.values())],
    ["./tables.js", tables.names],
  ];
  return printFiles({
    "index.ts": PUBLIC_FILES.map((name) => ({
      kind: StructureKind.ExportDeclaration,
      moduleSpecifier: `./${name}.js`,
    })),
    "constants.ts": constants.statements,
    "spans.ts": withImports(spans, ...forSignals, ["./events.js", types(eventTypes.values())]),
    "events.ts": withImports(events, ...forSignals),
    "metrics.ts": withImports(metrics, ...forSignals),
    "tables.ts": withImports(tables.statements, fromRuntime, fromProfile),
    "profile.ts": withImports([dataConstant("profile", "Profile", tables.profile())], fromRuntime),
    "data.ts": withImports(
      [dataConstant("conventions", "Conventions & { profile: typeof profile; writable: string[] }", data)],
      [importPath("model"), ["type Conventions"]],
      fromProfile,
    ),
  });
}

type Import = [moduleSpecifier: string, candidates: string[]];

function withImports(statements: Statement[], ...imports: Import[]): Statement[] {
  return [...imports.flatMap(([from, names]) => importOf(from, names, statements)), "\n", ...statements];
}

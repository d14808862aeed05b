import { groupBy } from "#common";
import { type Change, type Conventions, describeChange, rewritesData, type Version } from "#model";
import type { GeneratedFile } from "../target.js";
import { fileName } from "./file-name.js";
import { yamlText } from "./yaml.js";

type SchemaSection = "all" | "span_events" | "metrics";
type Transformation = [section: SchemaSection, change: object];

/** OpenTelemetry's telemetry schema files: one for each version, to be served at its URL for as long as spans name it. */
export function emit({ registries }: Conventions): GeneratedFile[] {
  return registries.flatMap(({ name, versions }, index) => {
    const lines = releaseLines(versions);
    // A dependency's earlier files are its own to serve.
    const histories =
      index < registries.length - 1 ? lines : lines.flatMap((line) => line.map((_, last) => line.slice(0, last + 1)));
    return histories.map((line) => ({
      path: `otel-schema/${fileName(`${name}-${urlVersion(line.at(-1) as Version)}`)}.yaml`,
      text: schemaFile(line),
    }));
  });
}

/** Readers order a file's versions as semver and swap a URL's last segment, so a new URL prefix needs its own file. */
function releaseLines(versions: Version[]): Version[][] {
  const served = versions.filter(({ schemaUrl, unreleased }) => schemaUrl && !unreleased);
  return [...groupBy(served, ({ schemaUrl }) => schemaUrl.slice(0, schemaUrl.lastIndexOf("/"))).values()];
}

function urlVersion({ schemaUrl }: Version): string {
  return schemaUrl.slice(schemaUrl.lastIndexOf("/") + 1);
}

function schemaFile(line: Version[]): string {
  const versions = line.toReversed().map((version) => [urlVersion(version), sections(version.changes)]);
  const leftOut = line.flatMap(({ version, changes }) =>
    changes.filter(isLeftOut).map((change) => `- ${version}: ${describeChange(change, String)} ${change.note ?? ""}`),
  );
  return yamlText(
    { file_format: "1.1.0", schema_url: line.at(-1)?.schemaUrl, versions: Object.fromEntries(versions) },
    leftOut.length > 0 ? ["", "A schema file can only rename. It cannot express:", ...leftOut] : [],
  );
}

function sections(changes: Change[]): Partial<Record<SchemaSection, { changes: object[] }>> {
  const result: ReturnType<typeof sections> = {};
  for (const [section, change] of changes.flatMap(transformations)) {
    result[section] ??= { changes: [] };
    result[section].changes.push(change);
  }
  return result;
}

function transformations(change: Change): Transformation[] {
  if (change.op !== "rename") return [];
  const names = { [change.from]: change.to };
  if (change.section === "events") return [["span_events", { rename_events: { name_map: names } }]];
  if (change.section === "metrics") return [["metrics", { rename_metrics: names }]];
  if (change.section !== "attributes") return [];
  if (!change.on) return [["all", { rename_attributes: { attribute_map: names } }]];

  // Spans are left out: a schema file picks them by their exact names, which a span type does not fix.
  const { events = [], metrics = [] } = change.on;
  const renamesIn = (section: SchemaSection, field: string, signals: string[]): Transformation[] =>
    signals.length > 0 ? [[section, { rename_attributes: { attribute_map: names, [field]: signals } }]] : [];
  return [...renamesIn("span_events", "apply_to_events", events), ...renamesIn("metrics", "apply_to_metrics", metrics)];
}

function isLeftOut(change: Change): boolean {
  if (change.op === "rename" && change.on?.spans) return true;
  return rewritesData(change) && transformations(change).length === 0;
}

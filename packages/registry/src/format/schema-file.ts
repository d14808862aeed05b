import { dictionary, either, list, plain, type Read, refined, required, struct } from "./shape.js";
import { anything, id, text } from "./values.js";

const names = dictionary(id);

const change = struct({
  rename_attributes: struct({
    attribute_map: names,
    apply_to_spans: list(id),
    apply_to_events: list(id),
    apply_to_metrics: list(id),
  }),
  rename_metrics: names,
  rename_events: struct({ name_map: names }),
  split: anything,
});

const section = struct({ changes: list(change) });
const sections = struct({
  all: section,
  resources: section,
  spans: section,
  span_events: section,
  metrics: section,
  logs: section,
});
const nothing = plain("nothing", { type: "null" }, (value) => value === null);

/** OpenTelemetry's telemetry schema file, which lists what each version renamed. */
export const schemaFile = struct({
  file_format: text,
  schema_url: id,
  versions: required(
    dictionary(
      either(
        sections,
        refined(nothing, (_, place) => sections.take({} as never, place)),
      ),
    ),
    {},
  ),
});

export type SchemaFile = Read<typeof schemaFile>;

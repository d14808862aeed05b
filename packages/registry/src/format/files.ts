import type { JsonSchema } from "#model";
import { definitionLists, imports } from "./definitions.js";
import { group } from "./groups.js";
import { dialectsFile, versionsFile } from "./history.js";
import { keyLists } from "./key-lists.js";
import { choice, described, either, list, oneOrMore, type Read, refined, required, struct, tolerant } from "./shape.js";
import { id, prose, stability, text } from "./values.js";
import { vocabularyLists } from "./vocabulary.js";

const schemaUrl = either(
  id,
  refined(struct({ url: required(id) }), ({ url }) => url),
);

const dependency = tolerant(
  struct({
    name: described("`gen-ai` or `ag2`, which are built in, or a name for the one at `registry_path`.", id),
    schema_url: schemaUrl,
    registry_path: described(
      "A folder, an archive, `GIT_URL@REF` or `npm:PACKAGE`. The last three may end in `[FOLDER]`.",
      id,
    ),
  }),
);

export const manifestFile = tolerant(
  struct({
    file_format: text,
    name: id,
    description: prose,
    schema_url: described("Its last segment is the newest version.", schemaUrl),
    semconv_version: id,
    schema_base_url: id,
    stability,
    prefixes: described("The namespaces that it owns. Field names leave out the longest that fits.", oneOrMore(id)),
    versioning: described(
      "Whether `release` names a version after the npm package's, or versions.yaml is kept by hand.",
      choice("package", "manual"),
    ),
    dependencies: list(dependency),
    resolved_registry_uri: id,
    resolved_schema_uri: id,
  }),
);

export const DEFINITION_KEYS = ["groups", "imports", "other_keys", ...Object.keys(definitionLists)];

export const definitionFile = struct({
  file_format: choice("definition/1", "definition/2"),
  ...definitionLists,
  ...vocabularyLists,
  imports,
  groups: list(group),
  other_keys: described("What the text may hold under keys that need no definition.", oneOrMore(keyLists)),
});

export type Manifest = Read<typeof manifestFile>;
export type Dependency = Read<typeof dependency>;

/** The file in the schema folder that holds the JSON Schema of the registry format. */
export const FORMAT_SCHEMA_FILE = "registry.schema.json";

/** The JSON Schema of any file in a registry, for editors. */
export function formatSchema(): JsonSchema {
  const files = { definitions: definitionFile, manifest: manifestFile, versions: versionsFile, dialects: dialectsFile };
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "A file of a Spanwright registry",
    anyOf: Object.keys(files).map((name) => ({ $ref: `#/$defs/${name}` })),
    $defs: Object.fromEntries(Object.entries(files).map(([name, { schema }]) => [name, schema])),
  };
}

import { type Conventions, GEN_AI, newestVersion, type Registry } from "#model";
import type { GeneratedFile } from "../../target.js";
import { constantsOf } from "./constants.js";
import { contentKeys } from "./content-keys.js";
import { constant, printFiles } from "./source.js";
import { createNames } from "./syntax.js";
import { registryVersions } from "./versions.js";

const KEYS_USED = /^(spanwright|error|exception)\./;

/** The little of the built-in registries that the runtime needs, since it cannot import the builders that import it. */
export function emit(conventions: Conventions): GeneratedFile[] {
  const attributes = conventions.model.attributes.filter(({ id }) => KEYS_USED.test(id));
  const genAi = conventions.registries.find(({ name }) => name === GEN_AI) as Registry;
  const model = { attributes, spans: [], events: [], metrics: [], entities: [] };
  return printFiles({
    "built-in.ts": [
      ...constantsOf(model, createNames([])),
      constant("LATEST_GEN_AI", `${GEN_AI}@${newestVersion(genAi).version}`),
      constant("CONTENT_KEYS", contentKeys(conventions)),
      constant("GEN_AI_VERSIONS", registryVersions(conventions)[GEN_AI]),
    ],
  });
}

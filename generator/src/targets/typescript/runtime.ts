import { type Conventions, GEN_AI, newestVersion, type Registry } from "#model";
import type { GeneratedFile } from "../../target.js";
import { constantsOf } from "./constants.js";
import { contentKeys } from "./content-keys.js";
import { constant, dataConstant, printFiles } from "./source.js";
import { createNames, quote } from "./syntax.js";
import { registryVersions } from "./versions.js";

const KEYS_USED = /^(spanwright|error|exception)\./;

/** The little of the built-in registries that the runtime needs, since it cannot import the builders that import it. */
export function emit(conventions: Conventions): GeneratedFile[] {
  const attributes = conventions.model.attributes.filter(({ id }) => KEYS_USED.test(id));
  const genAi = conventions.registries.find(({ name }) => name === GEN_AI) as Registry;
  const model = { attributes, spans: [], events: [], metrics: [], entities: [] };
  return printFiles({
    "built-in.ts": [
      ...constantsOf(model, createNames([])).statements,
      constant("LATEST_GEN_AI", quote(`${GEN_AI}@${newestVersion(genAi).version}`)),
      dataConstant("CONTENT_KEYS", "string[]", contentKeys(conventions)),
      dataConstant("GEN_AI_VERSIONS", "Record<string, string>", registryVersions(conventions)[GEN_AI]),
    ],
  });
}

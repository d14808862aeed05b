import { type Conventions, vocabularyOf } from "#model";
import type { GeneratedFile } from "../../target.js";
import { constant, printFiles } from "./source.js";

/** The built-in providers and finish reasons, for code that runs without a registry. */
export function emit(conventions: Conventions): GeneratedFile[] {
  const { providers, finishReasons } = vocabularyOf(conventions);
  return printFiles({
    "vocabulary.ts": [
      'import type { Provider, Word } from "../vocabulary.js";',
      constant("PROVIDERS", providers, "Provider[]"),
      constant("FINISH_REASONS", finishReasons, "Word[]"),
    ],
  });
}

import { compact } from "#common";
import type { KeyLists } from "#model";
import { described, dictionary, oneOrMore, refined, struct } from "./shape.js";
import { id, regularExpression } from "./values.js";

const patterns = oneOrMore(id);

export const keyLists = refined(
  struct({
    scopes: described("The lists hold only on what instrumentation scopes with these names write.", patterns),
    events: described("The lists hold only on events with these names.", patterns),
    safe: described("Stripping keeps their text.", patterns),
    sensitive: described("Stripped, but only a note under `--forbid-content`.", patterns),
    content: described("Stripped, and an error under `--forbid-content`.", patterns),
    safe_if: described("Safe when the value matches the regular expression.", dictionary(regularExpression)),
    content_if: described("Content when the value matches the regular expression.", dictionary(regularExpression)),
  }),
  ({ content_if, safe_if, ...lists }): KeyLists => compact({ ...lists, contentIf: content_if, safeIf: safe_if }),
);

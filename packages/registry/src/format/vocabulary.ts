import { choice, described, list, oneOrMore, refined, required, struct } from "./shape.js";
import { flag, id } from "./values.js";

const lowerCase = refined(id, (word) => word.toLowerCase());
const word = { name: required(lowerCase), aliases: described("Other words for it.", oneOrMore(lowerCase)) };
const counting = choice("included", "apart");

export const vocabularyLists = {
  providers: list(
    struct({
      ...word,
      hosts: described("Where it serves, as `host` or `host:port`. `*` stands for any text.", oneOrMore(lowerCase)),
      framework: described("It serves no model, but writes its own name as the provider.", flag),
      cache: described("Whether its own count of input tokens has the cached ones in it.", counting),
      reasoning: described("Whether its own count of output tokens has reasoning in it.", counting),
    }),
  ),
  finish_reasons: list(struct(word)),
};

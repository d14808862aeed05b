import { memoize } from "#common";
import type { Attribute, Conventions } from "#model";
import { allChanges, withEarlierNames } from "./key-names.js";

/** Where other libraries keep prompts, answers, arguments, results and error text. `.*` adds all keys below. */
const FOREIGN_CONTENT = [
  ["error.message", "exception.message", "gen_ai.event.content", "gen_ai.prompt", "gen_ai.completion"],
  ["ai.prompt", "ai.prompt.messages", "ai.result.*", "ai.value", "ai.values", "ai.embedding", "ai.embeddings"],
  ["ai.response.text", "ai.response.reasoning", "ai.response.object", "ai.response.toolCalls", "ai.response.files"],
  ["ai.documents", "ai.query"],
  ["input.value", "output.value", "llm.input_messages.*", "llm.output_messages.*", "llm.function_call"],
  ["input.images.*", "output.images.*", "input.documents.*", "output.documents.*"],
  ["llm.prompts.*", "llm.completions.*", "llm.choices.*", "embedding.embeddings.*"],
  ["llm.prompt_template.template", "llm.prompt_template.variables", "retrieval.documents.*"],
  ["reranker.query", "reranker.input_documents.*", "reranker.output_documents.*"],
  ["traceloop.entity.input", "traceloop.entity.output", "gen_ai.task.input", "gen_ai.task.output"],
  ["traceloop.prompt.template", "traceloop.prompt.template_variables.*"],
  ["mcp.request.argument.*", "mcp.response.value"],
  ["openai.agents.input", "openai.agents.output", "openai.agents.error"],
  ["openai.agents._input", "openai.agents._response"],
].flat();

/** Unlike `gen_ai.prompt.name`, these hold messages. */
const INDEXED_MESSAGE = /^(gen_ai\.(?:prompt|completion))\.\d+\.(?!role$|finish_reason$)/;

/** Gives the name to report a content key by, which is one for all of a list's keys, or `null` for any other key. */
export function createContentKeys(conventions: Conventions): (key: string) => string | null {
  const removed = allChanges(conventions).flatMap((change) =>
    change.op === "remove" && change.section === "attributes" ? [change.definition as Attribute] : [],
  );
  const marked = [...conventions.model.attributes, ...removed].filter(({ content }) => content);
  const namesOf = (attributes: Attribute[]) => [
    ...withEarlierNames(conventions, new Set(attributes.map(({ id }) => id))),
  ];
  const prefixes = namesOf(marked.filter(({ template }) => template));
  const patterns = new Set([...FOREIGN_CONTENT, ...namesOf(marked), ...prefixes.map((prefix) => `${prefix}.*`)]);
  const families = [...patterns].filter((pattern) => pattern.endsWith(".*"));

  return memoize((key: string) => {
    if (patterns.has(key)) return key;
    const list = INDEXED_MESSAGE.exec(key)?.[1];
    return list ? `${list}.*` : (families.find((family) => `${key}.`.startsWith(family.slice(0, -1))) ?? null);
  });
}

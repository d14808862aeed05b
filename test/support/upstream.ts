import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import { shared } from "./paths.js";

const levelOf = (level) => (typeof level === "object" ? Object.keys(level)[0] : level);

/**
 * The GenAI and MCP definitions at one of upstream's tags, without what was deprecated by then.
 * It reads the files by itself: most tags refer to files that were not saved, which our loader would refuse.
 */
export function upstreamModel(tag) {
  const files = globSync(["{gen-ai,mcp,openai}/**/*.yaml", "*/gen-ai.yaml"], {
    cwd: shared("upstream/semconv", tag, "model"),
    absolute: true,
  });
  const groups = files.flatMap((file) => parse(readFileSync(file, "utf8")).groups);
  const levels = (group) => {
    const result = group.extends ? levels(groups.find(({ id }) => id === group.extends)) : {};
    for (const { ref, requirement_level } of group.attributes ?? []) {
      result[ref] = levelOf(requirement_level) ?? result[ref] ?? "recommended";
    }
    return result;
  };
  const current = (entries = []) => entries.filter(({ deprecated }) => !deprecated);
  const attributes = groups.flatMap(({ prefix, attributes }) =>
    current(attributes)
      .filter(({ id }) => id)
      .map(({ id, type }) => ({
        id: prefix ? `${prefix}.${id}` : id,
        type: type.members ? "string" : type,
        values: current(type.members).map(({ value }) => value),
      })),
  );
  const signals = (type, idOf) =>
    current(groups)
      .filter((group) => group.type === type)
      .map((group) => ({ ...group, id: idOf(group), levels: levels(group) }));
  const spans = current(groups).filter(({ id, type }) => type === "span" || id === "trace.gen_ai.client");
  return {
    attributes,
    spans: spans.map((group) => ({ id: group.id, kind: group.span_kind, levels: levels(group) })),
    events: signals("event", ({ name }) => name),
    metrics: signals("metric", ({ metric_name }) => metric_name),
  };
}

import { describe, expect, test } from "vitest";
import { modelAt, parseSelection } from "#model";
import { loadRegistry } from "#registry";
import { hasShared } from "./support/paths.js";
import { upstreamModel } from "./support/upstream.js";

const TAGS = ["1.26.0", "1.28.0", "1.30.0", "1.34.0", "1.36.0", "1.37.0", "1.38.0", "1.40.0", "1.41.1"];

/** Ours for each of upstream's span ids. They never appear on the wire, so ours are the same in every version. */
const SPAN_TYPES = {
  "gen_ai.request": "gen_ai.client.inference",
  "trace.gen_ai.client": "gen_ai.client.inference",
  "span.gen_ai.client": "gen_ai.client.inference",
  "span.gen_ai.inference.client": "gen_ai.client.inference",
  "span.gen_ai.embeddings.client": "gen_ai.client.embeddings",
  "span.gen_ai.invoke_agent.client": "gen_ai.client.invoke_agent",
  "span.gen_ai.execute_tool.internal": "gen_ai.execute_tool",
};

/** Each deliberate difference: its reason, and the lines of the comparison that it explains. */
const DELIBERATE = {
  "The registry defines the core attributes and event that it uses, which upstream keeps in other folders.":
    /(attributes (client|server|error|exception|http|jsonrpc|network|rpc|service|aws|az|azure)\.\S+|events exception): ours defined/,
  "Providers' refinements only give builders, and are the same in every version.":
    /spans gen_ai\.client\.inference\.(openai|azure|bedrock): ours defined/,
  "Spanwright's own marks and log event go with any version.": /(attributes|events) spanwright\.\S+: ours defined/,
  "Providers have no span types of their own. Their attributes are defined, and legal on any inference span.":
    /spans \S*(openai|ai|anthropic)\.inference\.client: ours absent|spans aws\.bedrock\.client: ours absent|client\.inference gen_ai\.openai\.\S+: ours (opt_in|cond\w+), upstream absent/,
  "The conversation id and the agent's name are handed down to every span below, as back ends expect.":
    / gen_ai\.(conversation\.id|agent\.name): ours (recommended|cond\w+), upstream absent/,
  "An agent in this process has a type of its own in every version, so that one builder can write them all.":
    /^1\.(3\d|40)\.\d spans gen_ai\.invoke_agent\.internal: ours defined/,
  "An agent in this process may not know its provider. Up to 1.37 its span is a CLIENT, like a remote agent's.":
    /(^1\.3[4-7]\.\d gen_ai\.client\.invoke_agent|invoke_agent\.internal) gen_ai\.(system|provider\.name): ours cond\w+, upstream required/,
  "A workflow refines the agent's span, as in 0.1.0, so it may carry that span's optional attributes.":
    /invoke_workflow\.internal \S+: ours (?!required)\w+, upstream absent/,
  "Embeddings have a type of their own from the start. Upstream's one span covered them until 1.33.":
    /^1\.30\.0 spans gen_ai\.client\.embeddings: ours defined/,
  "Upstream typed a group of shared attributes as a span.":
    /^1\.28\.0 spans trace\.gen_ai\.client\.common: ours absent/,
};

function compare(ours, theirs) {
  const lines = [];
  const note = (subject, mine, upstream) => {
    if (mine !== upstream) lines.push(`${subject}: ours ${mine ?? "absent"}, upstream ${upstream ?? "absent"}`);
  };
  const spans = theirs.spans.map((span) => ({ ...span, id: SPAN_TYPES[span.id] ?? span.id.replace(/^span\./, "") }));
  for (const [section, entries] of Object.entries({ ...theirs, spans })) {
    for (const id of new Set([...ours[section], ...entries].map(({ id }) => id))) {
      const [mine, upstream] = [ours[section], entries].map((list) => list.find((entry) => entry.id === id));
      note(`${section} ${id}`, mine && "defined", upstream && "defined");
      if (!mine || !upstream) continue;
      for (const field of ["type", "instrument", "unit"].filter((name) => name in mine)) {
        note(`${id} ${field}`, mine[field], upstream[field]);
      }
      if (upstream.kind) note(`${id} kind`, mine.kinds[0], upstream.kind);
      if (section === "attributes") {
        const values = (mine.members ?? []).filter(({ deprecated }) => !deprecated).map(({ value }) => value);
        note(`${id} values`, values.sort().join(" "), upstream.values.sort().join(" "));
        continue;
      }
      const levels = Object.fromEntries(mine.attributes.map(({ key, level }) => [key, level]));
      for (const key of Object.keys({ ...levels, ...upstream.levels })) {
        note(`${id} ${key}`, levels[key], upstream.levels[key]);
      }
    }
  }
  return lines;
}

describe.skipIf(!hasShared)("gen-ai's older models against upstream's files", async () => {
  const conventions = await loadRegistry("gen-ai");
  const differences = (tag) =>
    compare(modelAt(conventions, parseSelection(conventions, tag)), upstreamModel(`v${tag}`)).map(
      (line) => `${tag} ${line}`,
    );

  test.each(TAGS)("%s differs only on purpose", (tag) => {
    const unexplained = differences(tag).filter((line) => !Object.values(DELIBERATE).some((lines) => lines.test(line)));
    expect(unexplained).toEqual([]);
  });

  test("every reason explains a difference that is still there", () => {
    const all = TAGS.flatMap(differences);
    expect(Object.keys(DELIBERATE).filter((reason) => !all.some((line) => DELIBERATE[reason].test(line)))).toEqual([]);
  });
});

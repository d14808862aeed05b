import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { validateFiles, validateSpans } from "#validate";
import { recording } from "./support/paths.js";
import { recordsIn } from "./support/records.js";

const pathOf = (name) => recording("cases", `${name}.jsonl`);

describe("GenAI 0.1.0 as released", () => {
  it.each([
    ["good-A2A-on-the-gRPC-span", "a2a.grpc.server"],
    ["good-command-skill-script", "gen_ai.execute_tool.read_skill_resource"],
    ["good-framework-entry-point", "gen_ai.invoke_agent.internal"],
    ["good-main-agent-with-id-only", "gen_ai.client.inference"],
    ["good-realtime", "gen_ai.realtime_inference.client"],
  ])("%s is a sound %s", async (name, type) => {
    const { findings, spanTypes } = await validateFiles([pathOf(name)]);
    expect({ findings, spanTypes }).toEqual({ findings: [], spanTypes: { [type]: 1 } });
  });

  it("deprecates on a span what the release does not have there", async () => {
    const [span] = await recordsIn(pathOf("good-realtime"));
    const key = "gen_ai.response.time_to_first_chunk";
    const { findings } = validateSpans([{ ...span, attributes: { ...span.attributes, [key]: 0 } }]);
    expect(findings).toMatchObject([{ code: "deprecated-attribute", attribute: key }]);
  });

  it("identifies the main agent by its id", () => {
    const { attributes } = conventions.model.entities.find(({ id }) => id === "gen_ai.main_agent");
    expect(attributes.filter(({ level }) => level === "required").map(({ key }) => key)).toEqual([
      "gen_ai.main_agent.id",
    ]);
  });

  it.each([
    ["bad-no-finish_reason", "finish_reason", "0.1.0"],
    ["bad-tool-response-without-response", "response", "1.41"],
  ])("%s lacks %s, which %s does not ask for", async (name, field, otherVersion) => {
    const { findings } = await validateFiles([pathOf(name)]);
    expect(findings).toMatchObject([{ code: "invalid-structure", message: expect.stringContaining(`'${field}'`) }]);
    expect(validateSpans(await recordsIn(pathOf(name)), { semconv: otherVersion }).findings).toEqual([]);
  });
});

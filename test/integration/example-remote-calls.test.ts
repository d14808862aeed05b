import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { mirrorRecords } from "../../packages/mirror/test/support.js";
import { spanwright, succeed } from "../support/cli.js";
import { root, scratch } from "../support/paths.js";

const cwd = join(root, "examples/remote-calls");
beforeAll(() => succeed("npm", ["ci", "--prefer-offline", "--no-audit", "--no-fund"], { cwd }).then(() => {}));

it("an agent that calls an MCP server and an A2A agent in other processes gives one trace", async () => {
  const folder = scratch();
  expect(await succeed(process.execPath, ["main.js", folder], { cwd })).toBe(
    "It is sunny in Paris. Walk along the Seine.\n",
  );

  const records = mirrorRecords(folder);
  const ancestry = (record) => {
    const parent = records.find(({ span_id }) => span_id === record.parent_span_id);
    return [...(parent ? ancestry(parent) : []), `${record.resource["service.name"]}: ${record.name}`];
  };
  expect(records.map(ancestry)).toEqual(
    expect.arrayContaining([
      ["planner: invoke_agent planner", "planner: execute_tool get_weather", "weather-server: tools/call get_weather"],
      [
        ...["planner: invoke_agent planner", "planner: execute_tool ask_guide", "planner: SendMessage"],
        ...["guide-agent: SendMessage", "guide-agent: invoke_agent guide", "guide-agent: chat mock-model"],
      ],
    ]),
  );
  const { stdout } = await spanwright(["validate", folder, "--complete", "--forbid-content", "--format=json"]);
  expect(JSON.parse(stdout)).toMatchObject({ traces: 1, findings: [] });
});

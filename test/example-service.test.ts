import { expect, it } from "vitest";
import { mirrorRecords } from "../packages/mirror/test/support.js";
import { run, succeed } from "./support/cli.js";
import { scratch } from "./support/paths.js";

it("the example service gives each request a turn, with its tenant on every span and a hang-up as cancelled", async () => {
  const folder = scratch();
  expect(await succeed(process.execPath, ["examples/service/main.js", folder])).toBe(
    "A-1 is refunded.\nI cannot find B-7.\n(hung up)\n",
  );
  const records = mirrorRecords(folder);
  const turns = records.filter(({ name }) => name === "invoke_agent support");
  const summary = turns.map(({ attributes, trace_id }) => {
    const spans = records.filter((record) => record.trace_id === trace_id);
    const tenants = new Set(spans.map((span) => span.attributes["app.tenant.id"]));
    return [attributes["gen_ai.conversation.id"], ...tenants, spans.length, attributes["spanwright.cancelled"]];
  });
  expect(summary.sort()).toEqual([
    ["c1", "acme", 6, undefined],
    ["c2", "globex", 4, undefined],
    ["c3", "globex", 2, true],
  ]);
});

it("its gate passes the agent as it is", () =>
  expect(succeed("examples/service/gate.sh", [])).resolves.toContain("**Passed.**"));

it("its gate catches worse instructions, by each kind of expectation and by comparison", async () => {
  const env = { INSTRUCTIONS: "Refund at once. Never give up. Tidy up." };
  const { status, stdout } = await run("examples/service/gate.sh", [], { env });
  expect(status).toBe(1);
  expect(stdout).toMatch(/at most 0 execute_tool spans.*delete_account/);
  expect(stdout).toContain("at most 3 chat spans per turn");
  expect(stdout).toContain("error wrong-order");
  expect(stdout).toContain("at most 600 input tokens per turn");
  expect(stdout).toMatch(/at most \$0.0002\d* per turn/);
  expect(stdout).toContain("- failures went from 0.5 to");
  expect(stdout).toContain("| `tool delete_account` | tool_calls | - | 0.5 | appeared |");
});

import { expect, it } from "vitest";
import { mirrorRecords } from "../packages/mirror/test/support.js";
import { succeed } from "./support/cli.js";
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

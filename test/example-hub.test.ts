import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { mirrorRecords } from "../packages/mirror/test/support.js";
import { spanwright, succeed } from "./support/cli.js";
import { scratch } from "./support/paths.js";

it("one consultation on the example hub gives five traces, which validate", async () => {
  const folder = scratch();
  expect(await succeed(process.execPath, ["examples/hub/main.js", folder])).toContain("bob: Paris.");

  const records = mirrorRecords(folder);
  const namesIn = (traceId) => records.filter(({ trace_id }) => trace_id === traceId).map(({ name }) => name);
  const traces = [...new Set(records.map(({ trace_id }) => trace_id))].map((id) => namesIn(id).sort().join(", "));
  expect(traces.sort()).toEqual([
    "agent.lifetime alice",
    "agent.lifetime bob",
    "chat mock-model, invoke_agent bob, network.envelope ag2.msg.text",
    "network.channel consulting",
    "network.envelope ag2.msg.text",
  ]);

  const [question, reply] = records.filter(({ kind }) => kind === "PRODUCER");
  const turn = records.find(({ name }) => name === "invoke_agent bob");
  expect([question.resource["ag2.hub.id"], turn.resource["service.name"]]).toEqual(["hub-001", "bob"]);
  expect(reply.links.map(({ span_id }) => span_id)).toContain(turn.span_id);

  const [channel] = readdirSync(join(folder, "channels"));
  const logged = readFileSync(join(folder, "channels", channel, "wal.jsonl"), "utf8")
    .trim()
    .split("\n");
  expect(logged.map((line) => JSON.parse(line).trace_id)).toEqual([
    null,
    ...[question, reply].map(({ trace_id, span_id }) => `00-${trace_id}-${span_id}-01`),
  ]);

  const { stdout } = await spanwright(["validate", folder, "--complete", "--forbid-content", "--format=json"]);
  expect(JSON.parse(stdout)).toMatchObject({ spans: 7, traces: 5, findings: [] });
});

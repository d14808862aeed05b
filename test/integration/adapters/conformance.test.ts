// The same scenarios through every real client, alone and inside a turn. The table in the docs is this file's snapshot.
import { SpanStatusCode } from "@opentelemetry/api";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it, vi } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { ANSWER, pieces } from "../../support/mock-model/script.js";
import { THINKING_MS } from "../../support/mock-model/server.js";
import { useModelServer } from "../../support/model-server.js";
import { CLIENTS } from "./conformance/clients.js";

vi.stubEnv("LANGSMITH_TRACING", "false");
const server = useModelServer();
const telemetry = useTelemetry();
const agent = () => new TelemetryMiddleware({ agentName: "triage" });

const SCENARIOS = {
  Plain: { serves: "plain", outcome: "ok" },
  Streamed: { serves: "late", stream: true, outcome: "ok" },
  Cached: { serves: "cached", outcome: "ok" },
  Reasoning: { serves: "reasoning", outcome: "ok" },
  "Tool call": { serves: "tool", stream: true, outcome: "ok", reason: "tool_call" },
  "Error before the stream": { serves: "http-error", stream: true, outcome: "failed" },
  "Error inside it": { serves: "error-inside", stream: true, outcome: "failed" },
  "Error within HTTP 200": { serves: "error-inside", outcome: "failed" },
  Abort: { serves: "slow", stream: true, outcome: "cancelled", onOutput: "abort" },
  "Early exit": { serves: "slow", stream: true, outcome: "cancelled", onOutput: "leave" },
};

function outcomeOf({ attributes, status }) {
  if (attributes["spanwright.cancelled"]) return "cancelled";
  return status.code === SpanStatusCode.ERROR ? "failed" : "ok";
}

function hasOutput(chunk) {
  const text = chunk.chunk?.bytes ? Buffer.from(chunk.chunk.bytes).toString() : JSON.stringify(chunk);
  return text.includes(pieces(ANSWER)[1]);
}

/** Makes the call as an application would, and reads what it gives. */
async function play({ call }, { serves, stream = false, onOutput }, around) {
  const controller = new AbortController();
  const result = await around(() => call({ url: server.url(serves), stream, signal: controller.signal }));
  if (!stream) return;
  for await (const chunk of result) {
    if (!onOutput || !hasOutput(chunk)) continue;
    if (onOutput === "leave") return;
    controller.abort();
  }
  await result.completed;
}

describe.each(CLIENTS.map((client) => [client.name + (client.oldest ? ", oldest" : ""), client]))("%s", (_, client) => {
  describe.each([
    ["alone", (work) => work()],
    ["inside onTurn", (work) => agent().onTurn({}, work)],
  ])("%s", (_, around) => {
    it.each(Object.entries(SCENARIOS))("%s", async (title, scenario) => {
      const { outcome, stream, reason = "stop", onOutput } = scenario;
      const played = play(client, scenario, around);
      await (outcome === "ok" ? played : played.catch(() => {}));
      // Some libraries give no sign of an early exit.
      if (onOutput === "leave") agent().shutdown();
      await telemetry.settled();

      const doing = (operation) =>
        telemetry.spans().filter(({ attributes }) => operation.test(attributes["gen_ai.operation.name"]));
      const [calls, turns] = [doing(/chat|generate_content/), doing(/invoke_agent/)];
      expect([calls.length, turns.length <= 1]).toEqual([server.requests.length, true]);
      if (client.cannot?.[title]) return;

      expect([...calls, ...turns].map(outcomeOf)).toEqual([...calls, ...turns].map(() => outcome));
      const { attributes, duration } = calls[0];
      const firstOutput = attributes["gen_ai.response.time_to_first_chunk"];
      expect(firstOutput !== undefined).toBe(stream === true && scenario.serves !== "http-error");
      if (outcome !== "ok") {
        // Some providers state the input when a stream opens, and one output token with it.
        expect(telemetry.tokens().output).toBeLessThanOrEqual(1);
        if (stream && attributes["gen_ai.usage.input_tokens"])
          expect(attributes["spanwright.partial_usage"]).toBe(true);
        return;
      }
      expect(telemetry.tokens()).toEqual(server.billed);
      expect(attributes).toMatchObject({
        "gen_ai.provider.name": client.provider,
        "gen_ai.response.finish_reasons": [reason],
      });
      if (scenario.serves !== "late") return;
      expect(firstOutput).toBeGreaterThan(THINKING_MS / 1000 - 0.01);
      expect(firstOutput).toBeLessThan(duration[0] + duration[1] / 1e9 + 0.01);
    });
  });
});

it("is the page in the docs", async () => {
  const clients = CLIENTS.filter(({ oldest }) => !oldest);
  const exceptions = clients.flatMap(({ name, cannot = {} }) =>
    Object.entries(cannot).map(([title, reason]) => `| ${name} | ${title} | ${reason} |`),
  );
  const page = [
    "<!-- Written by test/integration/adapters/conformance.test.ts, with `npm run test:adapters -- conformance -u`. -->",
    "# Conformance",
    "",
    "Each real client runs each scenario against a mock model, alone and inside `onTurn`. The Agents SDK is given a traced client,",
    "and `ChatAnthropic` has [its client's own span](langchain.md#limits) switched off.",
    "",
    `- Clients: ${clients.map(({ name }) => name).join("; ")}.`,
    `- Scenarios: ${Object.keys(SCENARIOS).join("; ")}.`,
    "",
    "Each call is always one span, and `validate` finds no error or warning. A finished call's tokens equal what the mock billed, and a",
    "broken stream's are absent or marked partial. The outcome and the time to first output are right, except here:",
    "",
    "| Client | Scenario | Why |",
    "|---|---|---|",
    ...exceptions,
    "",
  ];
  await expect(page.join("\n")).toMatchFileSnapshot("../../../docs/adapters/conformance.md");
});

// Tracing changes nothing. One application runs with and without tracing, and must see the same things in both.
import { execFile } from "node:child_process";
import { beforeAll, describe, expect, it } from "vitest";
import { useModelServer } from "../../support/model-server.js";

const server = useModelServer();

/** The files of `unchanged/libraries`, each a table of calls. */
const LIBRARIES = [
  "openai",
  "anthropic",
  "google-genai",
  "bedrock",
  "ai",
  "openai-agents",
  "langchain",
  "mcp",
  "a2a",
  "middleware",
];

const OFFLINE = { LANGSMITH_TRACING: "false", METADATA_SERVER_DETECTION: "none", NEXT_TELEMETRY_DISABLED: "1" };

/** Runs `unchanged/application.js`, which reports what it saw in each call and scenario. */
function run(library, flags) {
  const args = ["unchanged/application.js", library, server.url(""), ...flags];
  const options = { cwd: import.meta.dirname, env: OFFLINE, timeout: 200_000, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const reports = stdout.split("\n").filter(Boolean).map(JSON.parse);
      resolve({ exit: { status: error?.signal ?? error?.code ?? 0, stderr }, reports });
    });
  });
}

describe.each(LIBRARIES)("%s", (library) => {
  describe.each([
    ["without a provider", []],
    ["with a provider", ["--provider"]],
  ])("%s", (_, flags) => {
    let plain: Awaited<ReturnType<typeof run>>;
    let traced: typeof plain;
    beforeAll(async () => {
      [plain, traced] = await Promise.all([run(library, flags), run(library, [...flags, "--traced"])]);
    }, 240_000);

    it("returns, throws, leaves unhandled and prints the same", () => {
      expect(traced.reports.map(({ name }) => name)).toEqual(plain.reports.map(({ name }) => name));
      for (const [index, { name, seen }] of plain.reports.entries()) {
        expect.soft(traced.reports[index].seen, name).toEqual(seen);
      }
    });

    it("exits by itself, in the same way", () => {
      expect(traced.exit).toEqual(plain.exit);
      expect(traced.reports.at(-1)).toEqual({ name: "end" });
    });

    it("was put to the test: calls succeeded or failed as the scenario says, and were traced", () => {
      for (const { name, scenario, seen } of plain.reports.slice(0, -1)) {
        const failed = /error|reject/i.test(JSON.stringify([seen.thrown, seen.unhandled, seen.failures]));
        if (scenario === "success") expect.soft(seen.thrown, name).toBeUndefined();
        if (["400", "429", "reset"].includes(scenario)) expect.soft(failed, name).toBe(true);
      }
      const untraced = traced.reports.filter(({ scenario, spans }) => scenario === "success" && spans === 0);
      if (flags.length > 0) expect(untraced.map(({ name }) => name)).toEqual([]);
    });
  });
});

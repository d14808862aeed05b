// Next.js bundles this package once for its instrumentation file and again for each route.
import { createRequire } from "node:module";
import { buildSync } from "esbuild";
import { expect, it } from "vitest";
import { useTelemetry } from "../../../test/support/agent-telemetry.js";
import { chatCompletions } from "../../../test/support/mock-model/openai.js";
import { root } from "../../../test/support/paths.js";
import { CHAT, drain, streamOf, TEXT } from "./support.js";

const telemetry = useTelemetry();

function bundledMiddleware() {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export * from "spanwright/middleware";', resolveDir: root },
    bundle: true,
    minify: true,
    write: false,
    format: "cjs",
    external: ["@opentelemetry/api"],
  });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return new module.exports.TelemetryMiddleware({ agentName: "bob" });
}

it("records each piece of work once when two bundled copies report it", async () => {
  const [route, adapter] = [bundledMiddleware(), bundledMiddleware()];
  const both = (method, input, work) => route[method](input, () => adapter[method]({ ...input, merge: true }, work));
  await both("onTurn", {}, async () => {
    await drain(both("onLlmCall", { model: "mock-model" }, () => streamOf(chatCompletions.events(TEXT))));
    both("onToolExecution", { name: "find" }, () => both("onRetrieval", {}, () => []));
    both("onEmbeddings", { model: "e5", provider: "acme" }, () => ({}));
  });
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([
    "invoke_agent bob",
    `  ${CHAT}`,
    "  execute_tool find",
    "    retrieval",
    "  embeddings e5",
  ]);
  expect(telemetry.tokens()).toEqual(chatCompletions.usage);
});

it("ends one copy's unread streams on the other's shutdown()", () => {
  bundledMiddleware().onTurn({}, () => streamOf([]));
  bundledMiddleware().shutdown();
  expect(telemetry.tree()).toEqual(["invoke_agent bob (cancelled)"]);
});

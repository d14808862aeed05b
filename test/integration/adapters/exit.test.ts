import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { useModelServer } from "../../support/model-server.js";

const server = useModelServer();

const SET_UP = `
  import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
  const ended = [];
  const spanProcessors = [{ onStart() {}, onEnd: ({ name }) => ended.push(name) }];
  const options = { tracerProvider: new BasicTracerProvider({ spanProcessors }), agentName: "triage" };
  const access = { apiKey: "test", baseURL: process.env.MODEL_URL };
  process.once("beforeExit", () => console.log(JSON.stringify(ended)));`;

const STREAM_OBJECT = `
  import { createOpenAI } from "@ai-sdk/openai";
  import { streamObject } from "ai";
  const { traceAI } = await import("${new URL("../../../packages/adapters/dist/ai/index.js", import.meta.url)}");
  const [model, telemetry] = [createOpenAI(access).chat("mock-model"), { integrations: traceAI(options) }];
  streamObject({ model, prompt: "Hello", output: "no-schema", telemetry });`;

const BARE_MODEL = `
  import { ChatOpenAI } from "@langchain/openai";
  const { traceLangChain } = await import("${new URL("../../../packages/adapters/dist/langchain/index.js", import.meta.url)}");
  const model = new ChatOpenAI({ model: "mock-model", apiKey: "test", configuration: access });
  for await (const _ of await model.stream("Hello", { callbacks: [traceLangChain(options)] })) break;`;

it.each([
  ["streamObject", STREAM_OBJECT, ["chat mock-model", "invoke_agent triage"]],
  ["a LangChain model", BARE_MODEL, ["chat mock-model"]],
])("a script that abandons %s exits, and its spans end before it flushes", async (_, script, spans) => {
  const env = { MODEL_URL: `${server.url("text")}/v1`, LANGSMITH_TRACING: "false" };
  const args = ["--input-type=module", "--eval", SET_UP + script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname, env });
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toEqual(spans);
});

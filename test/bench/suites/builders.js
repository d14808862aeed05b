import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { chat, executeTool } from "spanwright/conventions";
import { createTelemetry } from "spanwright/runtime";
import { BUNDLE_BUDGET, bundleBuilder } from "../bundle.js";
import { alternate, quick, timesAsLong } from "../measure.js";

const CALLS = quick ? 200 : 5_000;
const ROUNDS = quick ? 1 : 61;

const messages = Array.from({ length: 20 }, (_, turn) => ({
  role: turn % 2 ? "assistant" : "user",
  parts: [{ type: "text", content: `Turn ${turn}. ${"Where is my order, and when does it ship? ".repeat(12)}` }],
}));

/** As OpenTelemetry's documentation has it. */
function byHand(tracer, name, options, work) {
  return tracer.startActiveSpan(name, options, (span) => {
    try {
      return work(span);
    } catch (error) {
      span.recordException(error);
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}

function toolSpan(options) {
  const t = createTelemetry(options);
  const tracer = (options.tracerProvider ?? trace).getTracer("by-hand");
  return {
    ours: (toolName) => executeTool.run(t, { toolName }, () => 1),
    peer(toolName) {
      const attributes = {
        "spanwright.conventions": "gen-ai@1.41",
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": toolName,
      };
      return byHand(tracer, `execute_tool ${toolName}`, { kind: SpanKind.INTERNAL, attributes }, () => 1);
    },
  };
}

function chatSpan(options) {
  const t = createTelemetry(options);
  const tracer = (options.tracerProvider ?? trace).getTracer("by-hand");
  const inputMessages = options.captureContent ? messages : undefined;
  return {
    ours: (requestModel) =>
      chat.run(t, { providerName: "openai", requestModel, requestMaxTokens: 512, inputMessages }, (span) =>
        span.set({ responseId: "r1", usageInputTokens: 120, usageOutputTokens: 20, responseFinishReasons: ["stop"] }),
      ),
    peer(model) {
      const attributes = {
        "spanwright.conventions": "gen-ai@1.41",
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": model,
        "gen_ai.request.max_tokens": 512,
      };
      return byHand(tracer, `chat ${model}`, { kind: SpanKind.CLIENT, attributes }, (span) => {
        if (inputMessages) span.setAttribute("gen_ai.input.messages", JSON.stringify(inputMessages));
        span.setAttributes({
          "gen_ai.response.id": "r1",
          "gen_ai.usage.input_tokens": 120,
          "gen_ai.usage.output_tokens": 20,
          "gen_ai.response.finish_reasons": ["stop"],
        });
      });
    },
  };
}

async function nanoseconds({ ours, peer }, calls = CALLS) {
  const timed = (call) => () => {
    const started = performance.now();
    for (let index = 0; index < calls; index++) call(index % 2 ? "large" : "small");
    return { ns: ((performance.now() - started) * 1e6) / calls };
  };
  const result = await alternate({ ours: timed(ours), peer: timed(peer) }, ROUNDS);
  return [result.ours.ns, result.peer.ns];
}

const times = (ours, peer) => ({ ours: `${ours.toFixed(0)} ns`, peer: `${peer.toFixed(0)} ns` });

export default async function* () {
  for (const [label, contenders] of [
    ["a tool span", toolSpan({})],
    ["a chat span", chatSpan({})],
  ]) {
    const [ours, peer] = await nanoseconds(contenders);
    const extra = ours - peer;
    yield {
      work: `A builder, no provider: ${label}`,
      beside: "the same by hand",
      ...times(ours, peer),
      result: `${Math.abs(extra).toFixed(0)} ns ${extra > 0 ? "more" : "less"}`,
      goal: "at most 50 ns more",
      met: extra <= 50,
    };
  }

  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const discard = { onStart() {}, onEnd() {}, async forceFlush() {}, async shutdown() {} };
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [discard] });
  for (const [label, contenders, calls] of [
    ["a tool span", toolSpan({ tracerProvider })],
    ["a chat span", chatSpan({ tracerProvider })],
    ["a chat span with 11 KB of messages", chatSpan({ tracerProvider, captureContent: true }), CALLS / 10],
  ]) {
    const [ours, peer] = await nanoseconds(contenders, calls);
    const work = `A builder, SDK on: ${label}`;
    yield { work, beside: "the same span by hand", ...times(ours, peer), ...timesAsLong(ours, peer, 1.2) };
  }
  context.disable();

  for (const builder of ["chat", "executeTool"]) {
    const { gzipped } = await bundleBuilder(builder);
    yield {
      work: `\`${builder}\` with the runtime`,
      beside: "bundled and gzipped, without the API",
      ours: `${gzipped} B`,
      peer: "",
      result: `${(gzipped / 1024).toFixed(2)} KB`,
      goal: "at most 8 KB",
      met: gzipped <= BUNDLE_BUDGET,
    };
  }
}

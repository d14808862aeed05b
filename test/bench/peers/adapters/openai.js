import { createRequire } from "node:module";
import { OpenAIInstrumentation as OpenInference } from "@arizeai/openinference-instrumentation-openai";
import { context, metrics, SpanKind, trace } from "@opentelemetry/api";
import { OpenAIInstrumentation as OpenTelemetry } from "@opentelemetry/instrumentation-openai";
import { traceOpenAI } from "spanwright/adapters/openai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { fetchFromMemory, history } from "./model.js";

const openai = createRequire(import.meta.url)("openai");
const { prototype } = openai.OpenAI.Chat.Completions;
const unpatched = prototype.create;
const tracer = trace.getTracer("by-hand");

/** Both peers patch the prototype. Moving each one's patch to a client of its own lets all run in one process. */
function patchedBy(patch) {
  return (client) => {
    patch();
    client.chat.completions.create = prototype.create;
    prototype.create = unpatched;
    return client;
  };
}

/** The least that any instrumentation can add: an active span with the main facts, and no regard for failure. */
function byHand(create) {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "mock-model",
  };
  const span = tracer.startSpan("chat mock-model", { kind: SpanKind.CLIENT, attributes });
  return context.with(trace.setSpan(context.active(), span), create).then((completion) => {
    span.setAttribute("gen_ai.response.id", completion.id);
    span.setAttribute("gen_ai.response.model", completion.model);
    span.setAttribute("gen_ai.response.finish_reasons", [completion.choices[0].finish_reason]);
    span.setAttribute("gen_ai.usage.input_tokens", completion.usage.prompt_tokens);
    span.setAttribute("gen_ai.usage.output_tokens", completion.usage.completion_tokens);
    span.end();
    return completion;
  });
}

export default function contenders({ messages = 1, content = false, ...work }) {
  const request = { model: "mock-model", temperature: 0.2, messages: history(messages), stream: work.stream };
  const middleware = new TelemetryMiddleware({ captureContent: content });
  const calling = (prepare, around = (create) => create()) => {
    const { chat } = prepare(new openai.OpenAI({ apiKey: "test", fetch: fetchFromMemory(work) }));
    return async () => {
      const result = await around(() => chat.completions.create(request));
      if (work.stream) for await (const _ of result);
    };
  };
  const plain = (client) => client;
  const patchOpenTelemetry = () => {
    const instrumentation = new OpenTelemetry({ captureMessageContent: content });
    instrumentation.setMeterProvider(metrics.getMeterProvider());
    instrumentation.getModuleDefinitions()[0].patch(openai);
  };
  const traceConfig = { hideInputs: !content, hideOutputs: !content };
  return {
    bare: calling(plain),
    adapter: calling((client) => traceOpenAI(client, { captureContent: content })),
    middleware: calling(plain, (create) => middleware.onLlmCall(request, create)),
    ...(!content && !work.stream && !work.metrics && { floor: calling(plain, byHand) }),
    // It captures content as log events only, which no logger provider takes here.
    ...(!content && { "@opentelemetry/instrumentation-openai": calling(patchedBy(patchOpenTelemetry)) }),
    OpenInference: calling(patchedBy(() => new OpenInference({ traceConfig }).manuallyInstrument(openai))),
  };
}

import { createRequire } from "node:module";
import { OpenAIInstrumentation as OpenInference } from "@arizeai/openinference-instrumentation-openai";
import { metrics } from "@opentelemetry/api";
import { OpenAIInstrumentation as OpenTelemetry } from "@opentelemetry/instrumentation-openai";
import { traceOpenAI } from "spanwright/adapters/openai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { fetchFromMemory, history } from "./model.js";

const openai = createRequire(import.meta.url)("openai");
const { prototype } = openai.OpenAI.Chat.Completions;
const unpatched = prototype.create;

/** Both peers patch the prototype. Moving each one's patch to a client of its own lets all run in one process. */
function patchedBy(patch) {
  return (client) => {
    patch();
    client.chat.completions.create = prototype.create;
    prototype.create = unpatched;
    return client;
  };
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
    // It captures content as log events only, which no logger provider takes here.
    ...(!content && { "@opentelemetry/instrumentation-openai": calling(patchedBy(patchOpenTelemetry)) }),
    OpenInference: calling(patchedBy(() => new OpenInference({ traceConfig }).manuallyInstrument(openai))),
  };
}

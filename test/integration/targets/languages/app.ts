import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { createTelemetry } from "spanwright/runtime";
import { chat, executeTool, invokeAgent, refund } from "./generated/index.js";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
const t = createTelemetry();

invokeAgent.run(t, { agentName: "triage", conversationId: "c1" }, () => {
  const inputMessages = [{ parts: [{ content: "secret <é>", type: "text" }], role: "user" }];
  chat.run(t, { providerName: "mistral", requestTemperature: 0.5, inputMessages }, (span) =>
    span.set({ requestModel: "large", usageInputTokens: 120, usageOutputTokens: 20, responseFinishReasons: ["stop"] }),
  );
  executeTool.run(t, { toolName: "find_order" }, (span) => {
    span.fail(undefined, { type: "timeout", exception: false });
  });
  refund.run(t, { orderId: "A-1", refundNote: "secret", refundUrgent: true, header: { via: "web" } }, (span) =>
    span.set({ refundCents: 500, extra: { cart: { items: 2 }, till: "7" } }),
  );
  try {
    executeTool.run(t, { toolName: "pay", errorType: "declined" }, () => {
      // Without a stack, which no other language would share.
      throw "secret";
    });
  } catch {}
});
await provider.shutdown();

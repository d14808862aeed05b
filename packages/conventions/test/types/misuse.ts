// Compiled and never run. The compiler fails on an expected error that does not occur.
import { LoggerProvider } from "@opentelemetry/sdk-logs";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import {
  ATTR_GEN_AI_PROVIDER_NAME,
  chat,
  conventions,
  executeTool,
  genAiClientInferenceDuration,
  invokeAgent,
  networkChannel,
  networkEnvelope,
} from "spanwright/conventions";
import { createTelemetry } from "spanwright/runtime";

const t = createTelemetry();
const envelope = { channelId: "c1", senderId: "a", eventType: "ag2.msg.text", envelopeId: "e1" };
const channel = networkChannel.start(t, { channelId: "c1", manifestType: "consulting" });
const tool = executeTool.start(t, { toolName: "find" });

// @ts-expect-error a required field is missing
chat.start(t, { requestModel: "m" });
// @ts-expect-error a required field is undefined
executeTool.start(t, { toolName: undefined });
// @ts-expect-error a field has the wrong type
chat.start(t, { providerName: "openai", requestMaxTokens: "512" });
// @ts-expect-error messages are a list
chat.start(t, { providerName: "openai", inputMessages: 5 });
// @ts-expect-error the field is misspelt
chat.start(t, { providerName: "openai", requestModle: "m" });
// @ts-expect-error the builder fixes this field
chat.start(t, { providerName: "openai", operationName: "embeddings" });
// @ts-expect-error a later field has the wrong type
chat.run(t, { providerName: "openai" }, (span) => span.set({ responseFinishReasons: "stop" }));
// @ts-expect-error the field is another span type's
tool.set({ usageInputTokens: 1 });

// @ts-expect-error the event is not declared
channel.addEvent("exploded", {});
// @ts-expect-error the event is another span type's
tool.addEvent("dispatch_failed", { recipientId: "bob" });
// @ts-expect-error the event's required field is missing
channel.addEvent("dispatch_failed", {});
// @ts-expect-error the event's fields are missing
channel.addEvent("dispatch_failed");

// @ts-expect-error the link points at the wrong span type
networkEnvelope.start(t, envelope, { links: { inChannel: tool } });
// @ts-expect-error the link points at a span of no known type
networkEnvelope.start(t, envelope, { links: { inChannel: tool.otel } });
// @ts-expect-error the link is not declared
networkEnvelope.start(t, envelope, { links: { follows: channel } });
// @ts-expect-error the span type has no links
executeTool.start(t, { toolName: "find" }, { links: { inChannel: channel } });

// @ts-expect-error a metric's required attribute is missing
genAiClientInferenceDuration.record(t, 1, { operationName: "chat" });
// @ts-expect-error there is no such mode
createTelemetry({ captureContent: "ALL" });

// What must compile, with the types that callers need.
chat.start(t, { providerName: "a provider of our own" });
channel.addEvent("opened");
networkEnvelope.start(t, envelope, { links: { inChannel: channel, triggeredBy: [tool, tool.otel] }, parent: tool });
export const key: "gen_ai.provider.name" = ATTR_GEN_AI_PROVIDER_NAME;
export const sync: number = invokeAgent.run(t, {}, () => 1);
export const later: Promise<string> = invokeAgent.run(t, {}, async () => "a");
export const chunks: AsyncIterable<number> = chat.stream(t, { providerName: "openai" }, async function* (span) {
  span.set({ usageOutputTokens: 1 });
  yield 1;
});
createTelemetry({
  tracerProvider: new NodeTracerProvider(),
  meterProvider: new MeterProvider(),
  loggerProvider: new LoggerProvider(),
  conventions,
});

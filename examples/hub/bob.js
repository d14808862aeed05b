// Answers one question with a model. His turn joins the trace of the envelope that brought it.
import { stampReply } from "spanwright/hub";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore } from "spanwright/mirror";
import { complete } from "../mock-model.js";
import { startSdk } from "../telemetry.js";
import { connect } from "./link.js";

const [folder, modelUrl] = process.argv.slice(2);
const sdk = startSdk("bob", new FileStore(folder));
const middleware = new TelemetryMiddleware({ agentName: "bob" });
const hub = await connect("bob");

const question = await hub.nextText();
const { channel_id, envelope_id } = question;
const text = await middleware.onTurn({ envelope: question, conversationId: channel_id }, async () => {
  const request = { model: "mock-model", messages: [{ role: "user", content: question.event_data.text }] };
  const response = await middleware.onLlmCall(request, () => complete(modelUrl, request));
  return response.choices[0].message.content;
});
await hub.post(stampReply({ channel_id, causation_id: envelope_id, event_type: "ag2.msg.text", event_data: { text } }));

await hub.unregister();
await sdk.shutdown();

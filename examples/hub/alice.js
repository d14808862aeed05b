// Asks one question. She calls no model, so she needs no SDK: the hub traces what she sends.
import { connect } from "./link.js";

const hub = await connect("alice");
const text = "What is the capital of France?";
const channel_id = await hub.openConsultation("bob");
await hub.post({ channel_id, event_type: "ag2.msg.text", event_data: { text } });
const reply = await hub.nextText();
console.log(`alice: ${text}\nbob: ${reply.event_data.text}`);
await hub.unregister();

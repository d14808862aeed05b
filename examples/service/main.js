// Usage: [INSTRUCTIONS=TEXT] [HANG_UP=no] node main.js [FOLDER]
// Starts the service and sends it three requests at once, from two tenants. FOLDER/telemetry/spans.jsonl gets the spans.
import { once } from "node:events";
import { FileStore } from "spanwright/mirror";
import { startMockModel } from "../mock-model.js";
import { outputFolder } from "../output-folder.js";
import { startSdk } from "../telemetry.js";
import { scriptedAnswer } from "./model.js";
import { createService } from "./server.js";

const sdk = startSdk("support", new FileStore(outputFolder("service")));
const model = await startMockModel(scriptedAnswer);
const instructions = process.env.INSTRUCTIONS ?? "Find the order before you refund it.";
const service = createService({ modelUrl: model.url, instructions });
await once(service.listen(0, "127.0.0.1"), "listening");

function ask(tenant, conversationId, prompt) {
  const body = JSON.stringify({ conversationId, prompt });
  return fetch(`http://127.0.0.1:${service.address().port}`, { method: "POST", headers: { "x-tenant": tenant }, body });
}

async function hangUpOn(response) {
  for await (const _ of response.body) return "(hung up)";
}

const answers = await Promise.all([
  ask("acme", "c1", "Refund A-1, please.").then((response) => response.text()),
  ask("globex", "c2", "Refund B-7, please.").then((response) => response.text()),
  ...(process.env.HANG_UP === "no" ? [] : [ask("globex", "c3", "What is your returns policy?").then(hangUpOn)]),
]);
console.log(answers.join("\n"));

service.close();
model.close();
process.once("beforeExit", () => sdk.shutdown());

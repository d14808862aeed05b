// Usage: node examples/hub/main.js [FOLDER]
// One consultation between two agents, each in its own process. All spans end up in FOLDER/telemetry/spans.jsonl.
import { fork } from "node:child_process";
import { once } from "node:events";
import { HubTelemetry, hubResource } from "spanwright/hub";
import { FileStore } from "spanwright/mirror";
import { startMockModel } from "../mock-model.js";
import { outputFolder } from "../output-folder.js";
import { startSdk } from "../telemetry.js";
import { Hub } from "./hub.js";
import { serve } from "./link.js";

const folder = outputFolder("hub");
const store = new FileStore(folder);
const sdk = startSdk("hub", store, hubResource("hub-001"));
const telemetry = new HubTelemetry({ store });
const hub = new Hub(folder, telemetry);
const model = await startMockModel(() => ({ content: "Paris." }));

const exits = [];
for (const name of ["bob", "alice"]) {
  const child = fork(new URL(`${name}.js`, import.meta.url), [folder, model.url]);
  exits.push(
    once(child, "exit").then(([status]) => {
      if (status !== 0) throw new Error(`${name} exited with status ${status}.`);
    }),
  );
  await serve(hub, child);
}
await Promise.all(exits);

model.close();
await telemetry.shutdown();
await sdk.shutdown();
console.log(`Spans: ${store.location}`);

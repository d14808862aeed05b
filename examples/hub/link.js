// The link between the hub and an agent's process, over Node's IPC channel. It carries nothing for tracing:
// the trace context travels inside each envelope.
import { EventEmitter, on, once } from "node:events";
import { promisify } from "node:util";

/** The hub's end. Resolves when the agent has registered. */
export async function serve(hub, child) {
  const send = promisify(child.send.bind(child));
  const [{ name }] = await once(child, "message");
  const agentId = hub.register(name, (envelope) => send({ envelope }));
  child.on("message", async ({ method, argument }) => {
    try {
      await send({ result: (await hub[method](agentId, argument)) ?? null });
    } catch (error) {
      await send({ error: error.message });
    }
  });
  await send({ result: agentId });
}

/** The agent's end. It makes one request at a time. */
export async function connect(name) {
  const incoming = new EventEmitter();
  const envelopes = on(incoming, "envelope");
  process.on("message", ({ envelope, error, result }) => {
    if (envelope) incoming.emit("envelope", envelope);
    else if (error) incoming.emit("error", new Error(error));
    else incoming.emit("result", result);
  });
  const request = async (message) => {
    process.send(message);
    const [result] = await once(incoming, "result");
    return result;
  };
  await request({ name });

  return {
    openConsultation: (respondent) => request({ method: "openConsultation", argument: respondent }),
    post: (envelope) => request({ method: "post", argument: envelope }),
    async nextText() {
      const [envelope] = (await envelopes.next()).value;
      return envelope.event_type === "ag2.msg.text" ? envelope : this.nextText();
    },
    async unregister() {
      await request({ method: "unregister" });
      process.disconnect();
    },
  };
}

import { appendFile, mkdir } from "node:fs/promises";
import { join } from "node:path";

const newId = () => crypto.randomUUID().replaceAll("-", "");

/**
 * A hub with one kind of channel, the consultation: a question, a reply, and then it closes.
 * Every envelope is in the channel's write-ahead log before anyone receives it.
 */
export class Hub {
  #folder;
  #telemetry;
  #agents = new Map();
  #channels = new Map();

  constructor(folder, telemetry) {
    this.#folder = folder;
    this.#telemetry = telemetry;
  }

  register(name, deliver) {
    const agentId = newId();
    this.#agents.set(agentId, { name, deliver });
    this.#telemetry.onAgentEvent(agentId, "registered", { passport: { name } });
    return agentId;
  }

  unregister(agentId) {
    const { name } = this.#agents.get(agentId);
    this.#agents.delete(agentId);
    this.#telemetry.onAgentEvent(agentId, "unregistered", { name });
  }

  async openConsultation(creatorId, respondentName) {
    const [respondentId] = [...this.#agents].find(([, { name }]) => name === respondentName) ?? [];
    if (!respondentId) throw new Error(`No agent is called ${respondentName}.`);
    const channelId = newId();
    const participants = [creatorId, respondentId];
    const metadata = { manifest: { type: "consulting" }, creator_id: creatorId, participants, state: "active" };
    await mkdir(join(this.#folder, "channels", channelId), { recursive: true });
    this.#channels.set(channelId, metadata);
    this.#telemetry.onChannelEvent(channelId, "created", { metadata });
    await this.post(creatorId, { channel_id: channelId, event_type: "ag2.channel.opened" });
    this.#telemetry.onChannelEvent(channelId, "opened", { metadata });
    return channelId;
  }

  async post(senderId, draft) {
    const created_at = new Date().toISOString();
    const envelope = { trace_id: null, ...draft, sender_id: senderId, envelope_id: newId(), created_at };
    const metadata = this.#channels.get(envelope.channel_id);
    if (!metadata?.participants.includes(senderId)) {
      const error = new Error("The sender is in no open channel with that id.");
      this.#telemetry.onEnvelopeRejected(envelope, error);
      throw error;
    }
    await this.#telemetry.traceEnvelope(envelope, async (stamped) => {
      await appendFile(join(this.#folder, "channels", stamped.channel_id, "wal.jsonl"), `${JSON.stringify(stamped)}\n`);
      await this.#dispatch(stamped, metadata);
      this.#telemetry.onEnvelopePosted(stamped, metadata);
    });
    if (envelope.causation_id) this.#close(envelope.channel_id, "consulting_complete");
    return envelope.envelope_id;
  }

  async #dispatch(envelope, { participants }) {
    for (const recipientId of participants.filter((id) => id !== envelope.sender_id)) {
      try {
        const recipient = this.#agents.get(recipientId);
        if (!recipient) throw new Error("The recipient has left.");
        await recipient.deliver(envelope);
      } catch (error) {
        this.#telemetry.onDispatchFailed(envelope, recipientId, error);
      }
    }
  }

  #close(channelId, reason) {
    const metadata = { ...this.#channels.get(channelId), state: "closed" };
    this.#channels.delete(channelId);
    this.#telemetry.onChannelEvent(channelId, "closed", { metadata, reason });
  }
}

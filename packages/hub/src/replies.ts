import type { SpanContext } from "@opentelemetry/api";
import { turnsFor } from "#runtime/envelopes";
import type { Envelope, Stamped } from "./payloads.js";
import { stamp } from "./stamp.js";

const UNNAMED_AGENT = "unknown";

/** The turn, in this process, in which an agent answered the envelope that `reply` names as its cause. */
export function findTurn(reply: Envelope, agentName: string | undefined): SpanContext | undefined {
  const turns = reply.causation_id ? turnsFor(reply.causation_id) : undefined;
  if (!turns) return undefined;
  if (agentName !== undefined) return turns.get(agentName) ?? turns.get(UNNAMED_AGENT);
  // Some hubs use names as ids.
  return turns.size === 1 ? turns.values().next().value : turns.get(reply.sender_id);
}

/**
 * For an agent in another process than the hub: notes in the reply's `trace_id` which turn wrote it, so that the hub
 * can link to that turn. Give the agent's name if several agents in this process answer the same envelope.
 */
export function stampReply<Reply extends Envelope>(reply: Reply, agentName?: string): Stamped<Reply> {
  return stamp(reply, findTurn(reply, agentName)) as Stamped<Reply>;
}

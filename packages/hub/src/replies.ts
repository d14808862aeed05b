import type { SpanContext } from "@opentelemetry/api";
import { parseTraceparent, turnsFor } from "#runtime/envelopes";
import type { Envelope, Stamped } from "./payloads.js";
import { stamp } from "./stamp.js";

const UNNAMED_AGENT = "unknown";
/** Tells a turn's traceparent from an envelope's, which a reply has if it was copied from its question or from a log. */
const TURN_SUFFIX = "-turn";

/** The turn that wrote a reply: the one that it names, or else one that ran in this process. */
export function authorOf(reply: Envelope, agentName: string | undefined): SpanContext | undefined {
  const namesTurn = typeof reply.trace_id === "string" && reply.trace_id.endsWith(TURN_SUFFIX);
  return namesTurn ? parseTraceparent(reply.trace_id) : findTurn(reply, agentName);
}

/** The turn, in this process, in which an agent answered the envelope that `reply` names as its cause. */
function findTurn(reply: Envelope, agentName: string | undefined): SpanContext | undefined {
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
  return stamp(reply, findTurn(reply, agentName), TURN_SUFFIX) as Stamped<Reply>;
}

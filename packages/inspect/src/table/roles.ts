import {
  AG2_USAGE_KIND_VALUE_MODEL_CALL,
  AG2_USAGE_KIND_VALUE_SUBTASK,
  ATTR_AG2_USAGE_KIND,
  ATTR_GEN_AI_TOOL_NAME,
  SPAN_AG2_AGENT_LIFETIME,
  SPAN_AG2_NETWORK_CHANNEL,
  SPAN_AG2_NETWORK_ENVELOPE,
  SPAN_AG2_USAGE,
  SPAN_GEN_AI_CLIENT_EMBEDDINGS,
  SPAN_GEN_AI_CLIENT_INFERENCE,
  SPAN_GEN_AI_CLIENT_INVOKE_AGENT,
  SPAN_GEN_AI_EXECUTE_TOOL,
  SPAN_GEN_AI_INVOKE_AGENT_INTERNAL,
  SPAN_GEN_AI_REALTIME_INFERENCE_CLIENT,
  SPAN_MCP_CLIENT,
} from "#conventions/constants";
import { type Model, type SpanType, withRefinements } from "#model";
import type { Attributes } from "#records";

/** The part that a span plays in a run. `spend`, `echo` and `rollUp` are AG2's usage spans. */
export const ROLES = [
  "other",
  "agent",
  "call",
  "tool",
  "spend",
  "echo",
  "rollUp",
  "envelope",
  "channel",
  "lifetime",
] as const;
export type Role = (typeof ROLES)[number];

const BASE_TYPES: [Role, string[]][] = [
  ["agent", [SPAN_GEN_AI_INVOKE_AGENT_INTERNAL, SPAN_GEN_AI_CLIENT_INVOKE_AGENT]],
  ["call", [SPAN_GEN_AI_CLIENT_INFERENCE, SPAN_GEN_AI_CLIENT_EMBEDDINGS, SPAN_GEN_AI_REALTIME_INFERENCE_CLIENT]],
  ["tool", [SPAN_GEN_AI_EXECUTE_TOOL, SPAN_MCP_CLIENT]],
  ["spend", [SPAN_AG2_USAGE]],
  ["envelope", [SPAN_AG2_NETWORK_ENVELOPE]],
  ["channel", [SPAN_AG2_NETWORK_CHANNEL]],
  ["lifetime", [SPAN_AG2_AGENT_LIFETIME]],
];

export function createRoleFinder(model: Model): (type: SpanType | undefined, attributes: Attributes) => Role {
  const roles = new Map<SpanType | undefined, Role>(
    BASE_TYPES.flatMap(([role, ids]) => withRefinements(model.spans, ids).map((type) => [type, role] as const)),
  );
  return (type, attributes) => {
    const role = roles.get(type) ?? "other";
    if (type?.id === SPAN_MCP_CLIENT && attributes[ATTR_GEN_AI_TOOL_NAME] === undefined) return "other";
    if (role !== "spend") return role;
    const kind = attributes[ATTR_AG2_USAGE_KIND];
    if (kind === AG2_USAGE_KIND_VALUE_MODEL_CALL) return "echo";
    return kind === AG2_USAGE_KIND_VALUE_SUBTASK ? "rollUp" : "spend";
  };
}

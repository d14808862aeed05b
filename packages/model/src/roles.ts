import type { Role, SpanType } from "./definitions.js";
import { compileCondition, type MatchableSpan } from "./matcher.js";

/** The spans that a hub writes, which are all that Python AG2's mirror holds. */
export const HUB_ROLES: readonly Role[] = ["envelope", "channel", "task", "lifetime", "hub_event"];

/** Gives the role of each span of one type. */
export function compileRole(type: SpanType | undefined): (span: MatchableSpan) => Role {
  const cases = (type?.roleWhen ?? []).map(({ role, when }) => ({ role, holds: compileCondition(when) }));
  const usual = type?.role ?? "other";
  return cases.length === 0 ? () => usual : (span) => cases.find(({ holds }) => holds(span))?.role ?? usual;
}

import {
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
} from "#conventions/constants";
import type { Role } from "#model";
import { ABSENT } from "#records";
import { type Fault, quote } from "../findings.js";
import type { Forest } from "./forest.js";
import type { Profile } from "./profile.js";

const CONVERSATION_CHANGED: Fault = {
  code: "conversation-changed",
  attribute: ATTR_GEN_AI_CONVERSATION_ID,
  message: `${quote(ATTR_GEN_AI_CONVERSATION_ID)} differs from the rest of the agent's run.`,
};

export const inRoles =
  (...roles: Role[]) =>
  ({ role }: Profile): boolean =>
    roles.includes(role);

/**
 * An agent's usage covers its own model calls, and a workflow's its agents' too. Emitters differ on whether it covers
 * what tools and sub-agents spend, so that is left out.
 */
export function checkRollups(forest: Forest): void {
  const { inputTokens, outputTokens } = forest.table;
  if (inputTokens.values.length + outputTokens.values.length === 0) return;
  const ownerOf = forest.nearest(inRoles("turn", "workflow", "model_call", "tool", "remote"));
  const isAgent = forest.rowsWhere(inRoles("turn"));
  const columns = [
    [inputTokens.values, ATTR_GEN_AI_USAGE_INPUT_TOKENS],
    [outputTokens.values, ATTR_GEN_AI_USAGE_OUTPUT_TOKENS],
  ] as const;
  for (const [tokens, attribute] of columns) {
    const message = `${quote(attribute)} is below the sum over the spans that it rolls up.`;
    const fault: Fault = { code: "rollup-below-children", attribute, message };
    // An agent that states no usage leaves its calls to the workflow.
    const ownerPastAgent = (row: number) => {
      const owner = ownerOf(row);
      return owner >= 0 && isAgent(owner) && !tokens[owner] ? ownerOf(owner) : ABSENT;
    };
    // The agents' counts are taken from last, since the other steps need them whole.
    subtract(forest, tokens, { from: ["workflow"], children: "model_call", ownerOf: ownerPastAgent, fault });
    subtract(forest, tokens, { from: ["workflow"], children: "turn", ownerOf, fault });
    subtract(forest, tokens, { from: ["turn", "workflow"], children: "model_call", ownerOf, fault });
  }
}

interface Subtraction {
  from: Role[];
  children: Role;
  ownerOf(row: number): number;
  fault: Fault;
}

/** In place, which saves a column of sums. An owner that runs out is reported, and then counts as having no usage. */
function subtract(forest: Forest, tokens: Int32Array, { from, children, ownerOf, fault }: Subtraction): void {
  const isOwner = forest.rowsWhere(inRoles(...from));
  const isChild = forest.rowsWhere(inRoles(children));

  for (let row = 0; row < tokens.length; row++) {
    if (tokens[row] === 0 || !isChild(row)) continue;
    const owner = ownerOf(row);
    if (owner < 0 || !tokens[owner] || !isOwner(owner) || forest.isRepeat(row)) continue;
    const left = (tokens[owner] as number) - ((tokens[row] as number) - 1);
    tokens[owner] = Math.max(0, left);
    if (left <= 0) forest.report(owner, fault);
  }
}

export function checkConversations(forest: Forest): void {
  const conversations = forest.table.conversation.values;
  if (conversations.length === 0) return;
  const runOf = forest.nearest(inRoles("turn", "workflow", "remote"));
  const isAgent = forest.rowsWhere(inRoles("turn"));
  const isStep = forest.rowsWhere(inRoles("model_call", "tool", "other"));
  const { start } = forest.index;
  const forEachStep = (visit: (row: number, run: number) => void) => {
    for (let row = 0; row < conversations.length; row++) {
      const run = conversations[row] !== 0 && isStep(row) ? runOf(row) : ABSENT;
      if (run >= 0 && isAgent(run)) visit(row, run);
    }
  };
  // An agent that states no conversation takes that of the step that starts first. These are rows plus 1.
  const firstSteps = new Int32Array(forest.parents.length);
  forEachStep((row, run) => {
    if (conversations[run]) return;
    const first = (firstSteps[run] as number) - 1;
    if (first < 0 || (start[row] as number) < (start[first] as number)) firstSteps[run] = row + 1;
  });
  forEachStep((row, run) => {
    const conversation = conversations[run] || conversations[(firstSteps[run] as number) - 1];
    if (conversations[row] !== conversation) forest.report(row, CONVERSATION_CHANGED);
  });
}

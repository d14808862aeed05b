import { RECORD_RULES } from "./record-rules.js";
import { RELATION_RULES } from "./relation-rules.js";
import type { Rule } from "./rule.js";
import { RUN_RULES } from "./run-rules.js";
import { SIGNAL_RULES } from "./signal-rules.js";
import { SPAN_RULES } from "./span-rules.js";

export type { FindingLevel, Rule } from "./rule.js";

const ALL_RULES = { ...RECORD_RULES, ...SPAN_RULES, ...RELATION_RULES, ...SIGNAL_RULES, ...RUN_RULES };

export type RuleCode = keyof typeof ALL_RULES;

export const RULES: Record<RuleCode, Rule> = ALL_RULES;

export const RULE_GROUPS: Record<string, Record<string, Rule>> = {
  "Any span": RECORD_RULES,
  "A span and its conventions": SPAN_RULES,
  "Between spans": RELATION_RULES,
  "Metrics and log events": SIGNAL_RULES,
  "The whole run": RUN_RULES,
};

export const isRuleCode = (name: string): name is RuleCode => Object.hasOwn(RULES, name);
export const isRelationRule = (name: string): boolean => Object.hasOwn(RELATION_RULES, name);
export const isRunRule = (name: string): boolean => Object.hasOwn(RUN_RULES, name);

import { closest, printable, UserError } from "#common";
import type { Conventions } from "#model";
import { isRuleCode, RULE_GROUPS, RULES, type Rule } from "../catalogue/index.js";
import { either, quote } from "../findings.js";
import { explainEntries, knownNames } from "./entries.js";
import type { Explanation } from "./explanation.js";

export { toPrintableJson } from "../reports/index.js";
export type { Explanation } from "./explanation.js";

const levelOf = ({ level, needsWholeRun }: Rule) => (needsWholeRun ? `${level} (error with --complete)` : level);

export function listRules(): (Rule & { code: string })[] {
  return Object.entries(RULES).map(([code, rule]) => ({ code, ...rule }));
}

export function formatRuleList(): string {
  const width = Math.max(...Object.keys(RULES).map((code) => code.length));
  const groups = Object.entries(RULE_GROUPS).map(([title, rules]) => [
    title,
    ...Object.entries(rules).map(([code, rule]) => `  ${code.padEnd(width)}  ${rule.level.padEnd(7)}  ${rule.summary}`),
  ]);
  return `${groups.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** All that has this name: a rule, or entries of the registry under any name that they have had. */
export function explain(name: string, conventions: Conventions): Explanation[] {
  const found = [...explainRule(name.toLowerCase()), ...explainEntries(name, conventions)];
  if (found.length > 0) return found;
  const names = [...Object.keys(RULES), ...knownNames(conventions)];
  const likely = [closest(name, names) ?? names.filter((known) => known.endsWith(`.${name}`)).slice(0, 3)].flat();
  const hint =
    likely.length > 0 ? `Did you mean ${either(likely.map(quote))}?` : "Run `spanwright explain` to list the rules.";
  throw new UserError(`There is no rule, span type or attribute ${quote(name)}. ${hint}`);
}

function explainRule(code: string): Explanation[] {
  if (!isRuleCode(code)) return [];
  const rule = RULES[code];
  const facts = { level: levelOf(rule), allows: rule.allows, fix: rule.fix };
  return [{ kind: "rule", name: code, brief: rule.summary, facts, history: [] }];
}

export function formatExplanation({ kind, name, brief, facts, history }: Explanation): string {
  const entries = Object.entries({ ...facts, history: history.map(({ version, change }) => `${version}: ${change}`) });
  const lines = entries.flatMap(([label, value]) => {
    if (value === undefined || value.length === 0) return [];
    const heading = `${label.charAt(0).toUpperCase()}${label.slice(1)}:`;
    return typeof value === "string" ? [`${heading} ${value}`] : [heading, ...value.map((item) => `  ${item}`)];
  });
  return `${[`${name} (${kind})`, brief, "", ...lines].map((line) => printable(line.replaceAll("\n", " "))).join("\n")}\n`;
}

import { expect, it } from "vitest";
import { RULE_GROUPS } from "../dist/catalogue/index.js";

const INTRODUCTION = `# Rules

<!-- Written from the rule catalogue by \`npx vitest run rules-page -u\`. Do not edit. -->

What [\`validate\`](validate.md) finds. \`spanwright explain CODE\` prints one rule, and \`--rule CODE=LEVEL\` changes its level.
`;

function entry([code, { level, needsWholeRun, summary, allows, fix }]) {
  const facts = [
    `Level: ${level}${needsWholeRun ? ", or error with `--complete`" : ""}.`,
    allows && `Allows: ${allows}`,
    `Fix: ${fix}`,
  ];
  return `\n### \`${code}\`\n\n${summary}\n\n${facts.map((fact) => (fact ? `- ${fact}\n` : "")).join("")}`;
}

const section = ([title, rules]) => `\n## ${title}\n${Object.entries(rules).map(entry).join("")}`;

it("takes docs/rules.md from the catalogue", async () => {
  await expect(INTRODUCTION + Object.entries(RULE_GROUPS).map(section).join("")).toMatchFileSnapshot(
    "../../../docs/rules.md",
  );
});

import { expect, it } from "vitest";
import { RULE_GROUPS } from "../dist/catalogue/index.js";

const INTRODUCTION = `# Rules

<!-- Written from the rule catalogue by \`npx vitest run rules-page -u\`. Do not edit. -->

What [\`validate\`](validate.md) finds. \`spanwright explain CODE\` prints one rule, and \`--rule CODE=LEVEL\` changes its level.
`;

function section([title, rules]) {
  const rows = Object.entries(rules).map(([code, { level, needsWholeRun, summary, allows = "", fix }]) => {
    const cells = [`\`${code}\``, needsWholeRun ? `${level}; error with \`--complete\`` : level, summary, allows, fix];
    return `| ${cells.join(" | ")} |\n`;
  });
  return `\n## ${title}\n\n| Code | Level | Finds | Allows | Fix |\n|---|---|---|---|---|\n${rows.join("")}`;
}

it("takes docs/rules.md from the catalogue", async () => {
  await expect(INTRODUCTION + Object.entries(RULE_GROUPS).map(section).join("")).toMatchFileSnapshot(
    "../../../docs/rules.md",
  );
});

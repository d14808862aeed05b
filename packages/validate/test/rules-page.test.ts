import { expect, it } from "vitest";
import { RULE_GROUPS } from "../dist/catalogue/index.js";

const INTRODUCTION = `# Rules

<!-- Written from the rule catalogue by \`npx vitest run rules-page -u\`. Do not edit. -->

What [\`validate\`](validate.md) finds. \`spanwright explain\` sums up each rule in a line, and \`spanwright explain CODE\` adds what it
allows and the fix. \`--rule CODE=LEVEL\` changes a level.
`;

const LEVELS = {
  Errors: ({ level }) => level === "error",
  "Errors with `--complete`, else warnings": ({ needsWholeRun }) => needsWholeRun,
  Warnings: ({ level, needsWholeRun }) => level === "warning" && !needsWholeRun,
  Notes: ({ level }) => level === "note",
};

function section([title, rules]) {
  const items = Object.entries(LEVELS).flatMap(([label, holds]) => {
    const codes = Object.keys(rules).filter((code) => holds(rules[code]));
    return codes.length > 0 ? `- ${label}: ${codes.map((code) => `\`${code}\``).join(", ")}.\n` : [];
  });
  return `\n## ${title}\n\n${items.join("")}`;
}

it("takes docs/rules.md from the catalogue", async () => {
  await expect(INTRODUCTION + Object.entries(RULE_GROUPS).map(section).join("")).toMatchFileSnapshot(
    "../../../docs/rules.md",
  );
});

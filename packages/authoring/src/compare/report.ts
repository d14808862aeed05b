import { stringify } from "yaml";
import { codeSpan, plural, printable } from "#common";
import { describeChange } from "#model";
import { toAuthored } from "../release/authored.js";
import type { Comparison, JudgedChange } from "./compare.js";
import type { Impact } from "./impact.js";

const HEADINGS: Record<Impact, string> = { breaking: "Breaking", additive: "Additive", wording: "Wording" };

/** The changes as Markdown lists, the worst first. */
export function listChanges(changes: JudgedChange[]): string[] {
  return Object.entries(HEADINGS).flatMap(([impact, heading]) => {
    const lines = changes
      .filter((change) => worst(change) === impact)
      .map((change) => `- ${change.message}${audience(change)}`);
    return lines.length > 0 ? [`${heading}:`, "", ...lines, ""] : [];
  });
}

function worst({ emit, query }: JudgedChange): Impact {
  return [emit, query].includes("breaking") ? "breaking" : [emit, query].includes("additive") ? "additive" : "wording";
}

function audience({ emit, query, stable }: JudgedChange): string {
  const broken = [emit === "breaking" && "emit", query === "breaking" && "query"].filter(Boolean);
  return broken.length > 0 ? ` (for those who ${broken.join(" or ")}${stable ? "" : "; not stable"})` : "";
}

export function formatComparison({ changes, bump, violations, likelyRenames }: Comparison): string {
  if (changes.length === 0) return "No changes.";
  const hints = likelyRenames.flatMap((change) => [
    `Likely a rename: ${describeChange(change, codeSpan)} If so, declare it under \`unreleased:\` in versions.yaml:`,
    `  - ${printable(stringify(toAuthored(change), { collectionStyle: "flow", lineWidth: 0 }).trim())}`,
    "",
  ]);
  const refusals = violations.flatMap((violation) => [`Not allowed: ${violation}`, ""]);
  return [
    ...listChanges(changes),
    ...hints,
    ...refusals,
    `${plural(changes.length, "change")}: a ${bump} version.`,
  ].join("\n");
}

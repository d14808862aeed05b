import { stringify } from "yaml";
import { printable } from "#common";
import { NOTICE } from "../target.js";

/** A YAML file that opens with the notice and these lines of comment, and reads the same as YAML 1.1 and 1.2. */
export function yamlText(value: unknown, comment: string[] = []): string {
  const header = [NOTICE, ...comment].map((line) => `# ${printable(line)}`.trimEnd()).join("\n");
  return `${header}\n${stringify(value, { aliasDuplicateObjects: false, compat: "yaml-1.1", lineWidth: 0 })}`;
}

import { readFileSync } from "node:fs";
import { Option } from "commander";
import { UserError } from "#common";
import type { Prices } from "#traces";

export const pricesOption = () =>
  new Option("--prices <file>", "US dollars for a million tokens, by model; overrides the bundled list");

/** The library that is given them checks their shape. */
export async function loadPrices(file: string | undefined): Promise<Prices | undefined> {
  if (file === undefined) return undefined;
  const { parseDocument } = await import("yaml");
  // The parser takes a lone carriage return for text, so a first comment would swallow the whole file.
  const document = parseDocument(readFileSync(file, "utf8").replace(/\r\n?/g, "\n"), { stringKeys: true, merge: true });
  if (document.errors[0]) throw new UserError(`${file}: ${document.errors[0].message}`);
  return document.toJS() ?? {};
}

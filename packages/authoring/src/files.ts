import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UserError } from "#common";
import { writeWhole } from "#records";

/** The nearest `name` in or above a folder, within its git repository. */
export function findUp(folder: string, name: string): string | undefined {
  const path = resolve(folder, name);
  if (existsSync(path)) return path;
  const parent = dirname(resolve(folder));
  return existsSync(join(folder, ".git")) || parent === resolve(folder) ? undefined : findUp(parent, name);
}

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

export function readJson(path: string): Record<string, unknown> {
  const text = readText(path);
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new UserError(`${shown(path)} is not JSON: ${(error as Error).message}`);
  }
}

/** A failure leaves the old file as it was. */
export function replaceFile(path: string, text: string): Promise<void> {
  return writeWhole(shown(path), (output) => output.write(text));
}

/** A path as the user would type it here. */
export function shown(path: string): string {
  return relative(".", path) || ".";
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Conventions } from "#model";
import type { Config } from "./config.js";

const CONFIG_FILES = ["spanwright.config.yaml", "spanwright.config.yml"];

/** The flags, over the nearest config file in or above the current folder. */
export async function loadSettings<Flags extends Config>(flags: Flags): Promise<Flags> {
  const configFile = findNearest(CONFIG_FILES, process.cwd());
  const config = configFile === undefined ? {} : (await import("./config.js")).readConfig(configFile);
  return { ...config, ...flags };
}

/** The first of these files in or above a folder. */
export function findNearest(names: string[], folder: string): string | undefined {
  const file = names.map((name) => join(folder, name)).find(existsSync);
  return file ?? (dirname(folder) === folder ? undefined : findNearest(names, dirname(folder)));
}

/** The user's registry, or else the built-in one, which is read without any YAML. */
export async function loadConventions({ registry, dependency }: Config): Promise<Conventions> {
  if (registry === undefined) return (await import("#conventions/data")).conventions;
  return (await import("#registry")).loadRegistry(registry, { dependencies: dependency });
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Conventions } from "#model";
import type { CommonFlags } from "./command.js";

const CONFIG_FILES = ["spanwright.config.yaml", "spanwright.config.yml"];

/** What `spanwright.config.yaml` may set. Paths are absolute, and each value has the form of its flag's. */
export interface Config {
  registry?: string;
  dependency?: Record<string, string>;
  policies?: string[];
  out?: string;
  target?: string;
  imports?: string;
  semconv?: string;
  complete?: boolean;
  forbidContent?: boolean;
  keepText?: string[];
  failOn?: "error" | "warning";
  rules?: unknown;
  baseline?: string;
  expect?: unknown;
  format?: string;
  to?: string;
  from?: string;
  keepOld?: boolean;
  stripContent?: boolean;
  outputFormat?: "mirror" | "otlp";
  where?: string[];
  errors?: boolean;
  trace?: string[];
  since?: string;
  by?: string[];
  content?: boolean;
  prices?: string;
  max?: string[];
  endpoint?: string;
}

export type Settings<Flags> = Flags & Omit<Config, keyof Flags> & { configFile?: string };

/** The flags, over the nearest config file in or above the current folder. */
export async function loadSettings<Flags extends CommonFlags>(flags: Flags): Promise<Settings<Flags>> {
  const configFile = findNearest(CONFIG_FILES, process.cwd());
  const config = configFile === undefined ? {} : (await import("./config.js")).readConfig(configFile);
  return { ...config, configFile, ...flags } as Settings<Flags>;
}

/** The first of these files in or above a folder. */
export function findNearest(names: string[], folder: string): string | undefined {
  const file = names.map((name) => join(folder, name)).find(existsSync);
  return file ?? (dirname(folder) === folder ? undefined : findNearest(names, dirname(folder)));
}

/** The user's registry, or else the built-in one, which is read without any YAML. */
export async function loadConventions({ registry, dependency }: CommonFlags): Promise<Conventions> {
  if (registry === undefined) return (await import("#conventions/data")).conventions;
  return (await import("#registry")).loadRegistry(registry, { dependencies: dependency });
}

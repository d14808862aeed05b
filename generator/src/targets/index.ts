import { fileURLToPath } from "node:url";
import type { Target } from "../target.js";

export const templatesIn = async (folder: string) => (await import("./templates.js")).templateTarget(folder);
const builtInTemplates = (name: string) =>
  templatesIn(fileURLToPath(new URL(`../../templates/${name}`, import.meta.url)));

/** Each is loaded on demand, since their libraries are slow to import. */
export const TARGETS: Record<string, () => Promise<Target>> = {
  typescript: () => import("./typescript/index.js"),
  schema: () => import("./schema/index.js"),
  docs: () => import("./docs/index.js"),
  python: () => builtInTemplates("python"),
  go: () => builtInTemplates("go"),
  java: () => builtInTemplates("java"),
  collector: () => import("./collector/index.js"),
  "otel-schema": () => import("./otel-schema.js"),
  weaver: () => import("./weaver.js"),
};

export const DEFAULT_TARGETS = ["typescript", "docs"];

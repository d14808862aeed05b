import { fileURLToPath } from "node:url";
import type { Target } from "../target.js";

export const templatesIn = async (folder: string) => (await import("./templates.js")).templateTarget(folder);

/** Each is loaded on demand, since their libraries are slow to import. */
export const TARGETS: Record<string, () => Promise<Target>> = {
  typescript: () => import("./typescript/index.js"),
  schema: () => import("./schema/index.js"),
  docs: () => import("./docs/index.js"),
  python: () => templatesIn(fileURLToPath(new URL("../../templates/python", import.meta.url))),
  collector: () => import("./collector/index.js"),
  "otel-schema": () => import("./otel-schema.js"),
  weaver: () => import("./weaver.js"),
};

export const DEFAULT_TARGETS = ["typescript", "docs"];

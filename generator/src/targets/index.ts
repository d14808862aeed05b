import type { Target } from "../target.js";

/** Each is loaded on demand, since their libraries are slow to import. */
export const TARGETS: Record<string, () => Promise<Target>> = {
  typescript: () => import("./typescript/index.js"),
  schema: () => import("./schema/index.js"),
  docs: () => import("./docs/index.js"),
  python: () => import("./python.js"),
  collector: () => import("./collector/index.js"),
  "otel-schema": () => import("./otel-schema.js"),
  weaver: () => import("./weaver.js"),
};

export const DEFAULT_TARGETS = ["typescript", "docs"];

import type { Target } from "../target.js";

/** Each is loaded on demand, since their libraries are slow to import. */
export const TARGETS: Record<string, () => Promise<Target>> = {
  typescript: () => import("./typescript/index.js"),
  schema: () => import("./schema/index.js"),
};

export const DEFAULT_TARGETS = ["typescript", "schema", "docs"];

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { Conventions } from "#model";
import { generateWith } from "./generate.js";
import type { Outcome } from "./output.js";
import { TARGETS } from "./targets/index.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const OUTPUTS = [
  { out: "packages/model/src/generated", targets: ["vocabulary"] },
  { out: "packages/runtime/src/generated", targets: ["runtime"] },
  { out: "packages/conventions/src/generated", targets: ["typescript", "schema"] },
  { out: "docs/conventions", targets: ["docs"] },
];

/** Whether `folder` is the root of Spanwright's own repository, and not of an installed copy. */
export function isOwnCheckout(folder: string): boolean {
  return relative(folder, ROOT) === "" && existsSync(join(ROOT, "generator/package.json"));
}

/** Regenerates all that this repository checks in. The outcome's paths are from its root. */
export async function generateCheckout(conventions: Conventions, check?: boolean): Promise<Outcome> {
  const available = {
    ...TARGETS,
    runtime: () => import("./targets/typescript/runtime.js"),
    vocabulary: () => import("./targets/typescript/vocabulary.js"),
  };
  const total: Outcome = { written: [], removed: [], unchanged: [] };
  for (const { out, targets } of OUTPUTS) {
    const outcome = await generateWith(available, conventions, { out: join(ROOT, out), targets, check, imports: "#" });
    for (const list of ["written", "removed", "unchanged"] as const) {
      total[list].push(...outcome[list].map((path) => `${out}/${path}`));
    }
  }
  return total;
}

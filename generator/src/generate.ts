import { relative, sep } from "node:path";
import { closest, refuseUnknownOptions, UserError } from "#common";
import { BUILT_IN_REGISTRIES, type Conventions } from "#model";
import { loadRegistry } from "#registry";
import { type Outcome, syncOutput } from "./output.js";
import type { GeneratedFile, Target } from "./target.js";
import { DEFAULT_TARGETS, TARGETS, templatesIn } from "./targets/index.js";

export interface GenerateOptions {
  out: string;
  /** Names of built-in targets, and paths of folders of templates. */
  targets?: readonly string[];
  /** Compares instead of writing. */
  check?: boolean;
  /** What generated code puts before a package's name: `spanwright/` by default, or `@spanwright/`. */
  imports?: string;
  /** The version to write for, in targets that serve one version. */
  semconv?: string;
}

export async function generate(conventions: Conventions, options: GenerateOptions): Promise<Outcome> {
  refuseUnknownOptions(options, { out: true, targets: true, check: true, imports: true, semconv: true });
  return generateWith(TARGETS, conventions, options);
}

export async function generateWith(
  available: Record<string, () => Promise<Target>>,
  conventions: Conventions,
  { out, targets = DEFAULT_TARGETS, check = false, imports = "spanwright/", semconv }: GenerateOptions,
): Promise<Outcome> {
  const loaders = targets.map((name) =>
    // The output folder's list names a folder of templates by the way there, which is the same on every machine.
    isFolderTarget(name)
      ? ([`./${relative(out, name).replaceAll(sep, "/")}`, () => templatesIn(name)] as const)
      : ([name.toLowerCase(), findTarget(available, name.toLowerCase())] as const),
  );
  const builtIn = await builtInUnder(conventions);
  const byTarget: Record<string, GeneratedFile[]> = {};
  for (const [name, load] of loaders) {
    byTarget[name] = await (await load()).emit(conventions, { importPath: (name) => imports + name, semconv, builtIn });
  }
  return syncOutput(out, byTarget, check);
}

export const isFolderTarget = (target: string) => /^\.|[/\\]/.test(target);

/** Nothing when a built-in registry is itself the one to generate, or none is among its dependencies. */
async function builtInUnder({ registries }: Conventions): Promise<Conventions | undefined> {
  const areBuiltIn = registries.map(({ name }) => BUILT_IN_REGISTRIES.includes(name));
  return areBuiltIn.includes(true) && !areBuiltIn.at(-1) ? loadRegistry("ag2") : undefined;
}

function findTarget<Loader>(available: Record<string, Loader>, name: string): Loader {
  if (Object.hasOwn(available, name)) return available[name] as Loader;
  const likely = closest(name, Object.keys(available));
  const hint = likely ? ` Did you mean "${likely}"?` : "";
  throw new UserError(
    `Unknown target "${name}".${hint} Choose from: ${Object.keys(available).join(", ")}, or a folder of templates, such as ./${name}.`,
  );
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "#common";
import { type Entry, type Model, SECTIONS } from "#model";
import type { Definitions } from "./format/definitions.js";
import { filterModel } from "./overlap.js";
import { declarationsIn } from "./resolve/signals.js";
import { placeOf } from "./source.js";

/** What a policy is given. */
export interface PolicyContext {
  /** The entries that the registry itself defines. */
  own: Model;
  /** The registry's own definitions together with its dependencies'. */
  model: Model;
  /** The model at the last release, if there is one. */
  released?: Model;
  /** The `annotations` that an entry was written with. */
  annotationsOf(entry: Entry): Record<string, unknown>;
  /** Reports a fault where the entry is defined, at its id or else at `key`, such as `"brief"`. */
  report(entry: Entry, message: string, key?: string): void;
}

/** A rule of an organisation's own, such as for names or owners. A policy's module has one as its default export. */
export type Policy = (context: PolicyContext) => void | Promise<void>;

interface Subject {
  name: string;
  model: Model;
  released?: Model;
  /** Of the registry and of all that it builds on, by name. */
  definitions: Map<string, Definitions>;
}

export async function applyPolicies(paths: string[], subject: Subject): Promise<void> {
  for (const path of paths) {
    if (!existsSync(path)) throw new UserError(`There is no policy ${path}.`);
    try {
      const { default: policy } = await import(pathToFileURL(resolve(path)).href);
      if (typeof policy !== "function") throw new Error("Its default export must be a function.");
      await policy(contextFor(subject));
    } catch (error) {
      throw new UserError(`The policy ${path} failed: ${error instanceof Error ? error.message : error}`);
    }
  }
}

/** Each policy has copies, so that it can change neither what is generated nor what the next one sees. */
function contextFor({ name, definitions, ...models }: Subject): PolicyContext {
  const { model, released } = structuredClone(models);
  const declarations = new Map<string, ReturnType<typeof declarationsIn>[number]>(
    [...definitions].flatMap(([registry, written]) =>
      SECTIONS.flatMap((section) =>
        declarationsIn(written, section).map((item) => [`${registry} ${section} ${item.id}`, item] as const),
      ),
    ),
  );
  const sections = new Map(SECTIONS.flatMap((section) => model[section].map((entry) => [entry as Entry, section])));
  const declarationOf = (entry: Entry) => {
    const found = declarations.get(`${entry?.registry} ${sections.get(entry)} ${entry?.id}`);
    if (!found) throw new Error("Give an attribute or a signal from `own` or `model`.");
    return found;
  };
  return {
    own: filterModel(model, ({ registry }) => registry === name),
    model,
    released,
    annotationsOf: (entry) => declarationOf(entry).authored.annotations ?? {},
    report(entry, message, key) {
      const { place, authored } = declarationOf(entry);
      (key === undefined ? place : placeOf(authored, key)).report("policy", String(message));
    },
  };
}

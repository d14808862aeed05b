import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { globSync } from "tinyglobby";
import { memoize, printable, UserError } from "#common";
import type { Target } from "../target.js";
import { viewOf } from "../view/index.js";
import { createNames, pascalCase, upperSnakeCase } from "./typescript/syntax.js";

const CASES: Record<string, (words: string[]) => string> = {
  upper: (words) => words.map(upperSnakeCase).join("_"),
  pascal: (words) => words.map(pascalCase).join(""),
  camel: (words) =>
    words
      .map(pascalCase)
      .join("")
      .replace(/^./, (letter) => letter.toLowerCase()),
  snake: (words) => upperSnakeCase(words.join(" ").replace(/(?<=[\p{Ll}\d])(?=\p{Lu})/gu, " ")).toLowerCase(),
};

/** Renders each `NAME.hbs` below a folder to `NAME`. */
export function templateTarget(folder: string): Target {
  const paths = globSync("**/*.hbs", { cwd: folder, dot: true, ignore: ["**/node_modules/**"] }).sort();
  if (paths.length === 0) throw new UserError(`The target ${folder} is not a folder with a NAME.hbs file in it.`);
  return {
    emit(conventions, { semconv }) {
      const view = viewOf(conventions, semconv);
      return paths.map((path) => ({ path: path.slice(0, -".hbs".length), text: render(join(folder, path), view) }));
    },
  };
}

export function render(file: string, view: object, more: object = {}): string {
  const source = new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n");
  try {
    return Handlebars.compile(source, { noEscape: true, strict: true })(view, {
      helpers: { ...createHelpers(), ...more },
    });
  } catch (error) {
    throw new UserError(`${file}: ${(error as Error).message.replace(" in [object Object] -", " at")}`);
  }
}

/** Anew for each file, since they remember the names that they have given. */
function createHelpers(): Record<string, (...args: never[]) => unknown> {
  const reserved: string[] = [];
  const namesIn = memoize((_scope: unknown) => ({
    claim: createNames(reserved, []),
    given: new Map<string, string>(),
  }));
  const namers = Object.entries(CASES).map(([style, join]) => [
    style,
    (...args: unknown[]) => {
      const { claim, given } = namesIn((args.pop() as Handlebars.HelperOptions).hash.scope);
      const identity = JSON.stringify([style, args]);
      // Python compares names in their NFKC form, and gives those with an underscore first a meaning of their own.
      const letters = join(args.map(String))
        .normalize("NFKC")
        .replace(/[^\p{Lu}\p{Ll}\p{Lo}\d_]|[\u{10000}-\u{10ffff}]/gu, "_");
      if (!given.has(identity)) given.set(identity, claim(/^\p{L}/u.test(letters) ? letters : `X${letters}`));
      return given.get(identity);
    },
  ]);
  return {
    ...Object.fromEntries(namers),
    reserve: (words: string) => void reserved.push(...words.split(/\s+/)),
    json: (value: unknown) => printable(JSON.stringify(value)),
    comment: (text: string) =>
      printable(text.replace(/\s+/g, " ").trim()).replaceAll("\\", "\\\\").replaceAll("*/", "* /").replaceAll('"', "'"),
    eq: (one: unknown, other: unknown) => one === other,
    whole: (value: unknown) => Number.isSafeInteger(value),
    choose: (key: string, { hash }: Handlebars.HelperOptions) => hash[key] ?? hash.else,
  };
}

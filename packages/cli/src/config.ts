import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Document, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from "yaml";
import { didYouMean, UserError } from "#common";
import { BUILT_IN_REGISTRIES } from "#model";

/** Gives a setting's value, or throws a `UserError` that says what it must be. */
type Reader = (node: unknown, folder: string) => unknown;

/** A scalar as it was typed, so that the version `1.40` does not become `1.4`. */
function text(node: unknown): string {
  if (isScalar(node) && node.source) return node.source;
  throw new UserError("must be text");
}

const path = (node: unknown, folder: string) => resolve(folder, text(node));

const registry = (node: unknown, folder: string) =>
  BUILT_IN_REGISTRIES.includes(text(node)) ? text(node) : path(node, folder);

function oneOf<Choice extends string>(...choices: Choice[]): (node: unknown) => Choice {
  return (node) => {
    const value = choices.find((choice) => isScalar(node) && choice === node.source?.toLowerCase());
    if (value !== undefined) return value;
    throw new UserError(`must be one of: ${choices.join(", ")}`);
  };
}

const toggle = (node: unknown) =>
  ["true", "yes", "on"].includes(oneOf("true", "false", "yes", "no", "on", "off")(node));

const list = (node: unknown) => (isSeq(node) ? node.items.map(text) : text(node).split(/\s*,\s*/));

const commaSeparated = (node: unknown) => list(node).join(",");

/** Checked by the command that uses it. */
const structure = (node: unknown): unknown => {
  if (isMap(node) || isSeq(node)) return node.toJSON();
  throw new UserError("must be a list or a mapping");
};

const pathsByName = (node: unknown, folder: string): Record<string, string> => {
  if (isMap(node)) return Object.fromEntries(node.items.map(({ key, value }) => [text(key), path(value, folder)]));
  throw new UserError("must be a mapping from names to folders");
};

const READERS = {
  registry,
  dependency: pathsByName,
  policies: (node, folder) => list(node).map((file) => resolve(folder, file)),
  out: path,
  target: (node, folder) =>
    list(node)
      .map((name) => (name.startsWith(".") ? resolve(folder, name) : name))
      .join(","),
  imports: text,
  semconv: commaSeparated,
  complete: toggle,
  forbidContent: toggle,
  keepText: list,
  failOn: oneOf("error", "warning"),
  rules: structure,
  baseline: path,
  expect: structure,
  format: oneOf("text", "table", "json", "sarif", "github", "junit", "csv", "markdown"),
  to: commaSeparated,
  from: commaSeparated,
  keepOld: toggle,
  stripContent: toggle,
  outputFormat: oneOf("mirror", "otlp"),
  where: (node) => (isSeq(node) ? node.items : [node]).map(text),
  errors: toggle,
  trace: list,
  since: text,
  by: list,
  content: toggle,
  prices: path,
  max: list,
  endpoint: text,
} satisfies Record<string, Reader>;

/** What `spanwright.config.yaml` may set. Paths are absolute, and each value has the form of its flag's. */
export type Config = { [Setting in keyof typeof READERS]?: ReturnType<(typeof READERS)[Setting]> };

const SETTINGS = Object.keys(READERS) as (keyof Config)[];
const PLURALS = new Map(
  Object.entries({ dependencies: "dependency", targets: "target", rule: "rules", policy: "policies" }),
);

/** `fail-on`, `fail_on` and `failOn` are one setting. */
function findSetting(key: string): keyof Config | undefined {
  const letters = key.replace(/[-_]/g, "").toLowerCase();
  return SETTINGS.find((setting) => setting.toLowerCase() === (PLURALS.get(letters) ?? letters));
}

function unknownSetting(key: string): string {
  const spellings = SETTINGS.map((setting) => setting.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  return `is not a setting. ${didYouMean(key, spellings, `Use one of: ${spellings.join(", ")}.`)}`;
}

/** Reads a config file, reporting all its faults at once. Paths in it are relative to its folder. */
export function readConfig(file: string): Config {
  const lineCounter = new LineCounter();
  // The parser takes a lone carriage return for text, so a first comment would swallow the whole file.
  const source = readFileSync(file, "utf8").replace(/\r\n?/g, "\n");
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const { contents, errors } = document;
  const fault = (offset: number, message: string) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}: ${message}`;
  };
  if (errors.length > 0) throw new UserError(errors.map(({ pos, message }) => fault(pos[0], message)).join("\n"));
  if (isEmpty(contents)) return {};
  if (!isMap(contents)) throw new UserError(fault(0, "Write one setting a line, such as `fail_on: warning`."));

  inlineAliases(document);
  const config: Record<string, unknown> = {};
  const faults: string[] = [];
  for (const { key, value } of contents.items) {
    try {
      const setting = findSetting(String(key));
      if (!setting) throw new UserError(unknownSetting(String(key)));
      if (setting in config) throw new UserError("is given twice");
      if (!isEmpty(value)) config[setting] = READERS[setting](value, dirname(file));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.push(fault(key.range[0], `"${key}" ${error.message}`));
    }
  }
  if (faults.length > 0) throw new UserError(faults.join("\n"));
  return config;
}

function isEmpty(node: Node | null): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

function inlineAliases(document: Document): void {
  try {
    // Converting is what refuses an alias that is unknown, or one that multiplies the document.
    JSON.stringify(document.toJS());
  } catch (error) {
    throw new UserError(`The config's aliases cannot be followed: ${(error as Error).message}`);
  }
  visit(document, { Alias: (_, alias) => alias.resolve(document) });
}

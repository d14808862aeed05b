import { type Conventions, parseSelection } from "#model";
import { registryVersions } from "./typescript/versions.js";

/** For each registry in the stamp, the versions that can be written: first the one that `semconv` names, or else its default. */
export function labelsToWrite(conventions: Conventions, semconv?: string): string[][] {
  const { versions, dialect } = semconv ? parseSelection(conventions, semconv) : { versions: {}, dialect: undefined };
  return Object.entries(registryVersions(conventions)).map(([name, urls]) => {
    const labels = Object.keys(urls);
    const named = Object.entries(versions).find(([registry]) => registry === name);
    const isDialectOf = dialect && parseSelection(conventions, dialect).versions[name];
    return [...new Set([isDialectOf ? dialect : named?.join("@"), ...labels])].filter((label) => label !== undefined);
  });
}

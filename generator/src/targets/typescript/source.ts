import { createRequire } from "node:module";
import type { OptionalKind, PropertySignatureStructure, StatementStructures } from "ts-morph";
import type { Documented } from "#model";
import { type GeneratedFile, NOTICE } from "../../target.js";
import { commentText, LINE_WIDTH, literal, quote } from "./syntax.js";

// To `import` it, Node would first scan its megabytes for the names that they export.
const { IndentationText, Project, StructureKind }: typeof import("ts-morph") = createRequire(import.meta.url)(
  "ts-morph",
);

export type Statement = StatementStructures | string;

/** The brief, then whatever `details` add, then stability and deprecation. */
export function docsOf({ brief, stability, deprecated }: Documented, ...details: (string | undefined)[]): string[] {
  const facts = [...details, `Stability: ${stability}.`].filter(Boolean).join(" ");
  const advice = [deprecated?.renamedTo && `Renamed to \`${deprecated.renamedTo}\`.`, deprecated?.note];
  const tag = deprecated ? `\n@deprecated ${commentText(advice.filter(Boolean).join(" "))}` : "";
  return [commentText(`${brief}\n\n${facts}`) + tag];
}

/** As text, because ts-morph would indent every line of the value once more. */
export function constant(name: string, value: unknown, type?: string, docs: string[] = []): Statement {
  const comments = docs.map((text) =>
    text.includes("\n") ? `/**${`\n${text}`.replaceAll("\n", "\n * ")}\n */\n` : `/** ${text} */\n`,
  );
  const start = `export const ${name}${type ? `: ${type}` : ""} = `;
  return `\n${comments.join("")}${start}${literal(value, start.length)};\n\n`;
}

export function interfaceOf(name: string, properties: OptionalKind<PropertySignatureStructure>[]): Statement {
  return { kind: StructureKind.Interface, isExported: true, name, properties };
}

export function unionAlias(name: string, options: string[], docs?: string[]): Statement {
  const line = options.join(" | ");
  const isShort = `export type ${name} = ${line};`.length <= LINE_WIDTH;
  return typeAlias(name, isShort ? line : options.map((option) => `\n| ${option}`).join(""), docs);
}

export function typeAlias(name: string, type: string, docs?: string[]): Statement {
  return { kind: StructureKind.TypeAlias, isExported: true, name, type, docs };
}

/** An import of those of `names` that `statements` mention. A name that starts with `type ` is a type. */
export function importOf(moduleSpecifier: string, names: Iterable<string>, statements: Statement[]): Statement[] {
  const code = JSON.stringify(statements, (key, value) => (key === "docs" ? undefined : withoutProse(value)));
  const words = new Set(code.replaceAll("\\n", " ").match(/[\p{ID_Continue}$]+/gu));
  const used = [...new Set(names)].filter((name) => words.has(name.replace(/^type /, "")));
  const isTypeOnly = used.every((name) => name.startsWith("type "));
  const bindings = used.map((name) => (isTypeOnly ? name.slice("type ".length) : name));
  const print = (list: string) => `import ${isTypeOnly ? "type " : ""}{${list}} from ${quote(moduleSpecifier)};`;
  const line = print(` ${bindings.join(", ")} `);
  return used.length === 0 ? [] : [line.length <= LINE_WIDTH ? line : print(`\n  ${bindings.join(",\n  ")},\n`)];
}

function withoutProse(value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\/\*\*.*?\*\/|"(?:[^"\\]|\\.)*"/gs, "") : value;
}

export function printFiles(files: Record<string, Statement[]>): GeneratedFile[] {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    manipulationSettings: { indentationText: IndentationText.TwoSpaces },
  });
  return Object.entries(files).map(([path, statements]) => {
    // One structure for the whole file: each later manipulation would parse it again.
    const text = project.createSourceFile(path, { statements }).getFullText().trim();
    return { path, text: `// ${NOTICE}\n\n${text.replace(/ +$/gm, "").replace(/\n{3,}/g, "\n\n") || "export {};"}\n` };
  });
}

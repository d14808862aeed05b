import {
  IndentationText,
  type JSDocStructure,
  type OptionalKind,
  Project,
  type PropertySignatureStructure,
  type StatementStructures,
  StructureKind,
  VariableDeclarationKind,
} from "ts-morph";
import type { Documented } from "#model";
import { type GeneratedFile, NOTICE } from "../../target.js";
import { commentText, literal, quote } from "./syntax.js";

export type Statement = StatementStructures | string;
export type Docs = OptionalKind<JSDocStructure>[];

/** The brief, then whatever `details` add, then stability and deprecation. */
export function docsOf({ brief, stability, deprecated }: Documented, ...details: (string | undefined)[]): Docs {
  const paragraphs = [brief, [...details, `Stability: ${stability}.`].filter(Boolean).join(" ")];
  const advice = [deprecated?.renamedTo && `Renamed to \`${deprecated.renamedTo}\`.`, deprecated?.note];
  const text = commentText(advice.filter(Boolean).join(" ")) || undefined;
  return [
    { description: commentText(paragraphs.join("\n\n")), tags: deprecated ? [{ tagName: "deprecated", text }] : [] },
  ];
}

export function constant(
  name: string,
  initializer: string,
  { type, docs }: { type?: string; docs?: Docs } = {},
): Statement {
  return {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
    isExported: true,
    docs,
    leadingTrivia: "\n",
    declarations: [{ name, type, initializer }],
  };
}

/** As text, because ts-morph would indent every line of the value once more. */
export function dataConstant(name: string, type: string, value: unknown): Statement {
  const start = `export const ${name}: ${type} = `;
  return `\n${start}${literal(value, start.length)};`;
}

export function interfaceOf(name: string, properties: OptionalKind<PropertySignatureStructure>[]): Statement {
  return { kind: StructureKind.Interface, isExported: true, name, properties };
}

export function typeAlias(name: string, type: string, docs?: Docs): Statement {
  return { kind: StructureKind.TypeAlias, isExported: true, name, type, docs };
}

/** An import of those of `names` that `statements` mention. A name that starts with `type ` is a type. */
export function importOf(moduleSpecifier: string, names: Iterable<string>, statements: Statement[]): Statement[] {
  const code = JSON.stringify(statements, (key, value) => (key === "docs" ? undefined : withoutStrings(value)));
  const words = new Set(code.replaceAll("\\n", " ").match(/[\p{ID_Continue}$]+/gu));
  const used = [...new Set(names)].filter((name) => words.has(name.replace(/^type /, "")));
  const isTypeOnly = used.every((name) => name.startsWith("type "));
  const bindings = used.map((name) => (isTypeOnly ? name.slice("type ".length) : name));
  const list = bindings.join().length < 70 ? ` ${bindings.join(", ")} ` : `\n  ${bindings.join(",\n  ")},\n`;
  return used.length === 0 ? [] : [`import ${isTypeOnly ? "type " : ""}{${list}} from ${quote(moduleSpecifier)};`];
}

function withoutStrings(value: unknown): unknown {
  return typeof value === "string" ? value.replace(/"(?:[^"\\]|\\.)*"/g, "") : value;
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
    return { path, text: `// ${NOTICE}\n\n${text.replace(/\n{3,}/g, "\n\n") || "export {};"}\n` };
  });
}

import { fileURLToPath } from "node:url";
import { codeSpan as code } from "#common";
import { type Conventions, newestVersion, type Registry, SECTIONS, type Version } from "#model";
import { ownPart } from "../../own-part.js";
import { type EmitOptions, type GeneratedFile, NOTICE } from "../../target.js";
import { fileName } from "../file-name.js";
import { render } from "../templates.js";
import { cell, inline, paragraphs } from "./markdown.js";
import { migrationView } from "./migration.js";
import { Reference } from "./reference.js";

function page(name: string, view: object): string {
  const file = fileURLToPath(new URL(`../../../templates/${name}.md.hbs`, import.meta.url));
  return `<!-- ${NOTICE} -->\n\n${render(file, view, { cell })}`;
}

interface Page extends GeneratedFile {
  title: string;
}

/** The reference of each registry that is not imported, a guide to each of its versions, and an index of them all. */
export function emit(conventions: Conventions, options?: EmitOptions): GeneratedFile[] {
  const own = ownPart(conventions, options?.builtIn);
  const registries = conventions.registries.filter(({ name }) => !own.imported.includes(name));
  const reference = new Reference(conventions.model, own, (registries.at(-1) as Registry).name);
  const views = registries.toReversed().map((registry) => ({
    name: inline(registry.name),
    description: paragraphs(registry.description ?? ""),
    version: inline(newestVersion(registry).version),
    defaultVersion: inline(registry.defaultVersion ?? ""),
    pages: referencePages(registry, reference),
    guides: migrationGuides(registry),
    dialects: registry.dialects.map(({ name, brief, base }) => ({
      name: code(name),
      brief: inline(brief),
      base: code(base),
    })),
  }));
  const pages = views.flatMap(({ pages, guides }) => [...pages, ...guides]);
  return [
    { path: "index.md", text: page("index", { registries: views }) },
    ...pages.map(({ path, text }) => ({ path, text })),
  ];
}

function referencePages({ name }: Registry, reference: Reference): Page[] {
  return SECTIONS.flatMap((section) => {
    const entries = reference.entries(name, section);
    if (entries.length === 0) return [];
    const text = page("reference", { registry: inline(name), section, entries });
    return { title: `${section} (${entries.length})`, path: `${fileName(name)}/${section}.md`, text };
  });
}

function migrationGuides(registry: Registry): Page[] {
  return registry.versions.slice(1).map((version, index) => ({
    title: inline(version.version),
    path: `${fileName(registry.name)}/migration-${fileName(version.version)}.md`,
    text: page("migration", migrationView(registry, registry.versions[index] as Version, version)),
  }));
}

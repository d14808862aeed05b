import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import { codeSpan as code } from "#common";
import { type Conventions, newestVersion, type Registry, SECTIONS, type Version } from "#model";
import { ownPart } from "../../own-part.js";
import { type EmitOptions, type GeneratedFile, NOTICE } from "../../target.js";
import { fileName } from "../file-name.js";
import { cell, inline, paragraphs } from "./markdown.js";
import { migrationView } from "./migration.js";
import { Reference } from "./reference.js";

function template(name: string): (view: object) => string {
  const source = readFileSync(new URL(`../../../templates/${name}.md.hbs`, import.meta.url), "utf8");
  const render = Handlebars.compile(source, { noEscape: true, strict: true });
  return (view) => `<!-- ${NOTICE} -->\n\n${render(view, { helpers: { cell } })}`;
}

const renderIndex = template("index");
const renderReference = template("reference");
const renderMigration = template("migration");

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
    { path: "index.md", text: renderIndex({ registries: views }) },
    ...pages.map(({ path, text }) => ({ path, text })),
  ];
}

function referencePages({ name }: Registry, reference: Reference): Page[] {
  return SECTIONS.flatMap((section) => {
    const entries = reference.entries(name, section);
    if (entries.length === 0) return [];
    const text = renderReference({ registry: inline(name), section, entries });
    return { title: `${section} (${entries.length})`, path: `${fileName(name)}/${section}.md`, text };
  });
}

function migrationGuides(registry: Registry): Page[] {
  return registry.versions.slice(1).map((version, index) => ({
    title: inline(version.version),
    path: `${fileName(registry.name)}/migration-${fileName(version.version)}.md`,
    text: renderMigration(migrationView(registry, registry.versions[index] as Version, version)),
  }));
}

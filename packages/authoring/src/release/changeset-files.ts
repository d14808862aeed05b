import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { UserError } from "#common";
import { readJson, readText, shown } from "../files.js";
import { type Bump, isBump } from "./bump.js";

/** A changeset that is still to be applied. */
export interface ChangesetFile {
  path: string;
  bump: Bump;
  text: string;
  /** If `spanwright changeset` wrote it: for which registry, and the ids of the changes that it tells. */
  written?: { registry: string; ids: string[] };
}

/** A comment among the bumps, which changesets leaves out of the changelog. */
const RECORD = /^# spanwright (\S+): (.*)$/m;

export function formatChangeset(packageName: string, { bump, text, written }: Omit<Required<ChangesetFile>, "path">) {
  const record = `# spanwright ${written.registry}: ${written.ids.join(" ")}`;
  return ["---", `${JSON.stringify(packageName)}: ${bump}`, record, "---", "", text].join("\n");
}

/** The changesets in the folder that name the package. */
export function readChangesets(folder: string, packageName: string): ChangesetFile[] {
  const applied = appliedInPrerelease(folder);
  const isPending = (name: string) =>
    /^[^.].*\.md$/.test(name) && !/^readme\.md$/i.test(name) && !applied.includes(name.slice(0, -".md".length));
  return (existsSync(folder) ? readdirSync(folder).sort() : []).filter(isPending).flatMap((name) => {
    const path = join(folder, name);
    const [, header, text = ""] = /^\s*---([\s\S]*?)\n\s*---([\s\S]*)/.exec(readText(path)) ?? [];
    const document = parseDocument(header?.trim() ?? "");
    const bump = document.get(packageName);
    if (header === undefined || document.errors.length > 0 || (bump !== undefined && !isBump(bump))) {
      throw new UserError(
        `${shown(path)} must start with a line such as "${packageName}": minor, between two lines of ---.`,
      );
    }
    const [, registry, ids = ""] = RECORD.exec(header) ?? [];
    return isBump(bump) ? { path, bump, text, written: registry ? { registry, ids: ids.split(" ") } : undefined } : [];
  });
}

/** In prerelease mode, changesets keeps the files that it has already applied. */
function appliedInPrerelease(folder: string): string[] {
  const path = join(folder, "pre.json");
  const applied = existsSync(path) && readJson(path).changesets;
  return Array.isArray(applied) ? applied : [];
}

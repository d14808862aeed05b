import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseDocument } from "yaml";
import { codeSpan, UserError } from "#common";
import { LOCK_FILE, type LoadOptions } from "#registry";
import { listChanges } from "../compare/report.js";
import { findUp, readJson, readText, replaceFile, shown } from "../files.js";
import { type Bump, bumpBetween, covers, isBump, largestBump } from "./bump.js";
import { isUnchanged, loadPending, type Outcome, type Pending } from "./pending.js";

/** Writes the changeset for all that has changed since the last release, replacing the one that it wrote before. */
export async function writeChangeset(registry: string, options: LoadOptions = {}): Promise<Outcome> {
  const pending = await loadPending(registry, options);
  const { comparison, npmPackage } = pending;
  const path = changesetPath(pending);
  if (comparison?.violations.length) return { passed: false, message: "No changeset was written.", comparison };
  if (isUnchanged(pending)) {
    const message = existsSync(path) ? `Removed ${shown(path)}, whose changes are gone.` : "No changeset is needed.";
    rmSync(path, { force: true });
    return { passed: true, message, comparison };
  }
  const name = codeSpan(pending.registry.name);
  const dropped = pending.dropped.flatMap((other) => [`They no longer build on ${codeSpan(other)}.`, ""]);
  const body = comparison
    ? [`Changes to the ${name} conventions.`, "", ...dropped, ...listChanges(comparison.changes)]
    : [`First release of the ${name} conventions.`, ""];
  const bump = neededBump(pending);
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, ["---", `${JSON.stringify(npmPackage.name)}: ${bump}`, "---", "", ...body].join("\n"));
  return { passed: true, message: `Wrote ${shown(path)} (${bump}).`, comparison };
}

/** Passes if nothing has changed since the last release, or if the changesets raise the version far enough. */
export async function checkChangesets(registry: string, options: LoadOptions = {}): Promise<Outcome> {
  const pending = await loadPending(registry, options);
  const { comparison, npmPackage, state } = pending;
  const outcome = (passed: boolean, message: string) => ({ passed, message, comparison });
  if (isUnchanged(pending)) return outcome(true, "No changeset is needed.");
  if (comparison?.violations.length) return outcome(false, "These changes cannot be released.");

  const needed = neededBump(pending);
  const bumps = bumpsFor(npmPackage.name, changesetFolder(pending));
  const given = largestBump(bumps);
  if (bumps.length > 0 && covers(given, needed))
    return outcome(true, `The changesets for ${npmPackage.name} are enough (${given}).`);
  const unlocked = state.listed.length > 0 ? `has no ${LOCK_FILE}` : "has never been released";
  const fact =
    bumps.length > 0
      ? `The changesets for ${npmPackage.name} are ${given}, but the changes need ${needed}.`
      : `The registry ${comparison ? "has changed" : unlocked}, and there is no changeset for ${npmPackage.name}.`;
  const versioned = bumps.length === 0 && npmPackage.version !== (state.released?.packageVersion ?? "0.0.0");
  return outcome(
    false,
    `${fact} Run \`spanwright changeset\`${versioned ? `, or \`spanwright release\` to record ${npmPackage.version}` : ""}.`,
  );
}

/** The first release takes the package to the version in the manifest, which spans are stamped with already. */
function neededBump({ comparison, bump, npmPackage, version, state }: Pending): Bump {
  if (comparison) return bump;
  if (!state.manual && version === npmPackage.version && version !== "0.0.0") return "none";
  return !state.manual && bumpBetween(npmPackage.version, version) === "major" ? "major" : "minor";
}

function changesetFolder({ npmPackage }: Pending): string {
  const folder = dirname(npmPackage.path);
  return findUp(folder, ".changeset") ?? join(folder, ".changeset");
}

/** A file that a prerelease has applied is never read again, so later changes get another. */
function changesetPath(pending: Pending): string {
  const folder = changesetFolder(pending);
  const id = `spanwright-${pending.registry.name.replace(/[^\w.-]+/g, "-")}`;
  return join(
    folder,
    appliedInPrerelease(folder).includes(id) ? `${id}-after-${pending.npmPackage.version}.md` : `${id}.md`,
  );
}

function bumpsFor(packageName: string, folder: string): Bump[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  const applied = appliedInPrerelease(folder);
  return files
    .filter((name) => /^[^.].*\.md$/.test(name) && !/^readme\.md$/i.test(name) && !applied.includes(name.slice(0, -3)))
    .flatMap((name) => {
      const [, header] = /^\s*---([\s\S]*?)\n\s*---/.exec(readText(join(folder, name))) ?? [];
      const document = parseDocument(header?.trim() ?? "");
      const bump = document.get(packageName);
      if (header !== undefined && document.errors.length === 0 && (bump === undefined || isBump(bump)))
        return bump ?? [];
      throw new UserError(
        `${shown(join(folder, name))} must start with a line such as "${packageName}": minor, between two lines of ---.`,
      );
    });
}

/** In prerelease mode, changesets keeps the files that it has already applied. */
function appliedInPrerelease(folder: string): string[] {
  const path = join(folder, "pre.json");
  const applied = existsSync(path) && readJson(path).changesets;
  return Array.isArray(applied) ? applied : [];
}

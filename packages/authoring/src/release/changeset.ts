import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { plural } from "#common";
import { LOCK_FILE, type LoadOptions } from "#registry";
import { findUp, replaceFile, shown } from "../files.js";
import { type Bump, covers, largestBump } from "./bump.js";
import { type ChangesetFile, formatChangeset, readChangesets } from "./changeset-files.js";
import { formatNews, type NewsItem, newsOf, shortHash, tells } from "./news.js";
import { loadPending, type Pending, type ReleaseStep } from "./pending.js";

/** How the changesets stand against the changes since the last release. */
interface Audit {
  folder: string;
  /** Written by `writeChangeset`, for a change that has since been undone or changed again. */
  outdated: ChangesetFile[];
  current: ChangesetFile[];
  untold: NewsItem[];
  needed: Bump;
}

/**
 * Writes a changeset for the changes that no changeset tells yet, and removes those of its own that are out of date.
 * It never edits one, and names each after its content, so that branches merge.
 */
export async function writeChangeset(registry: string, options: LoadOptions = {}): Promise<ReleaseStep> {
  const pending = await loadPending(registry, options);
  const { comparison, npmPackage } = pending;
  if (comparison?.violations.length) return { passed: false, message: "No changeset was written.", comparison };
  const { folder, outdated, current, untold, needed } = audit(pending);
  for (const { path } of outdated) rmSync(path);
  const messages = outdated.map(({ path }) => `Removed ${shown(path)}, which is out of date.`);
  if (untold.length > 0) {
    const written = { registry: pending.registry.name, ids: untold.map(({ id }) => id) };
    const name = `spanwright-${written.registry.replace(/[^\w.-]+/g, "-")}-${shortHash([npmPackage.version, written])}`;
    const path = join(folder, `${name}.md`);
    const bump = largestBump(untold.map((item) => item.bump));
    await replaceFile(path, formatChangeset(npmPackage.name, { bump, text: formatNews(untold, pending), written }));
    messages.push(`Wrote ${shown(path)} (${bump}).`);
  }
  const idle =
    current.length > 0 && needed !== "none" ? "The changesets tell every change." : "No changeset is needed.";
  return { passed: true, message: messages.join(" ") || idle, comparison };
}

/** Passes if the changesets tell every change since the last release, and raise the version far enough. */
export async function checkChangesets(registry: string, options: LoadOptions = {}): Promise<ReleaseStep> {
  const pending = await loadPending(registry, options);
  const { comparison, npmPackage, state } = pending;
  const outcome = (passed: boolean, message: string) => ({ passed, message, comparison });
  if (comparison?.violations.length) return outcome(false, "These changes cannot be released.");
  const { outdated, current, untold, needed } = audit(pending);
  const given = largestBump(current.map(({ bump }) => bump));
  const refusal = (fact: string, more = "") => outcome(false, `${fact} Run \`spanwright changeset\`${more}.`);
  if (outdated[0]) return refusal(`${shown(outdated[0].path)} tells a change that is no longer so.`);
  if (untold.length === 0) {
    const enough = `The changesets for ${npmPackage.name} are enough (${given}).`;
    return outcome(true, comparison && needed === "none" ? "No changeset is needed." : enough);
  }
  if (current.length === 0) {
    const unlocked = state.listed.length > 0 ? `has no ${LOCK_FILE}` : "has never been released";
    const versioned = npmPackage.version !== (state.released?.packageVersion ?? "0.0.0");
    return refusal(
      `The registry ${comparison ? "has changed" : unlocked}, and there is no changeset for ${npmPackage.name}.`,
      versioned ? `, or \`spanwright release\` to record ${npmPackage.version}` : "",
    );
  }
  if (!covers(given, needed))
    return refusal(`The changesets for ${npmPackage.name} are ${given}, but the changes need ${needed}.`);
  const names = [...new Set(untold.flatMap(({ subjects }) => subjects))].join(", ");
  return refusal(`The changesets for ${npmPackage.name} leave out ${plural(untold.length, "change")}, to ${names}.`);
}

function audit(pending: Pending): Audit {
  const root = dirname(pending.npmPackage.path);
  const folder = findUp(root, ".changeset") ?? join(root, ".changeset");
  const news = newsOf(pending);
  const ids = new Set(news.map(({ id }) => id));
  const files = readChangesets(folder, pending.npmPackage.name);
  const idsIn = ({ written }: ChangesetFile) => (written?.registry === pending.registry.name ? written.ids : []);
  const outdated = files.filter((file) => idsIn(file).some((id) => !ids.has(id)));
  const current = files.filter((file) => !outdated.includes(file));
  const recorded = new Set(current.flatMap(idsIn));
  const isRaised = (bump: Bump) => current.some((file) => covers(file.bump, bump));
  const isTold = (item: NewsItem) =>
    recorded.has(item.id) || current.some(({ written, text }) => !written && tells(text, item));
  const untold = news.filter((item) => !isRaised(item.bump) || !isTold(item));
  return { folder, outdated, current, untold, needed: largestBump(news.map(({ bump }) => bump)) };
}

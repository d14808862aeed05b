import { createHash } from "node:crypto";
import { codeSpan, escapeRegExp } from "#common";
import { type Change, describeChange } from "#model";
import { canonical } from "#registry";
import type { JudgedChange } from "../compare/compare.js";
import { listChanges } from "../compare/report.js";
import { type Bump, bumpBetween } from "./bump.js";
import type { Pending } from "./pending.js";

/** One thing for the changelog to tell. */
export interface NewsItem {
  /** The same on every branch that makes this change. */
  id: string;
  bump: Bump;
  /** What a changeset written by hand must name to count as telling it. */
  subjects: string[];
  content: JudgedChange | string;
}

export const shortHash = (value: unknown) => createHash("sha256").update(canonical(value)).digest("hex").slice(0, 8);

/** All that has happened since the last release. */
export function newsOf(pending: Pending): NewsItem[] {
  const { comparison, dropped, state, registry } = pending;
  const sentence = (content: string, bump: Bump, key: string, subjects: string[] = []): NewsItem => ({
    id: shortHash(key),
    bump,
    subjects,
    content,
  });
  if (!comparison)
    return [sentence(`First release of the ${codeSpan(registry.name)} conventions.`, firstBump(pending), "")];
  const items = [
    ...dropped.map((name) => sentence(`They no longer build on ${codeSpan(name)}.`, "major", name, [name])),
    ...state.ahead.map((version) => sentence(`They gain the version ${codeSpan(version)}.`, "patch", version)),
    ...comparison.changes.flatMap(apart).map((judged): NewsItem => {
      const { change, bump } = judged;
      return { id: idOf(change), bump, subjects: bump === "patch" ? [] : subjectsOf(change), content: judged };
    }),
  ];
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** The first release takes the package to the version in the manifest, which spans are stamped with already. */
function firstBump({ npmPackage, version, state }: Pending): Bump {
  if (!state.manual && version === npmPackage.version && version !== "0.0.0") return "none";
  return !state.manual && bumpBetween(npmPackage.version, version) === "major" ? "major" : "minor";
}

/** A comparison lists together what two branches may have added apart. */
function apart(judged: JudgedChange): JudgedChange[] {
  const parts = partsOf(judged.change);
  if (parts.length === 1) return [judged];
  return parts.map((change) => ({ ...judged, change, message: describeChange(change, codeSpan) }));
}

function partsOf(change: Change): Change[] {
  if (change.op === "add") return change.ids.map((id) => ({ ...change, ids: [id] }));
  if (change.op === "add_values") return change.values.map((value) => ({ ...change, values: [value] }));
  if (change.op === "remove_values") return change.members.map((member) => ({ ...change, members: [member] }));
  return [change];
}

/** A removed entry is known by its id alone: the rest of it may come from a registry that Spanwright upgrades. */
function idOf(change: Change): string {
  return shortHash({ ...change, note: undefined, definition: change.op === "remove" && change.definition.id });
}

function subjectsOf(change: Change): string[] {
  if ("ids" in change) return change.ids;
  if ("keys" in change) return change.keys;
  if ("key" in change) return [change.key];
  if (change.op === "remove") return [change.definition.id];
  if (change.op === "rename") return [change.from, change.to];
  return change.op === "edit" ? [change.id] : [];
}

/** Whether the text has each subject as a whole name: `acme.order.id` does not name `acme.order`. */
export function tells(text: string, { subjects }: NewsItem): boolean {
  return subjects.every((name) => new RegExp(`(?<![\\w.])${escapeRegExp(name)}(?!\\.?\\w)`).test(text));
}

export function formatNews(items: NewsItem[], { comparison, registry }: Pending): string {
  const contents = items.map(({ content }) => content);
  const heading = comparison ? [`Changes to the ${codeSpan(registry.name)} conventions.`] : [];
  const sentences = [...heading, ...contents.filter((content) => typeof content === "string")];
  const changes = contents.filter((content) => typeof content !== "string");
  return [...sentences.flatMap((text) => [text, ""]), ...listChanges(changes)].join("\n");
}

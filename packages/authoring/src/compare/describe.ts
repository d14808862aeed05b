import type { Change, Requirement, Scalar, Scope } from "#model";
import { canonical, NOUNS } from "#registry";

const LONGEST_VALUE = 120;

/** Markdown's inline code, which also reads well in a terminal. */
export function code(value: Scalar): string {
  const text = String(value).replace(/\s*\n\s*/g, " ");
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

const codes = (values: Scalar[]) => values.map(code).join(", ");
const where = (scope?: Scope) => (scope ? ` on ${codes(Object.values(scope).flat())}` : "");

/** One sentence, with the old and new names. */
export function describeChange(change: Change): string {
  switch (change.op) {
    case "add":
      return `Added ${NOUNS[change.section]} ${codes(change.ids)}.`;
    case "remove":
      return `Removed ${NOUNS[change.section]} ${code(change.definition.id)}.`;
    case "rename":
      return `Renamed ${NOUNS[change.section]} ${code(change.from)} to ${code(change.to)}${where(change.on)}.`;
    case "map_values":
      return `Values of ${code(change.key)}: ${change.values.map(([from, to]) => `${code(from)} is now ${code(to)}`).join(", ")}.`;
    case "add_values":
      return `Added ${codes(change.values)} to the values of ${code(change.key)}.`;
    case "remove_values":
      return `Removed ${codes(change.members.map(({ value }) => value))} from the values of ${code(change.key)}.`;
    case "level":
      return describeLevel(`${codes(change.keys)}${where(change.on)}`, change.from, change.to);
    case "edit":
      return describeEdit(change);
    case "convert":
      return `Spans are reshaped by ${code(change.converter)}${where(change.on)}.`;
  }
}

function describeLevel(subject: string, from: Requirement | null, to: Requirement | null): string {
  const words = ({ level }: Requirement) => level.replace("_", level === "opt_in" ? "-" : " ");
  if (!to) return `${subject} is no longer written.`;
  if (!from) return `${subject} is new, and ${words(to)}.`;
  return from.level === to.level
    ? `${subject} has another condition.`
    : `${subject} was ${words(from)}, and is now ${words(to)}.`;
}

function describeEdit({ section, id, field, from, to }: Extract<Change, { op: "edit" }>): string {
  const label = field === "field" ? "builder field" : field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const subject = `the ${label} of ${NOUNS[section]} ${code(id)}`;
  if (field === "deprecated" && from === null) return `Deprecated ${NOUNS[section]} ${code(id)}.`;
  const items = changedItems(from, to);
  if (items.length > 0) return `Changed ${subject}: ${codes(items)}.`;
  const [before = "", after = ""] = [from, to].map((value) =>
    value === null ? "nothing" : code(typeof value === "string" ? value : JSON.stringify(value)),
  );
  return Math.max(before.length, after.length) > LONGEST_VALUE
    ? `Changed ${subject}.`
    : `Changed ${subject} from ${before} to ${after}.`;
}

/** For lists of links, builders, members or attributes: the names of those that differ. */
function changedItems(from: unknown, to: unknown): string[] {
  if (!Array.isArray(from) || !Array.isArray(to)) return [];
  const only = (list: Record<string, unknown>[], other: unknown[]) => {
    const others = new Set(other.map(canonical));
    return list.filter((item) => !others.has(canonical(item))).map((item) => item?.key ?? item?.id ?? item?.name);
  };
  return [...new Set([...only(from, to), ...only(to, from)])].filter((name) => typeof name === "string");
}

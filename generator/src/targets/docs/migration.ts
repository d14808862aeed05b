import { codeSpan as code, shellWord } from "#common";
import { type Change, describeChange, GEN_AI, type Registry, rewritesData, type Version } from "#model";
import { inline } from "./markdown.js";

/** One version's guide as the migration template lays it out. All of its text is Markdown already. */
export function migrationView({ name }: Registry, previous: Version, current: Version) {
  const command = ({ version }: Version) =>
    code(
      `spanwright migrate spans.jsonl --to ${shellWord(name === GEN_AI ? version : `${name}@${version}`)} -o out.jsonl`,
    );
  const others = current.changes.filter((change) => !rewritesData(change));
  const list = (title: string, ...ops: Change["op"][]) => ({
    title,
    items: others.filter(({ op }) => ops.includes(op)).map(sentence),
  });
  return {
    registry: inline(name),
    from: inline(previous.version),
    to: inline(current.version),
    schemaUrl: current.schemaUrl && code(current.schemaUrl),
    up: command(current),
    down: command(previous),
    rewritten: current.changes
      .filter(rewritesData)
      .map((change) => ({ change: sentence(change), reversible: reversibility(change) })),
    lists: [
      list("Requirements", "level"),
      list("Removed", "remove", "remove_values"),
      list("Added", "add", "add_values"),
      list("Other changes", "edit", "rename"),
    ].filter(({ items }) => items.length > 0),
  };
}

function sentence(change: Change): string {
  const description = describeChange(change, code);
  if (!change.note) return description;
  // A converter's name says little, so its note leads.
  return change.op === "convert" ? `${inline(change.note)} ${description}` : `${description} ${inline(change.note)}`;
}

function reversibility(change: Change): string {
  if (change.op === "convert") return change.reversible ? "yes" : "no";
  if (change.op === "map_values") {
    return new Set(change.values.map(([, to]) => to)).size === change.values.length ? "yes" : "no: values merge";
  }
  if (change.op === "rename") return change.downWhen ? "partly" : "yes";
  return change.op === "edit" && change.field === "type" ? "where the value fits" : "partly";
}

import { type Change, type Conventions, describeChange, type Section } from "#model";
import { quote } from "../findings.js";
import type { Explanation } from "./explanation.js";

/** The changes to one entry, under every id that it has had. */
export function historyOf(id: string, section: Section, { registries }: Conventions): Explanation["history"] {
  const steps = [
    ...registries.flatMap(({ name, versions }) =>
      versions.map(({ version, changes }) => ({ version: `${name}@${version}`, changes })),
    ),
    ...registries.flatMap(({ dialects }) =>
      dialects.map(({ name, changes }) => ({ version: `from ${name}`, changes })),
    ),
  ];
  const ids = new Set([id]);
  for (const change of steps.flatMap(({ changes }) => changes).toReversed()) {
    if (change.op === "rename" && change.section === section && !change.on && ids.has(change.to)) ids.add(change.from);
  }
  return steps.flatMap(({ version, changes }) =>
    changes.flatMap((change) => {
      const part = narrow(change, section, ids);
      return part ? [{ version, change: [describeChange(part, quote), change.note].filter(Boolean).join(" ") }] : [];
    }),
  );
}

/** The part of a change that is about these ids, if any is. */
function narrow(change: Change, section: Section, ids: Set<string>): Change | undefined {
  const own = (list: readonly string[] = []) => list.filter((id) => ids.has(id));
  if (section !== "attributes" && "on" in change && change.on) {
    const scoped = own(change.on[section]);
    return scoped.length > 0 ? { ...change, on: { [section]: scoped } } : undefined;
  }
  if ("section" in change ? change.section !== section : section !== "attributes") return undefined;
  switch (change.op) {
    case "add":
      return own(change.ids).length > 0 ? { ...change, ids: own(change.ids) } : undefined;
    case "level":
      return own(change.keys).length > 0 ? { ...change, keys: own(change.keys) } : undefined;
    case "remove":
      return ids.has(change.definition.id) ? change : undefined;
    case "rename":
      return ids.has(change.from) || ids.has(change.to) ? change : undefined;
    case "edit":
      return ids.has(change.id) ? change : undefined;
    case "convert":
      return undefined;
    default:
      return ids.has(change.key) ? change : undefined;
  }
}

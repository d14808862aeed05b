import { isMapping } from "#common";
import type { Change } from "#model";
import { canonical } from "../json.js";

const PROSE = ["brief", "note", "examples", "condition", "samplingRelevant"];
/** Fields whose values, or whose items, have prose of their own and no order that matters. */
const WITH_PROSE = ["members", "attributes", "links", "builders", "deprecated", "events", "parents"];

/** Whether a change leaves telemetry, its checks and the code that writes it as they were. */
export function isWording(change: Change): boolean {
  if (change.op === "level") return substance(change.from) === substance(change.to);
  if (change.op !== "edit") return false;
  if (change.field === "jsonSchema") return constraints(change.from) === constraints(change.to);
  return (
    PROSE.includes(change.field) ||
    (WITH_PROSE.includes(change.field) && substance(change.from) === substance(change.to))
  );
}

/** A value without its prose and its order, as text to compare. */
export function substance(value: unknown): string {
  if (Array.isArray(value)) return JSON.stringify(value.map(substance).sort());
  if (!isMapping(value)) return canonical(value);
  const kept = Object.entries(value).filter(([key]) => !PROSE.includes(key));
  return canonical(
    Object.fromEntries(kept.map(([key, inner]) => [key, key === "deprecated" ? substance(inner) : inner])),
  );
}

function constraints(schema: unknown): string {
  const isProse = (key: string, value: unknown) =>
    ["title", "description", "$comment"].includes(key) && typeof value === "string";
  return JSON.stringify(JSON.parse(canonical(schema)), (key, value: unknown) =>
    isProse(key, value) ? undefined : value,
  );
}

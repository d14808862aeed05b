import type { AttributeUse, Change, EnumMember, LinkUse, Requirement, Stability } from "#model";
import { isWording, STRICTNESS, substance } from "#registry";

export type Impact = "breaking" | "additive" | "wording";

/** What a change means to code that writes telemetry, and to dashboards and alerts that read it. */
export interface Impacts {
  emit: Impact;
  query: Impact;
}

export const ADDITIVE: Impacts = { emit: "additive", query: "additive" };
const WORDING: Impacts = { emit: "wording", query: "wording" };
const BREAKING: Impacts = { emit: "breaking", query: "breaking" };
const DEMANDS_MORE: Impacts = { emit: "breaking", query: "additive" };
const PROMISES_LESS: Impacts = { emit: "additive", query: "breaking" };
const CODE_ONLY: Impacts = { emit: "breaking", query: "wording" };

export function impactsOf(change: Change): Impacts {
  if (isWording(change)) return WORDING;
  switch (change.op) {
    case "add":
    case "add_values":
      return ADDITIVE;
    case "rename":
      // A span type's id names its builder and constants, but is never on the wire.
      return change.section === "spans" ? CODE_ONLY : BREAKING;
    case "level":
      return levelImpacts(change.from, change.to);
    case "edit":
      return (EDITS[change.field] as EditRule<unknown> | undefined)?.(change.from, change.to) ?? BREAKING;
    default:
      return BREAKING;
  }
}

function levelImpacts(from: Requirement | null, to: Requirement | null): Impacts {
  if (!to) return BREAKING;
  const [before, after] = [from ? STRICTNESS[from.level] : -1, STRICTNESS[to.level]];
  if (after < before) return PROMISES_LESS;
  if (after === before) return from?.when ? (to.when ? BREAKING : PROMISES_LESS) : DEMANDS_MORE;
  return after >= STRICTNESS.conditionally_required ? DEMANDS_MORE : ADDITIVE;
}

type EditRule<T> = (from: T | null, to: T | null) => Impacts;

function keepsAll(from: unknown[] | null, to: unknown[] | null): boolean {
  const kept = (to ?? []).map(substance);
  return (from ?? []).every((item) => kept.includes(substance(item)));
}

const constraint: EditRule<unknown> = (from, to) =>
  from === null ? DEMANDS_MORE : to === null ? PROMISES_LESS : BREAKING;

const links: EditRule<LinkUse[]> = (from, to) => {
  if (!keepsAll(from, to)) return BREAKING;
  return keepsAll(to?.filter(({ level }) => level === "required") ?? [], from) ? ADDITIVE : DEMANDS_MORE;
};

/** Values that come and go are changes of their own. What is left is their ids, which name constants, and their status. */
const members: EditRule<EnumMember[]> = (from, to) => {
  const survives = (old: EnumMember) =>
    to?.some(
      ({ id, value, stability }) =>
        id === old.id && value === old.value && (old.stability !== "stable" || stability === "stable"),
    );
  return (from ?? []).every(survives) ? ADDITIVE : CODE_ONLY;
};

/** Uses that come and go, and their levels, are changes of their own. Of what is left, only a deprecation breaks nothing. */
const attributes: EditRule<AttributeUse[]> = (from, to) => {
  const [before, after] = [from, to].map((uses) => substance(uses?.map(({ deprecated: _, ...use }) => use)));
  return before === after ? ADDITIVE : BREAKING;
};

/** A field that is not here, such as a type, a unit or a name template, breaks both sides. */
const EDITS: Record<string, EditRule<never>> = {
  stability: (from: Stability | null) => (from === "stable" ? BREAKING : ADDITIVE),
  deprecated: () => ADDITIVE,
  registry: () => WORDING,
  field: () => CODE_ONLY,
  builders: (from, to) => (keepsAll(from, to) ? ADDITIVE : CODE_ONLY),
  members,
  attributes,
  content: (_, to) => (to ? PROMISES_LESS : DEMANDS_MORE),
  inherit: (_, to) => (to ? ADDITIVE : BREAKING),
  minimum: (from: number | null, to: number | null) =>
    (to ?? -Infinity) > (from ?? -Infinity) ? DEMANDS_MORE : PROMISES_LESS,
  maximum: (from: number | null, to: number | null) =>
    (to ?? Infinity) < (from ?? Infinity) ? DEMANDS_MORE : PROMISES_LESS,
  closed: constraint,
  pattern: constraint,
  atMost: constraint,
  jsonSchema: constraint,
  kinds: (from: string[] | null, to: string[] | null) =>
    from?.[0] === to?.[0] && keepsAll(from, to) ? ADDITIVE : BREAKING,
  parents: (from, to) => (to === null || (from !== null && keepsAll(from, to)) ? ADDITIVE : DEMANDS_MORE),
  neverUnder: (from, to) => (keepsAll(to, from) ? ADDITIVE : DEMANDS_MORE),
  events: (from, to) => (keepsAll(from, to) ? ADDITIVE : BREAKING),
  links,
  severity: () => PROMISES_LESS,
  buckets: () => PROMISES_LESS,
};

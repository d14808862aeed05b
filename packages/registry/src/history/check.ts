import {
  type Change,
  type Model,
  NOUNS,
  type Scalar,
  type Scope,
  type Section,
  SIGNAL_SECTIONS,
  undoChanges,
} from "#model";
import { suggest } from "../diagnostics.js";
import type { Owner } from "../resolve/context.js";
import type { Position } from "../source.js";

export interface PlacedChange {
  change: Change;
  place: Position;
}

/** Checks that the ids and enum values which changes name were in the model at their point in history. */
export class Inventory {
  #model: Model;
  readonly #owner: Owner;

  constructor(model: Model, owner: Owner) {
    this.#model = model;
    this.#owner = owner;
  }

  /** Checks the changes that led to the model, and takes it back to before them. */
  undo(placed: PlacedChange[]): void {
    const changes = placed.map(({ change }) => change);
    this.#model = undoChanges(this.#model, changes, (after, index) => {
      this.#model = after;
      this.#check(placed[index] as PlacedChange);
    });
  }

  #check({ change, place }: PlacedChange): undefined {
    if ("on" in change && change.on) this.expectScope(change.on, place.at("on"));
    if ("key" in change) this.expect("attributes", change.key, place.at(change.op));
    switch (change.op) {
      case "add":
        return this.#expectAll(change.section, change.ids, place.at("ids"));
      case "remove": {
        const { id } = change.definition;
        if (!this.#model[change.section].some((entry) => entry.id === id)) return;
        return place.report(
          "conflict",
          `"${id}" is still defined after this change. Remove its definition, or this change.`,
        );
      }
      case "rename":
        if (change.on) this.expect(change.section, change.from, place.at("from"));
        return this.expect(change.section, change.to, place.at("to"));
      case "level":
        return this.#expectAll("attributes", change.keys, place.at("level"));
      case "edit":
        return this.expect(change.section, change.id, place.at("id"));
      case "add_values":
      case "map_values": {
        const gained = change.values.map((value) => (Array.isArray(value) ? value[1] : value));
        return this.expectValues(change.key, gained, place.at("values"));
      }
    }
  }

  expect(section: Section, id: string, place: Position, when = "at this point in the history"): undefined {
    const ids = this.#model[section].map((entry) => entry.id);
    if (ids.includes(id) || this.#owner.mayBeDefined(id)) return;
    const advice = suggest(id, ids, "Write the id that it had then.");
    place.report("unknown-reference", `There is no ${NOUNS[section]} "${id}" ${when}. ${advice}`);
  }

  #expectAll(section: Section, ids: string[], place: Position): undefined {
    for (const [index, id] of ids.entries()) this.expect(section, id, place.at(index));
  }

  expectScope(scope: Scope, place: Position): void {
    for (const section of SIGNAL_SECTIONS) this.#expectAll(section, scope[section] ?? [], place.at(section));
  }

  expectValues(key: string, wanted: Scalar[], place: Position, when = "at this point in the history"): undefined {
    const values = this.#model.attributes.find(({ id }) => id === key)?.members?.map(({ value }) => value);
    for (const value of wanted.filter((other) => values && !values.includes(other))) {
      const advice = suggest(String(value), values?.map(String) ?? [], `Write one of: ${values?.join(", ")}.`);
      place.report("unknown-reference", `"${key}" has no value ${JSON.stringify(value)} ${when}. ${advice}`);
    }
  }
}

/** A shim could not know which of two new names to give. */
export function checkSplits(changes: PlacedChange[]): void {
  const renamed = new Map<string, string>();
  for (const { change, place } of changes) {
    if (change.op !== "rename" || change.on) continue;
    const { section, from, to } = change;
    const other = renamed.get(`${section} ${from}`);
    renamed.set(`${section} ${from}`, to);
    renamed.delete(`${section} ${to}`);
    if (other === undefined) continue;
    const advice =
      section === "attributes"
        ? 'Limit each rename to its signals with "on".'
        : `To split it, keep "${from}", and define both as its refinements${section === "spans" ? ', each with a "match"' : ""}.`;
    place.at("from").report("conflict", `"${from}" cannot become both "${other}" and "${to}". ${advice}`);
  }
}

/** What is renamed or mapped since a release must have been in that release. */
export function checkAgainstRelease(declared: PlacedChange[], released: Model, owner: Owner): void {
  const inventory = new Inventory(released, owner);
  const origins = new Map<string, string>();
  const origin = (id: string) => origins.get(id) ?? id;
  for (const { change, place } of declared) {
    if (change.op === "rename") {
      inventory.expect(change.section, origin(change.from), place.at("from"), "in the last release");
      const taken =
        released[change.section].some(({ id }) => id === change.to) && ![...origins.values()].includes(change.to);
      if (taken && !change.on) {
        const advice = `Remove this change, or limit it with "on" and keep "${change.from}" defined.`;
        place
          .at("to")
          .report("conflict", `"${change.to}" was in the last release already, so it is not a new name. ${advice}`);
      }
      origins.set(change.to, origin(change.from));
    } else if (change.op === "map_values") {
      inventory.expectValues(
        origin(change.key),
        change.values.map(([from]) => from),
        place.at("values"),
        "in the last release",
      );
    }
  }
}

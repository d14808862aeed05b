import {
  type Change,
  type Model,
  NOUNS,
  type Scalar,
  type Scope,
  SECTIONS,
  type Section,
  SIGNAL_SECTIONS,
} from "#model";
import { suggest } from "../diagnostics.js";
import type { Owner } from "../resolve/context.js";
import type { Place } from "../source.js";

export interface PlacedChange {
  change: Change;
  place: Place;
}

/** An enum's values, or `undefined` for any other entry. */
type Values = Scalar[] | undefined;

const valuesOf = (entry: Model[Section][number]): Values =>
  "members" in entry ? entry.members?.map(({ value }) => value) : undefined;

/** The ids and enum values of a model, taken back change by change to check that each refers to something. */
export class Inventory {
  readonly #entries: Record<Section, Map<string, Values>>;
  readonly #owner: Owner;

  constructor(model: Model, owner: Owner) {
    const tables = SECTIONS.map((section) => [
      section,
      new Map(model[section].map((entry) => [entry.id, valuesOf(entry)])),
    ]);
    this.#entries = Object.fromEntries(tables);
    this.#owner = owner;
  }

  undo({ change, place }: PlacedChange): void {
    if ("on" in change && change.on) this.expectScope(change.on, place.at("on"));
    const table = this.#entries["section" in change ? change.section : "attributes"];
    switch (change.op) {
      case "add":
        for (const [index, id] of change.ids.entries()) this.expect(change.section, id, place.at("ids").at(index));
        for (const id of change.ids) table.delete(id);
        break;
      case "remove":
        if (table.has(change.definition.id)) {
          place.report(
            "conflict",
            `"${change.definition.id}" is still defined after this change. Remove its definition, or this change.`,
          );
        }
        table.set(change.definition.id, valuesOf(change.definition));
        break;
      case "rename": {
        this.expect(change.section, change.to, place.at("to"));
        if (change.on) return void this.expect(change.section, change.from, place.at("from"));
        const values = table.get(change.to);
        table.delete(change.to);
        table.set(change.from, values);
        break;
      }
      case "level":
        for (const [index, key] of change.keys.entries()) this.expect("attributes", key, place.at("level").at(index));
        break;
      case "edit":
        this.#undoEdit(change, place);
        break;
      case "convert":
        break;
      default:
        this.#undoValues(change, place);
    }
  }

  expect(section: Section, id: string, place: Place, when = "at this point in the history"): void {
    const table = this.#entries[section];
    if (table.has(id) || this.#owner.mayBeDefined(id)) return;
    const advice = suggest(id, table.keys(), "Write the id that it had then.");
    place.report("unknown-reference", `There is no ${NOUNS[section]} "${id}" ${when}. ${advice}`);
  }

  expectScope(scope: Scope, place: Place): void {
    for (const section of SIGNAL_SECTIONS) {
      for (const [index, id] of (scope[section] ?? []).entries()) this.expect(section, id, place.at(section).at(index));
    }
  }

  expectValues(key: string, wanted: Scalar[], place: Place, when = "at this point in the history"): void {
    const values = this.#entries.attributes.get(key);
    for (const value of wanted.filter((other) => values && !values.includes(other))) {
      const advice = suggest(String(value), values?.map(String) ?? [], `Write one of: ${values?.join(", ")}.`);
      place.report("unknown-reference", `"${key}" has no value ${JSON.stringify(value)} ${when}. ${advice}`);
    }
  }

  #undoEdit({ section, id, field, from }: Extract<Change, { op: "edit" }>, place: Place): void {
    this.expect(section, id, place.at("id"));
    if (field === "members")
      this.#entries[section].set(id, Array.isArray(from) ? from.map((member) => member?.value) : undefined);
  }

  #undoValues(change: Extract<Change, { key: string }>, place: Place): void {
    const { op, key } = change;
    this.expect("attributes", key, place.at(op));
    const gained = op === "map_values" ? change.values.map(([, to]) => to) : op === "add_values" ? change.values : [];
    const lost =
      op === "map_values"
        ? change.values.map(([from]) => from)
        : op === "add_values"
          ? []
          : change.members.map(({ value }) => value);
    this.expectValues(key, gained, place.at("values"));
    const values = this.#entries.attributes.get(key);
    if (values) this.#entries.attributes.set(key, [...values.filter((value) => !gained.includes(value)), ...lost]);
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

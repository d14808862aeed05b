import { UserError } from "#common";
import { type Conventions, modelAt, parseSelection, type Selection } from "#model";
import type { AuthoredDialect } from "../format/history.js";
import type { Owner } from "../resolve/context.js";
import { declare, declaredBy } from "../resolve/declarations.js";
import { placeOf } from "../source.js";
import { Inventory, type PlacedChange } from "./check.js";

interface PlacedDialect {
  authored: AuthoredDialect;
  changes: PlacedChange[];
}

/** The last of the conventions' registries is the one that defines these dialects. */
export function checkDialects(dialects: PlacedDialect[], conventions: Conventions, owner: Owner): void {
  const taken = conventions.registries.slice(0, -1).flatMap((registry) => registry.dialects.map(({ name }) => name));
  const written = dialects.map(({ authored }) => authored);
  declare("dialect", declaredBy("name", written));
  for (const { authored, changes } of dialects) {
    if (taken.includes(authored.name)) {
      placeOf(authored, "name").report("conflict", `A dependency defines "${authored.name}". Rename yours.`);
    }
    const inventory = new Inventory(conventions.model, owner);
    for (const deviation of authored.deviations ?? []) {
      inventory.expectScope({ spans: deviation.spans }, placeOf(deviation));
    }
    for (const rule of authored.never_under ?? []) {
      inventory.expectScope({ spans: [...(rule.spans ?? []), ...rule.parents] }, placeOf(rule));
    }
    const base = findBase(authored, conventions);
    if (base) new Inventory(modelAt(conventions, base), owner).undo(changes);
  }
}

function findBase(dialect: AuthoredDialect, { registries }: Conventions): Selection | undefined {
  try {
    return parseSelection({ registries: registries.map((registry) => ({ ...registry, dialects: [] })) }, dialect.base);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return placeOf(dialect, "base").report("unknown-reference", error.message);
  }
}

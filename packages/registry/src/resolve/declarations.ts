import { type Placed, type Position, placeOf } from "../source.js";

/** A definition, and where its id is written. */
export interface Declaration<T> {
  id: string;
  place: Position;
  authored: T;
}

/** The definitions whose id is under `key`. */
export function declaredBy<T extends Placed>(key: keyof T & string, definitions: T[]): Declaration<T>[] {
  return definitions.map((authored) => ({ id: String(authored[key]), place: placeOf(authored, key), authored }));
}

/** Keeps the first of each id, and reports the others. */
export function declare<T>(noun: string, declarations: Declaration<T>[]): Map<string, Declaration<T>> {
  const table = new Map<string, Declaration<T>>();
  for (const declaration of declarations) {
    const { id, place } = declaration;
    const first = table.get(id);
    if (first)
      place.report("duplicate", `The ${noun} "${id}" is already defined at ${first.place}. Rename or remove one.`);
    else table.set(id, declaration);
  }
  return table;
}

const MAX_DEPTH = 100;

/**
 * Builds each declaration after those that it refers to, whatever order they were written in.
 * `build` calls `need` first for each reference, which says whether it is free of cycles.
 */
export function inDependencyOrder<T>(
  declarations: Map<string, Declaration<T>>,
  build: (declaration: Declaration<T>, need: (id: string, place: Position) => boolean) => void,
): void {
  const depths = new Map<string, number>();
  const trail: string[] = [];
  const need = (id: string, place: Position): boolean => {
    if (trail.includes(id)) {
      const cycle = [...trail.slice(trail.indexOf(id)), id].join(" -> ");
      return place.report("cycle", `These references form a cycle: ${cycle}. Remove one.`) ?? false;
    }
    const declaration = declarations.get(id);
    if (declaration && !depths.has(id) && trail.length <= MAX_DEPTH) visit(declaration);
    const depth = declaration ? (depths.get(id) ?? MAX_DEPTH) + 1 : 1;
    if (depth > MAX_DEPTH) {
      return place.report("limit", `References are nested more than ${MAX_DEPTH} deep. Flatten them.`) ?? false;
    }
    const referrer = trail.at(-1) as string;
    depths.set(referrer, Math.max(depths.get(referrer) ?? 0, depth));
    return true;
  };
  const visit = (declaration: Declaration<T>) => {
    depths.set(declaration.id, 0);
    trail.push(declaration.id);
    build(declaration, need);
    trail.pop();
  };
  for (const declaration of declarations.values()) if (!depths.has(declaration.id)) visit(declaration);
}

import { closest, isMapping } from "#common";
import type { JsonSchema } from "#model";
import { suggest } from "../diagnostics.js";
import { PLACE, type Placed, type Position } from "../source.js";

/**
 * One part of the format: its TypeScript type, its JSON Schema and its check. Unlike a validator, a shape gives back
 * what is sound in a faulty value, so that references are still checked in the same run.
 */
export interface Shape<T> {
  schema: JsonSchema;
  /** Completes "must be …". */
  expected: string;
  /** Whether the value is of the right sort, whatever is inside it. */
  fits(value: unknown): boolean;
  /** Reads a value that fits. */
  take(value: never, place: Position): T | undefined;
}

export type Read<S> = S extends Shape<infer T> ? T : never;
type Mapping = Record<string, unknown>;

export function read<T>(shape: Shape<T>, value: unknown, place: Position): T | undefined {
  if (shape.fits(value)) return shape.take(value as never, place);
  const found = Array.isArray(value) ? "a list" : isMapping(value) ? "a mapping" : JSON.stringify(value);
  return place.report("wrong-value", `${place.label} must be ${shape.expected}, not ${found}.`);
}

export function plain<T>(expected: string, schema: JsonSchema, fits: (value: unknown) => value is T): Shape<T> {
  return { schema, expected, fits, take: (value) => value };
}

/** Checks or converts further what `shape` has read. */
export function refined<T, U>(shape: Shape<T>, refine: (value: T, place: Position) => U | undefined): Shape<U> {
  return {
    ...shape,
    take(value, place) {
      const taken = shape.take(value, place);
      return taken === undefined ? undefined : refine(taken, place);
    },
  };
}

export function described<S extends Shape<unknown>>(description: string, shape: S): S {
  return { ...shape, schema: { description, ...shape.schema } };
}

/** One of some words, in any letter case. */
export function choice<const Word extends string>(...words: Word[]): Shape<Word> {
  const expected = `one of: ${words.join(", ")}`;
  const advise = (value: string) => {
    // "integer" and "bool" are too far from their words to count as misspellings.
    const stem = words.find((word) => value.length > 2 && (value.startsWith(word) || word.startsWith(value)));
    return suggest(value, words, stem ? `Did you mean "${stem}"?` : `Write ${expected}.`);
  };
  return {
    schema: { enum: words },
    expected,
    fits: (value) => typeof value === "string",
    take: (value: string, place) =>
      words.find((word) => word === value.toLowerCase()) ??
      place.report("wrong-value", `${place.label} cannot be "${value}". ${advise(value)}`),
  };
}

export function list<T>(item: Shape<T>): Shape<T[]> {
  return {
    schema: { type: "array", items: item.schema },
    expected: "a list, each item after a dash",
    fits: Array.isArray,
    take: (values: unknown[], place) =>
      values.map((value, index) => read(item, value, place.at(index))).filter((value) => value !== undefined),
  };
}

/** The first of the shapes that the value fits. */
export function either<Shapes extends Shape<unknown>[]>(...shapes: Shapes): Shape<Read<Shapes[number]>> {
  return {
    schema: { anyOf: shapes.map(({ schema }) => schema) },
    expected: [...new Set(shapes.map(({ expected }) => expected))].join(", or "),
    fits: (value) => shapes.some((shape) => shape.fits(value)),
    take: (value, place) => shapes.find((shape) => shape.fits(value))?.take(value, place) as Read<Shapes[number]>,
  };
}

export function oneOrMore<T>(item: Shape<T>): Shape<T[]> {
  const one = refined(item, (value) => [value]);
  return either(one, list(item));
}

/** A mapping whose keys are the author's. */
export function dictionary<T>(item: Shape<T>): Shape<Record<string, T>> {
  return {
    schema: { type: "object", additionalProperties: item.schema },
    expected: "a mapping",
    fits: isMapping,
    take: (mapping: Mapping, place) =>
      Object.fromEntries(
        Object.entries(mapping).flatMap(([key, value]) => {
          const taken = read(item, value, place.at(key));
          return taken === undefined ? [] : [[key, taken]];
        }),
      ),
  };
}

interface RequiredShape<T> extends Shape<T> {
  required: true;
  standIn?: T;
}

/** With a stand-in, an entry that lacks the key is still defined, so references to it raise no further faults. */
export function required<T>(shape: Shape<T>, standIn?: NoInfer<T>): RequiredShape<T> {
  return { ...shape, required: true, standIn };
}

type Fields = Record<string, Shape<unknown> & { required?: true; standIn?: unknown }>;
type RequiredKey<F> = { [K in keyof F]: F[K] extends { required: true } ? K : never }[keyof F];
type Struct<F> = { [K in RequiredKey<F>]: Read<F[K]> } & {
  [K in Exclude<keyof F, RequiredKey<F>>]?: Read<F[K]>;
} & Placed;

/** A mapping with these keys and no others. A key without a value counts as left out. */
export function struct<F extends Fields>(fields: F): Shape<Struct<F>> {
  const known = new Map(Object.entries(fields));
  const needed = [...known].filter(([, field]) => field.required);
  return {
    schema: {
      type: "object",
      properties: Object.fromEntries([...known].map(([key, { schema }]) => [key, schema])),
      ...(needed.length > 0 && { required: needed.map(([key]) => key) }),
      additionalProperties: false,
    },
    expected: needed.length > 0 ? `a mapping with ${needed.map(([key]) => `"${key}"`).join(", ")}` : "a mapping",
    fits: isMapping,
    take(mapping: Mapping, place) {
      const result: Mapping & Placed = { [PLACE]: place };
      for (const [written, value] of Object.entries(mapping)) {
        const key = known.has(written) ? written : meantKey(written, [...known.keys()], mapping, place);
        if (key === undefined || value === null || value === undefined) continue;
        const field = known.get(key) as Shape<unknown>;
        if (key === written || field.fits(value)) result[key] = read(field, value, place.at(written));
      }
      for (const [key, { expected, standIn }] of needed) {
        if (!(key in result)) place.report("missing-key", `"${key}" is missing. Add it, as ${expected}.`);
        result[key] ??= standIn;
      }
      return needed.every(([key]) => result[key] !== undefined) ? (result as Struct<F>) : undefined;
    },
  };
}

/** Leaves alone the keys that `shape` lacks, unless one looks like a slip from a key that it has. */
export function tolerant<T>(shape: Shape<T>): Shape<T> {
  const keys = Object.keys(shape.schema.properties as Mapping);
  const isMeant = (written: string) => closest(written, keys, written.length > 5 ? 2 : 1) !== undefined;
  return {
    ...shape,
    take: (mapping: Mapping, place) =>
      shape.take(Object.fromEntries(Object.entries(mapping).filter(([key]) => isMeant(key))) as never, place),
  };
}

/** Reports an unknown key. A misspelt one is then read as what was meant, so that one slip is one fault. */
function meantKey(written: string, keys: string[], mapping: Mapping, place: Position): string | undefined {
  const unused = keys.filter((key) => !Object.hasOwn(mapping, key));
  const likely = closest(written, unused, Math.max(2, written.length >> 2));
  const advice = likely ? `Did you mean "${likely}"?` : `Remove it, or use one of: ${keys.join(", ")}.`;
  place.at(written).report("unknown-key", `Unknown key "${written}". ${advice}`, "key");
  return likely;
}

/** Mappings told apart by which of these keys they have. */
export function keyed<Variants extends Record<string, Shape<unknown>>>(
  variants: Variants,
): Shape<Read<Variants[keyof Variants]>> {
  const keys = Object.keys(variants);
  return {
    schema: { anyOf: Object.values(variants).map(({ schema }) => schema) },
    expected: `a mapping with one of: ${keys.join(", ")}`,
    fits: isMapping,
    take(mapping: Mapping, place) {
      const written = Object.keys(mapping);
      const key =
        keys.find((other) => written.includes(other)) ?? written.map((word) => closest(word, keys)).find(Boolean);
      if (key === undefined) return place.report("missing-key", `${place.label} needs one of: ${keys.join(", ")}.`);
      return variants[key]?.take(mapping as never, place) as Read<Variants[keyof Variants]>;
    },
  };
}

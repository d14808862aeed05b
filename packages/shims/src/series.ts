// Stripping a label can leave several data points with the same attributes, of which a back end would keep only one.
import { isMapping } from "#common";
import type { DataPoint } from "#records/core";
import { stringifyJson } from "./json.js";

type Fields = Record<string, unknown>;

/** The fields of a measurement that are not added up, under OTLP's names and the SDK's. */
const LAYOUT = ["explicitBounds", "boundaries", "scale", "offset", "zeroThreshold", "flags", "timeUnixNano"];
const LEAST = ["min", "startTimeUnixNano"];

/** Adds up the sums and histograms that are now one series. Gauges and summaries have no sum, so they stay apart. */
export function mergeSeries<Point extends DataPoint>(points: Point[]): Point[] {
  const merged = new Map<unknown, Point>();
  for (const point of points) {
    const { name, unit, type, attributes, measurement, exemplars } = point;
    const labels = Object.entries(attributes).sort(([a], [b]) => (a < b ? -1 : 1));
    const series = stringifyJson([name, unit, type, labels, layoutOf(measurement)]);
    const key = type === "gauge" || type === "summary" ? point : series;
    const earlier = merged.get(key);
    const sum = earlier && {
      measurement: addUp(earlier.measurement, measurement),
      exemplars: [...earlier.exemplars, ...exemplars],
    };
    merged.set(key, sum ? { ...point, ...sum } : point);
  }
  return merged.size === points.length ? points : [...merged.values()];
}

/** What two measurements must share to be added: their time, their buckets' bounds and their type of number. */
function layoutOf(fields: Fields): unknown[] {
  const inner = Object.values(fields).flatMap((value) => (isMapping(value) ? layoutOf(value) : []));
  return [...LAYOUT.map((name) => fields[name] ?? null), "asInt" in fields, ...inner];
}

/** OTLP writes a 64-bit number as text. */
function addUp<T>(a: T, b: T, name = ""): T {
  if (a === undefined || b === undefined || LAYOUT.includes(name)) return a ?? b;
  if (Array.isArray(a) && Array.isArray(b)) {
    return (a.length > b.length ? a : b).map((_, index) => addUp(a[index], b[index])) as T;
  }
  if (isMapping(a) && isMapping(b)) {
    return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, addUp(a[key], b[key], key)])) as T;
  }
  if (LEAST.includes(name) || name === "max") return Number(a) < Number(b) === (name !== "max") ? a : b;
  const areIntegers = [a, b].every((value) => typeof value === "string" && /^-?\d+$/.test(value));
  return (areIntegers ? `${BigInt(a as string) + BigInt(b as string)}` : Number(a) + Number(b)) as T;
}

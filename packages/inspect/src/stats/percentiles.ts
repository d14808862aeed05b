export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

/** Each group's nearest-rank percentiles, or `null` if it has no value. Both arrays are reordered, which saves a copy. */
export function percentilesByGroup(values: Float64Array, groupOf: Int32Array, groups: number): (Percentiles | null)[] {
  const bounds = new Int32Array(groups + 1);
  for (let at = 0; at < groupOf.length; at++) (bounds[(groupOf[at] as number) + 1] as number)++;
  for (let group = 0; group < groups; group++) (bounds[group + 1] as number) += bounds[group] as number;
  gather(values, groupOf, bounds);
  return Array.from({ length: groups }, (_, group) => percentiles(values.subarray(bounds[group], bounds[group + 1])));
}

/** Swaps each value into the stretch of its group. */
function gather(values: Float64Array, groupOf: Int32Array, bounds: Int32Array): void {
  const next = bounds.slice();
  for (let group = 0; group < bounds.length - 1; group++) {
    for (let from = next[group] as number; from < (bounds[group + 1] as number); from = next[group] as number) {
      const to = (next[groupOf[from] as number] as number)++;
      const value = values[from] as number;
      values[from] = values[to] as number;
      groupOf[from] = groupOf[to] as number;
      values[to] = value;
    }
  }
}

function percentiles(values: Float64Array): Percentiles | null {
  if (values.length === 0) return null;
  values.sort();
  const at = (percent: number) => values[Math.ceil((percent * values.length) / 100) - 1] as number;
  return { p50: at(50), p95: at(95), p99: at(99) };
}

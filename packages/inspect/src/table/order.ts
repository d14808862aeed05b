export const NO_PARENT = -1;

/**
 * Rows grouped by trace, each after its parent, so that any walk up or down the trees is one loop.
 * A cycle in `parents` is cut, in place.
 */
export function orderRows(parents: Int32Array, traces: Int32Array, traceCount: number): Int32Array {
  const next = new Int32Array(traceCount + 1);
  for (const trace of traces) (next[trace + 1] as number)++;
  for (let trace = 0; trace < traceCount; trace++) (next[trace + 1] as number) += next[trace] as number;

  const [UNSEEN, CLIMBING, PLACED] = [0, 1, 2];
  const states = new Uint8Array(parents.length);
  const order = new Int32Array(parents.length);
  const path: number[] = [];
  for (let start = 0; start < parents.length; start++) {
    for (let row = start; row >= 0 && states[row] === UNSEEN; row = parents[row] as number) {
      states[row] = CLIMBING;
      path.push(row);
      const parent = parents[row] as number;
      if (parent >= 0 && states[parent] === CLIMBING) parents[row] = NO_PARENT;
    }
    for (let row = path.pop(); row !== undefined; row = path.pop()) {
      states[row] = PLACED;
      order[(next[traces[row] as number] as number)++] = row;
    }
  }
  return order;
}

import { withSnapshot } from "../input/snapshot.js";
import type { Inputs } from "../input/source.js";
import { DraftFile } from "./draft.js";

/**
 * Writes a file that appears whole or not at all. `-` is standard output, and a name that ends in `.gz` is compressed.
 * Its permissions are no wider than those of any file that it is `madeFrom`.
 */
export async function writeWhole<Value>(
  path: string,
  fill: (output: Pick<DraftFile, "write">) => Promise<Value>,
  options: { madeFrom?: Inputs } = {},
): Promise<Value> {
  const access = await withSnapshot(options.madeFrom ?? [], async ({ sources }) => sources.map(({ access }) => access));
  const draft = new DraftFile(path, { access });
  try {
    const value = await fill({ write: (data) => draft.write(data) });
    await draft.publish();
    return value;
  } finally {
    draft.discard();
  }
}

import type { BigIntStats } from "node:fs";

/** Who may use an input. */
export interface Access {
  mode: number;
  gid: number;
}

const OWNER = 0o700;

/** Nothing says who may see what comes through a pipe, so it counts as private. */
export function accessOf(stats: BigIntStats): Access {
  return { mode: stats.isFile() ? Number(stats.mode) : 0o600, gid: Number(stats.gid) };
}

/** The most that a file of the group `gid` may allow, if it is to allow nobody more than each input does. */
export function widestMode(inputs: readonly (Access | undefined)[], gid: number | undefined): number {
  let widest = 0o777;
  for (const input of inputs) if (input) widest &= input.gid === gid ? input.mode : inAnyGroup(input.mode);
  return widest;
}

/** In another group, both its members and the rest get only what the input gives to everyone. */
function inAnyGroup(mode: number): number {
  const everyone = (mode >> 3) & mode & 0o7;
  return (mode & OWNER) | (everyone << 3) | everyone;
}

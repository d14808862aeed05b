const BUMPS = ["none", "patch", "minor", "major"] as const;

export type Bump = (typeof BUMPS)[number];

export const isBump = (value: unknown): value is Bump => BUMPS.includes(value as Bump);

export function largestBump(bumps: Bump[]): Bump {
  return BUMPS.findLast((bump) => bumps.includes(bump)) ?? "none";
}

export function covers(given: Bump, needed: Bump): boolean {
  return BUMPS.indexOf(given) >= BUMPS.indexOf(needed);
}

/** How far `to` is ahead of `from`. Prereleases of one version count as that version. */
export function bumpBetween(from: string, to: string): Bump {
  const [before = [], after = []] = [from, to].map((version) =>
    version.split(".", 3).map((part) => Number.parseInt(part, 10)),
  );
  const place = after.findIndex((part, index) => part !== before[index]);
  return place >= 0 && Number(after[place]) > Number(before[place]) ? (BUMPS[3 - place] as Bump) : "none";
}

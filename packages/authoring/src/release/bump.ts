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

/** What a release may bring. A run of prereleases has the size of the version that it leads to: 2.0.0-rc.3 is major. */
export function releaseSize(from: string, to: string): Bump {
  if (!/^[\d.]+-/.test(from)) return bumpBetween(from, to);
  return /^\d+\.0\.0\b/.test(to) ? "major" : /^\d+\.\d+\.0\b/.test(to) ? "minor" : "patch";
}

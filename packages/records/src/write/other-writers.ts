import { lstatSync, readlinkSync, statSync } from "node:fs";
import { basename } from "node:path";
import { namesIn } from "../input/listing.js";
import { identityOf } from "../input/snapshot.js";

const [READS, WRITES] = [0o400, 0o200];

export interface Writer {
  /** That of the file. */
  identity: string;
  pid: number;
  alsoReads: boolean;
}

/** The processes that have a file of one of these names open for writing. Only Linux tells, and only what we may see. */
export function writersOf(names: ReadonlySet<string>): Writer[] {
  const pids = (namesIn("/proc") ?? []).filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) =>
    (namesIn(`/proc/${pid}/fd`) ?? []).flatMap((descriptor) => {
      const link = `/proc/${pid}/fd/${descriptor}`;
      try {
        // The name is compared first, since a look at another program's file may hang on a network drive.
        if (!names.has(basename(readlinkSync(link)))) return [];
        const { mode } = lstatSync(link);
        const identity = identityOf(statSync(link, { bigint: true }), link);
        return mode & WRITES ? [{ identity, pid: Number(pid), alsoReads: (mode & READS) !== 0 }] : [];
      } catch {
        // It has been closed since.
        return [];
      }
    }),
  );
}

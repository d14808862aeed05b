import type { Access } from "../permissions.js";

/** A path that an input stands for. */
export interface Listed {
  /** As the user would write it. `-` is standard input. */
  path: string;
  /** A file that was `found`, in a folder or through a glob, may be of any kind. A `rotated` one came with its mirror. */
  origin: "named" | "rotated" | "found";
  /** One of a hub's own files, such as its log, which is nothing to remark on if it holds no spans. */
  isHubFile?: boolean;
  /** Why it is not read, where that is known without opening it. */
  whySkipped?: string;
}

/** An input as it was when the command started. */
export interface InputSource extends Listed {
  /** The same for every name of one file. */
  identity: string;
  /** Absent for what is skipped unopened. */
  access?: Access;
  /** Known for regular files. Reading stops there, so that a file that is being written reads the same twice. */
  size?: number;
  /** An open file keeps its bytes when it is renamed or deleted. */
  descriptor?: number;
  /** Some lines of the input, which are read in its place. They need hold no span. */
  bytes?: Buffer;
  /** A compressed file beside its original may still be being written. */
  mayBeUnfinished?: boolean;
  /** The command is about to replace it, and may have written it on an earlier run. */
  isOutput?: boolean;
  /** It is a rotated file of the output, and is rewritten by itself. */
  isRotatedOutput?: boolean;
}

/** Files, folders, globs and `-`, or what `withRereadable` made of them. */
export type Inputs = readonly string[] | { sources: readonly InputSource[] };

export function nameOf({ path }: { path: string }): string {
  return path === "-" ? "standard input" : path;
}

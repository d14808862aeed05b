import { type OptionNames, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Conventions, findDialect, parseSelection } from "#model";

/** What the exporters and `migrateFiles` both take. */
export interface ShimOptions {
  /** The versions to write, such as `1.41`, `ag2-python` or `1.41,acme@2.0.0`. */
  to: string;
  /** The versions that the telemetry is in, for when they cannot be told from it. */
  from?: string;
  /** Writes each old key beside the new one, and a renamed metric under both names. */
  keepOld?: boolean;
  /** Removes prompts, answers, arguments, results, error text, and any text that is not declared to be safe. */
  stripContent?: boolean;
  /** Keys whose text `stripContent` leaves, such as `acme.*`. */
  keepText?: readonly string[];
  /** The `conventions` that were generated from your own registry. */
  conventions?: Conventions;
}

export const SHIM_OPTIONS: OptionNames<ShimOptions> = {
  to: true,
  from: true,
  keepOld: true,
  stripContent: true,
  keepText: true,
  conventions: true,
};

export type ShimSettings = ReturnType<typeof readShimOptions>;

/** Refuses a version that is unknown, or that cannot be written. */
export function readShimOptions({ conventions = builtIn, keepOld, stripContent, keepText, ...versions }: ShimOptions) {
  if (!versions.to) throw new UserError('Say which version to convert to, such as "1.41".');
  const to = parseSelection(conventions, versions.to);
  if (to.dialect && !findDialect(conventions, to.dialect)?.writable) {
    throw new UserError(`The dialect ${to.dialect} can be read but not written. Choose a version, such as "1.41".`);
  }
  const from = versions.from === undefined ? undefined : parseSelection(conventions, versions.from);
  return { conventions, to, from, keepOld, stripContent, keepText };
}

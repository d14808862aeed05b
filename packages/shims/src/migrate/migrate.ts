import { plural, printable, refuseUnknownOptions, UserError } from "#common";
import { formatStamp } from "#model";
import { type OutputFormat, type Rewrite, rewriteFiles, scan } from "#records";
import { arrayKeys } from "../key-names.js";
import { readShimOptions, SHIM_OPTIONS, type ShimOptions } from "../options.js";
import type { ChunkResult, LineFault } from "./chunk.js";
import { describeRemoved, removedIn } from "./removed.js";
import { type BrokenLine, type Counted, describeBroken, type MigrationReport } from "./report.js";
import { addCounts, addTally, emptyTally } from "./tally.js";
import { type Setup, task } from "./task.js";

export interface MigrateOptions extends ShimOptions {
  /** A path, which may be one of the inputs, or `-`. */
  output: string;
  /** Lets `stripContent` remove undeclared keys from a file that it replaces. */
  force?: boolean;
  /** The default is a mirror if every input is one, and else OTLP. */
  outputFormat?: OutputFormat;
  /** Leaves out what cannot be read, and reports it. By default nothing is written then. */
  skipBroken?: boolean;
}

const LISTED_LINES = 10;

class MixedFormats extends UserError {
  override message = "The input has both mirror records and other spans. Choose with --output-format mirror or otlp.";
}

/** Rewrites files of spans, log records and metrics in other versions. The output appears whole or not at all. */
export async function migrateFiles(inputs: string[], options: MigrateOptions): Promise<MigrationReport> {
  refuseUnknownOptions(options, { ...SHIM_OPTIONS, output: true, force: true, outputFormat: true, skipBroken: true });
  const setup: Setup = { ...readShimOptions(options), format: options.outputFormat };
  return rewriteFiles(inputs, options.output, async (rewrite) => {
    try {
      return await migrate(rewrite, setup, options);
    } catch (error) {
      if (!(error instanceof MixedFormats && rewrite.canReadAgain)) throw error;
      await rewrite.restart();
      return migrate(rewrite, { ...setup, format: "otlp" }, options);
    }
  });
}

/** The chunks' results, put together. */
class Totals {
  readonly tally = emptyTally();
  /** The undeclared keys that were removed from files that the output replaces. */
  readonly irreplaceable = emptyTally();
  readonly formats = new Set<OutputFormat>();
  readonly broken: BrokenLine[] = [];
  brokenLines = 0;
  changedSpans = 0;
  changedLogRecords = 0;
  changedDataPoints = 0;

  add(result: ChunkResult, file: string, problems: LineFault[]): void {
    if (result.unreadable) {
      const { line, message } = result.unreadable;
      throw new UserError(
        `${file}:${line}: the stamp names an unknown version, "${message}". Say with --from how to read it.`,
      );
    }
    for (const format of result.formats) if (this.formats.add(format).size > 1) throw new MixedFormats();
    const faults = [...problems, ...result.damaged].sort((a, b) => a.line - b.line);
    const listed = faults.slice(0, LISTED_LINES - this.broken.length);
    this.broken.push(...listed.map(({ line, message }) => ({ file, line, message })));
    this.brokenLines += new Set(faults.map(({ line }) => line)).size;
    this.changedSpans += result.changed.spans;
    this.changedLogRecords += result.changed.logRecords;
    this.changedDataPoints += result.changed.dataPoints;
    addTally(this.tally, result.tally);
  }
}

async function migrate(rewrite: Rewrite, setup: Setup, options: MigrateOptions): Promise<MigrationReport> {
  let totals = new Totals();
  const { spans, logRecords, dataPoints, copies, files, skipped } = await scan(rewrite.inputs, {
    task,
    setup,
    exact: true,
    arrayKeys: arrayKeys(setup.conventions),
    async collect(result, { file, problems }) {
      totals.add(result, file.path, problems);
      if (rewrite.replaces(file)) addCounts(totals.irreplaceable.undeclared, result.tally.undeclared);
      await rewrite.write(result.bytes, file);
    },
    async restart() {
      totals = new Totals();
      await rewrite.restart();
    },
  });
  if (totals.brokenLines > 0 && !options.skipBroken) throw refusalOfBroken(totals);
  if (totals.irreplaceable.undeclared.size > 0 && !options.force) throw refusalOfUndeclared(totals);
  rewrite.refuseUnread(skipped);
  for (const file of files.filter(({ hasOtherOutput }) => hasOtherOutput)) {
    skipped.push({ path: file.path, reason: "what the program printed between its spans" });
  }
  const written = {
    to: formatStamp(setup.conventions, setup.to),
    output: options.output,
    rotated: rewrite.rotatedPaths,
  };
  return { ...written, spans, logRecords, dataPoints, copies, skipped, ...summarize(totals, spans) };
}

function refusalOfUndeclared({ irreplaceable }: Totals): UserError {
  const problem = "Nothing was written, because the only copy would lose text under keys that no registry declares:";
  const wayOut = "Keep those that are safe with these flags, remove them with --force, or write to another file.";
  return new UserError([problem, ...describeRemoved(removedIn(irreplaceable)).map(printable), wayOut].join("\n"));
}

function refusalOfBroken(totals: Totals): UserError {
  const problem = `Nothing was written, because ${plural(totals.brokenLines, "line")} cannot be read whole:`;
  const wayOut = "Repair the input, or leave out what is broken with --skip-broken.";
  return new UserError([problem, ...describeBroken(totals), wayOut].join("\n"));
}

function summarize(totals: Totals, spans: number) {
  const { tally, formats, changedSpans, changedLogRecords, changedDataPoints, brokenLines, broken } = totals;
  const [format = "otlp"] = formats;
  return {
    format,
    changedSpans,
    changedLogRecords,
    changedDataPoints,
    otherSpans: [...tally.source.values()].reduce((rest, count) => rest - count, spans),
    from: Object.fromEntries(tally.source),
    changes: mostFirst(tally.changed),
    conflicts: mostFirst(tally.conflict),
    unconverted: mostFirst(tally.unconverted),
    missing: mostFirst(tally.missing),
    removed: removedIn(tally),
    dropped: mostFirst(tally.dropped),
    brokenLines,
    broken,
  };
}

function mostFirst(counts: Map<string, number>): Counted[] {
  return [...counts].map(([description, count]) => ({ description, count })).sort((a, b) => b.count - a.count);
}

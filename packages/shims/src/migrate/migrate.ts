import { plural, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Conventions, formatStamp, parseSelection } from "#model";
import { type OutputFormat, scan, writeWhole } from "#records";
import { parseTarget } from "../destination.js";
import { arrayKeys } from "../key-names.js";
import { type BrokenLine, type Counted, describeBroken, type MigrationReport } from "./report.js";
import { addTally, emptyTally } from "./tally.js";
import { type ChunkResult, type LineFault, type Setup, task } from "./task.js";

export interface MigrateOptions {
  /** The versions to write, such as `1.41`, `ag2-python` or `1.41,acme@2.0.0`. */
  to: string;
  /** A path, which may be one of the inputs, or `-`. */
  output: string;
  /** The versions that the spans are in, for when they cannot be told from the spans. */
  from?: string;
  keepOld?: boolean;
  stripContent?: boolean;
  /** The default is a mirror if every input is one, and else OTLP. */
  outputFormat?: OutputFormat;
  /** Leaves out what cannot be read, and reports it. By default nothing is written then. */
  skipBroken?: boolean;
  conventions?: Conventions;
}

const LISTED_LINES = 10;

class MixedFormats extends UserError {
  override message = "The input has both mirror records and other spans. Choose with --output-format mirror or otlp.";
}

/** Rewrites span files in other versions. The output appears whole or not at all. */
export async function migrateFiles(inputs: string[], options: MigrateOptions): Promise<MigrationReport> {
  try {
    return await migrate(inputs, options);
  } catch (error) {
    const canStartAgain = !inputs.includes("-") && options.output !== "-";
    if (error instanceof MixedFormats && canStartAgain) return migrate(inputs, { ...options, outputFormat: "otlp" });
    throw error;
  }
}

/** The chunks' results, put together. */
class Totals {
  readonly tally = emptyTally();
  readonly formats = new Set<OutputFormat>();
  readonly broken: BrokenLine[] = [];
  brokenLines = 0;
  changedSpans = 0;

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
    this.changedSpans += result.changedSpans;
    addTally(this.tally, result.tally);
  }
}

function migrate(inputs: string[], options: MigrateOptions): Promise<MigrationReport> {
  const { conventions = builtIn, keepOld = false, stripContent = false, output: path } = options;
  const to = parseTarget(conventions, options.to);
  const from = options.from === undefined ? undefined : parseSelection(conventions, options.from);
  const setup: Setup = { conventions, to, from, keepOld, stripContent, format: options.outputFormat };

  return writeWhole(path, async (output) => {
    let totals = new Totals();
    const { spans, copies, files, skipped } = await scan(inputs, {
      task,
      setup,
      exact: true,
      arrayKeys: arrayKeys(conventions),
      async collect(result, { file, problems }) {
        totals.add(result, file.path, problems);
        await output.write(result.bytes);
      },
      async restart() {
        totals = new Totals();
        await output.restart();
      },
    });
    if (totals.brokenLines > 0 && !options.skipBroken) throw refusal(totals);
    for (const file of files.filter(({ hasOtherOutput }) => hasOtherOutput)) {
      skipped.push({ path: file.path, reason: "what the program printed between its spans" });
    }
    return { to: formatStamp(conventions, to), output: path, spans, copies, skipped, ...summarize(totals, spans) };
  });
}

function refusal(totals: Totals): UserError {
  const problem = `Nothing was written, because ${plural(totals.brokenLines, "line")} cannot be read whole:`;
  const wayOut = "Repair the input, or leave out what is broken with --skip-broken.";
  return new UserError([problem, ...describeBroken(totals), wayOut].join("\n"));
}

function summarize({ tally, formats, changedSpans, brokenLines, broken }: Totals, spans: number) {
  const [format = "otlp"] = formats;
  return {
    format,
    changedSpans,
    otherSpans: [...tally.source.values()].reduce((rest, count) => rest - count, spans),
    from: Object.fromEntries(tally.source),
    changes: mostFirst(tally.changed),
    conflicts: mostFirst(tally.conflict),
    unconverted: mostFirst(tally.unconverted),
    missing: mostFirst(tally.missing),
    brokenLines,
    broken,
  };
}

function mostFirst(counts: Map<string, number>): Counted[] {
  return [...counts].map(([description, count]) => ({ description, count })).sort((a, b) => b.count - a.count);
}

import { memoize } from "#common";
import { type Conventions, type Selection, STAMP } from "#model";
import {
  defineTask,
  type InstrumentationScope,
  type OutputFormat,
  otlpFieldsOf,
  type Place,
  RecordWriter,
  type SpanRecord,
} from "#records";
import { createConverter } from "../convert.js";
import { createDestinations, createScopeCopier } from "../destination.js";
import { createDetector } from "../detect.js";
import type { Source } from "../evidence.js";
import { createGapFinder } from "./gaps.js";
import { createStripper } from "./strip.js";
import { count, emptyTally, type Tally, type Topic } from "./tally.js";

export interface Setup {
  conventions: Conventions;
  to: Selection;
  from: Selection | undefined;
  keepOld: boolean;
  stripContent: boolean;
  keepText: string[] | undefined;
  /** Without it, a mirror gives a mirror and any other input OTLP. */
  format: OutputFormat | undefined;
}

export interface LineFault {
  line: number;
  message: string;
}

export interface ChunkResult {
  bytes: Uint8Array;
  formats: OutputFormat[];
  tally: Tally;
  changedSpans: number;
  /** Spans of which the reader could not keep everything. */
  damaged: LineFault[];
  /** The first span that is stamped with a version that is not known. */
  unreadable: LineFault | undefined;
}

/** Gives a record in the target versions, stamped, or the record itself if it needs no change. */
function createMigrator(setup: Setup, observe: (topic: Topic, description: string) => void) {
  const { conventions, to, keepOld } = setup;
  const convert = createConverter(conventions, { to, keepOld, structured: true, exact: true, observe });
  const destinationOf = createDestinations(conventions, to);
  const scopeWith = createScopeCopier<InstrumentationScope>("schema_url");
  const describeUrlChange = memoize((from: string) => memoize((to: string) => `schema URL: ${from} → ${to}`));
  const gapFinderFor = memoize((source: Source) =>
    createGapFinder(conventions, source.selection, destinationOf(source).selection, observe),
  );

  return (record: SpanRecord, source: Source): SpanRecord => {
    const { stamp, schemaUrl } = destinationOf(source);
    const converted = convert(record, source);
    gapFinderFor(source)(converted, record);
    const url = record.scope && schemaUrl(converted);
    const scope = record.scope && url ? scopeWith(record.scope, url) : record.scope;
    const oldUrl = record.scope?.schema_url;
    if (oldUrl && url && url !== oldUrl) observe("changed", describeUrlChange(oldUrl)(url));
    if (scope === record.scope && converted.attributes[STAMP] === stamp) return converted;
    // The reader's records are ours to change, which spares a copy of the attributes.
    converted.attributes[STAMP] = stamp;
    return scope ? { ...converted, scope } : { ...converted };
  };
}

export const task = defineTask(import.meta.url, (setup: Setup) => {
  let tally = emptyTally();
  const observe = (topic: Topic, description: string) => count(tally[topic], description);
  const detect = createDetector(setup.conventions, setup.from);
  const migrate = createMigrator(setup, observe);
  const strip = setup.stripContent
    ? createStripper(setup.conventions, setup.keepText, ({ reason, key }) => observe(reason, key))
    : undefined;

  const writerFor = memoize((format: OutputFormat) => new RecordWriter(format));

  const withoutContent = (record: SpanRecord): SpanRecord => {
    const stripped = strip?.(record) ?? record;
    if (stripped !== record) observe("changed", "content removed");
    return stripped;
  };

  return () => {
    tally = emptyTally();
    const result: Omit<ChunkResult, "bytes"> = {
      formats: [],
      tally,
      changedSpans: 0,
      damaged: [],
      unreadable: undefined,
    };
    let writer: RecordWriter | undefined;
    return {
      record(record: SpanRecord, place: Place) {
        const format = setup.format ?? (place.format === "mirror" ? "mirror" : "otlp");
        if (!result.formats.includes(format)) result.formats.push(format);
        writer ??= writerFor(format);
        for (const { code, message } of place.oddities) {
          if (code === "malformed") result.damaged.push({ line: place.line, message });
          if (code === "repeated-key") observe("conflict", message);
        }

        const source = detect(record);
        if (source?.unreadable) result.unreadable ??= { line: place.line, message: source.unknown.join(",") };
        if (source) observe("source", source.label);
        const migrated = withoutContent(source ? migrate(record, source) : record);
        if (migrated !== record) result.changedSpans++;
        for (const name of place.unkept) observe("dropped", name);
        for (const [part, fields] of format === "mirror" ? otlpFieldsOf(migrated) : []) {
          for (const field in fields) observe("dropped", `${part}.${field}`);
        }
        writer.add(migrated, place);
      },
      finish: (): ChunkResult => ({ ...result, bytes: writer?.take() ?? new Uint8Array() }),
    };
  };
});

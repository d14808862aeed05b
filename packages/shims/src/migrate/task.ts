import { memoize } from "#common";
import { STAMP } from "#model";
import {
  type DataPoint,
  defineTask,
  type InstrumentationScope,
  type LogRecord,
  type OutputFormat,
  otlpFieldsOf,
  type Place,
  RecordWriter,
  type SpanRecord,
} from "#records";
import { ContentFilter } from "../content.js";
import type { ContentPlace } from "../content-attributes.js";
import { createConverter } from "../convert.js";
import { createDestinations, createScopeCopier } from "../destination.js";
import { createDetector } from "../detect.js";
import type { DetectedVersions } from "../evidence.js";
import type { ShimSettings } from "../options.js";
import { mergeSeries } from "../series.js";
import { createLogConverter, createPointConverter } from "../signals.js";
import { Chunk } from "./chunk.js";
import { createGapFinder } from "./gaps.js";
import { createSignalGapFinder } from "./signals.js";
import { createStripper } from "./strip.js";
import { count, type Topic } from "./tally.js";

export interface Setup extends ShimSettings {
  /** Without it, a mirror gives a mirror and any other input OTLP. */
  format: OutputFormat | undefined;
}

/** Gives a record in the target versions, stamped, or the record itself if it needs no change. */
function createMigrator(setup: Setup, observe: (topic: Topic, description: string) => void) {
  const { conventions, to, keepOld } = setup;
  const convert = createConverter(conventions, { to, keepOld, structured: true, exact: true, observe });
  const destinationOf = createDestinations(conventions, to);
  const scopeWith = createScopeCopier<InstrumentationScope>("schema_url");
  const describeUrlChange = memoize((from: string) => memoize((to: string) => `schema URL: ${from} → ${to}`));
  const gapFinderFor = memoize((source: DetectedVersions) =>
    createGapFinder(conventions, source.selection, destinationOf(source).selection, observe),
  );

  return (record: SpanRecord, source: DetectedVersions): SpanRecord => {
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
  const { conventions, to, from, keepOld } = setup;
  let chunk = new Chunk();
  const observe = (topic: Topic, description: string) => count(chunk.tally[topic], description);
  const onRemove = ({ reason, key }: ContentPlace) => observe(reason, key);
  const detect = createDetector(conventions, from);
  const migrate = createMigrator(setup, observe);
  const filter = setup.stripContent ? new ContentFilter(conventions, setup.keepText) : undefined;
  const strip = filter && createStripper(filter, onRemove);
  const writerFor = memoize((format: OutputFormat) => new RecordWriter(format));

  const gaps = createSignalGapFinder(conventions, to, observe);
  const settings = { to, from, keepOld, structured: true, exact: true, observe };
  const convertLog = createLogConverter<LogRecord>(conventions, {
    ...settings,
    onConverted: (log, source) => chunk.canRead(source) && gaps.inLog(log, source),
  });
  const convertPoints = createPointConverter<DataPoint>(conventions, {
    ...settings,
    onConverted: (point, source) => chunk.canRead(source) && gaps.inPoint(point, source),
  });

  const noteStripping = <Record>(record: Record, stripped: Record = record): Record => {
    if (stripped !== record) observe("changed", "content removed");
    return stripped;
  };

  /** The data points of one scope are converted together, since one may be another's twin. */
  let waiting: { points: DataPoint[]; place: Place } | undefined;
  const writePoints = () => {
    if (!waiting) return;
    const { points, place } = waiting;
    const originals = new Set(points);
    waiting = undefined;
    const converted = convertPoints(points);
    const stripped = converted.map((point) => noteStripping(point, filter?.stripPoint(point, onRemove)));
    const merged = stripped.some((point, index) => point !== converted[index]) ? mergeSeries(stripped) : stripped;
    const added = stripped.length - merged.length;
    if (added > 0) count(chunk.tally.changed, "data points that only removed text told apart → their sum", added);
    for (const point of merged) {
      if (!originals.has(point)) chunk.changed.dataPoints++;
      chunk.write(point, place, chunk.writer ?? writerFor("otlp"));
    }
  };

  return () => {
    chunk = new Chunk();
    return {
      record(record: SpanRecord, place: Place) {
        writePoints();
        chunk.reach(place);
        const format = setup.format ?? (place.format === "mirror" ? "mirror" : "otlp");
        chunk.formats.add(format);
        const source = detect(record);
        if (source && chunk.canRead(source)) observe("source", source.label);
        const converted = source ? migrate(record, source) : record;
        const migrated = noteStripping(converted, strip?.(converted));
        if (migrated !== record) chunk.changed.spans++;
        for (const [part, fields] of format === "mirror" ? otlpFieldsOf(migrated) : []) {
          for (const field in fields) observe("dropped", `${part}.${field}`);
        }
        chunk.write(migrated, place, writerFor(format));
      },
      log(record: LogRecord, place: Place) {
        writePoints();
        chunk.reach(place);
        const converted = convertLog(record);
        const migrated = noteStripping(converted, filter?.stripLog(converted, onRemove));
        if (migrated !== record) chunk.changed.logRecords++;
        chunk.write(migrated, place, chunk.writer ?? writerFor("otlp"));
      },
      point(record: DataPoint, place: Place) {
        const [first] = waiting?.points ?? [];
        const isSameScope = first?.scope === record.scope && first?.resource === record.resource;
        if (!isSameScope || waiting?.place.batch !== place.batch) writePoints();
        chunk.reach(place);
        waiting ??= { points: [], place: { ...place } };
        waiting.points.push(record);
      },
      finish() {
        writePoints();
        return chunk.finish();
      },
    };
  };
});

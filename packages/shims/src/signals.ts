import { append, byId, memoize } from "#common";
import {
  type Conventions,
  GEN_AI,
  inNamespaces,
  type NamedSection,
  ownNames,
  type Selection,
  STAMP,
  schemaUrlOf,
  TWIN_KEY,
} from "#model";
import {
  type Attributes,
  asSpan,
  EVENT_NAME_KEY,
  eventNameOf,
  type InstrumentationScope,
  type Origin,
} from "#records/core";
import { type ConverterOptions, planFor, resourceConverter } from "./convert.js";
import { createDestinations, createScopeCopier } from "./destination.js";
import { createDetector } from "./detect.js";
import type { DetectedVersions } from "./evidence.js";
import { createSchedule } from "./schedule.js";
import { SpanDraft } from "./span-draft.js";
import { type SignalDraft, signalEdit } from "./steps/signals.js";

/** As much of a log record or a data point as conversion reads and changes. */
export interface Named extends Origin {
  name: string;
  attributes: Attributes;
  unit?: string;
}

export interface SignalOptions<Record> extends ConverterOptions {
  to: Selection;
  from?: Selection | undefined;
  /** Hears of each record that falls under the conventions, once it is converted. */
  onConverted?(record: Record, source: DetectedVersions): void;
}

/** Converts a log event and stamps it. Plain lines and other libraries' events come back as they are. */
export function createLogConverter<Log extends Named>(conventions: Conventions, options: SignalOptions<Log>) {
  const convert = createSignalConverter(conventions, "events", options);
  return (log: Log): Log => {
    const name = eventNameOf(log);
    const converted = name ? convert(log, name, () => false) : undefined;
    if (!converted) return log;
    const { record, stamp } = converted;
    const hasOlderName = log.attributes[EVENT_NAME_KEY] === name;
    const marks = { ...(hasOlderName && { [EVENT_NAME_KEY]: converted.name }), [STAMP]: stamp };
    if (record === log && converted.name === name && log.attributes[STAMP] === stamp) return log;
    return { ...record, name: log.name && converted.name, attributes: { ...record.attributes, ...marks } };
  };
}

/**
 * Converts the data points of one scope, and gives those of one name together. They get no stamp, which would start a
 * new series, so only the schema URL tells their version. With `keepOld`, a renamed one is there under both names.
 */
export function createPointConverter<Point extends Named>(conventions: Conventions, options: SignalOptions<Point>) {
  const convert = createSignalConverter(conventions, "metrics", options);
  const seriesOf = (name: string, { attributes }: Point) => `${name} ${attributes[TWIN_KEY]}`;
  return (points: readonly Point[]): Point[] => {
    const recorded = new Set(points.map((point) => seriesOf(point.name, point)));
    const byName = new Map<string, Point[]>();
    const add = (point: Point) => append(byName, point.name, point);
    for (const point of points) {
      const converted = convert(point, point.name, (name) => recorded.has(seriesOf(name, point)));
      const { record = point, name = point.name } = converted ?? {};
      if (name === point.name || options.keepOld) add(record);
      if (name !== point.name) add({ ...record, name });
    }
    return [...byName.values()].flat();
  };
}

function createSignalConverter<Record extends Named>(
  conventions: Conventions,
  section: NamedSection,
  options: SignalOptions<Record>,
) {
  const { keepOld = false, observe = () => {} } = options;
  const detect = createDetector(conventions, options.from);
  const destinationOf = createDestinations(conventions, options.to);
  const scopeWith = createScopeCopier<InstrumentationScope>("schema_url");
  const names = ownNames(conventions, section);
  const isOwn = memoize((name: string) => names.includes(name) || inNamespaces(conventions.registries, name));
  const ownerOf = createOwnerFinder(conventions, section);
  const prepare = memoize((source: DetectedVersions) => {
    const plan = planFor(conventions, source, options);
    const { selection, stamp } = destinationOf(source);
    return {
      stamp,
      run: createSchedule(plan, (step, direction) => signalEdit(section, step, { ...options, conventions, direction })),
      convertResource: resourceConverter(conventions, plan, options),
      urlOf: memoize((name: string) => schemaUrlOf(conventions, selection, ownerOf(name)) ?? ""),
    };
  });

  /** The record keeps its name, and the new one is given beside it. */
  return (original: Record, name: string, hasTwin: SignalDraft["hasTwin"]) => {
    const span = asSpan(original, "UNSPECIFIED", name);
    const source = detect(span, isOwn(name));
    if (source?.unreadable) options.onConverted?.(original, source);
    if (!source || source.unreadable) return undefined;
    const { run, convertResource, stamp, urlOf } = prepare(source);
    const signal: SignalDraft = {
      name,
      unit: original.unit,
      draft: new SpanDraft(span, observe),
      implied: [],
      hasTwin,
    };
    run(signal, signal.draft);
    const attributes = without(signal.draft.finish(keepOld).attributes, keepOld ? [] : signal.implied);
    const resource = original.resource && (convertResource?.(original.resource) ?? original.resource);
    const url = urlOf(signal.name);
    const scope = original.scope && url ? scopeWith(original.scope, url) : original.scope;
    const isSame = attributes === original.attributes && resource === original.resource && scope === original.scope;
    const placed = isSame ? original : { ...original, attributes, resource, scope };
    const record = signal.unit === original.unit ? placed : { ...placed, unit: signal.unit };
    options.onConverted?.({ ...record, name: signal.name }, source);
    return { record, name: signal.name, stamp };
  };
}

/** The registry whose schema URL a signal is written under: the one that defines it, or else that of its namespace. */
function createOwnerFinder({ registries, model }: Conventions, section: NamedSection): (name: string) => string {
  const defined = byId<{ id: string; registry: string }>(model[section]);
  const inNamespace = (name: string) => registries.findLast((registry) => inNamespaces([registry], name));
  return (name) => defined.get(name)?.registry ?? inNamespace(name)?.name ?? GEN_AI;
}

function without(attributes: Attributes, keys: string[]): Attributes {
  if (keys.length === 0) return attributes;
  return Object.fromEntries(Object.entries(attributes).filter(([key]) => !keys.includes(key)));
}

import { addTo, UserError } from "#common";
import { type Conventions, createSpanMatcher, findDialect, inNamespaces, keyNames, lineage } from "#model";
import { type Attributes, readRecords, type SkippedFile, type SpanRecord } from "#records";
import { createConverter, createDetector } from "#shims/core";
import { inferTemplate, slugOf, withoutIds } from "./names.js";
import { KeyTally, SignalTally } from "./tally.js";

const MAX_DRAFTED = 2000;
/** More names than this that differ only in words with digits are one name with an id in it. */
const MAX_VARIANTS = 3;

/** OpenTelemetry's namespaces for other libraries' spans, then those that any span may use. */
const LIBRARY_KEY = /^(http|db|rpc|messaging|faas|graphql|aws|dns|express|next)\./;
const COMMON_KEY =
  /^(url|net|network|server|client|peer|code|thread|exception|error|otel|service|user_agent|enduser|process|host)\./;

export class SpanTally extends SignalTally {
  /** Each template, with one of the names that it came from, and how many there were. */
  readonly templates = new Map<string, { example: string; count: number }>();
  readonly kinds = new Map<string, number>();

  override absorb(other: SpanTally): void {
    super.absorb(other);
    for (const [template, seen] of other.templates) this.templates.set(template, seen);
    for (const [kind, count] of other.kinds) addTo(this.kinds, kind, count);
  }
}

/** What some spans have that the built-in conventions do not describe. */
export interface Survey {
  keys: Map<string, KeyTally>;
  /** New span types, by the fixed words of their names. */
  spans: Map<string, SpanTally>;
  /** Templates by what they are without ids. */
  variants: Map<string, Set<string>>;
  /** Built-in span types, by the id of the most general. */
  builtIn: Map<string, SignalTally>;
  events: Map<string, SignalTally>;
  /** Spans of other libraries, which are left alone. */
  others: number;
  skipped: SkippedFile[];
}

export async function surveySpans(inputs: string[], conventions: Conventions): Promise<Survey> {
  const survey: Survey = {
    keys: new Map(),
    spans: new Map(),
    variants: new Map(),
    builtIn: new Map(),
    events: new Map(),
    others: 0,
    skipped: [],
  };
  const detect = createDetector(conventions);
  const convert = createConverter(conventions, { skipContent: true });
  const typeOf = createSpanMatcher(conventions.model);
  const isOwn = ownKeyTest(conventions);
  const ownPart = (attributes: Attributes) =>
    Object.fromEntries(Object.entries(attributes).filter(([key]) => isOwn(key)));
  const tallyKeys = (attributes: Attributes) => {
    for (const [key, value] of Object.entries(ownPart(attributes))) {
      if (value !== null) entryFor(survey.keys, key, () => new KeyTally(key)).add(value);
    }
  };

  const onSkipped = (file: SkippedFile) => survey.skipped.push(file);
  for await (const { record: raw } of readRecords(inputs, { exact: true, onSkipped })) {
    const source = detect(raw);
    const record = source ? convert(raw, source) : raw;
    const type = typeOf(record);
    const dialect = findDialect(conventions, source?.selection.dialect ?? "");
    const keys = Object.keys(record.attributes);
    if ((dialect && !dialect.writable) || (!type && keys.some((key) => LIBRARY_KEY.test(key)) && !keys.some(isOwn))) {
      survey.others++;
      continue;
    }
    const tally = type
      ? entryFor(survey.builtIn, lineage(conventions.model.spans, type.id).at(-1) as string, () => new SignalTally())
      : tallyName(record, ownPart(record.attributes), survey);
    tally.add(record.attributes);
    tallyKeys(record.attributes);
    for (const { name, attributes } of record.events) {
      if (name.trim() === "" || (type && !Object.keys(attributes).some(isOwn))) continue;
      tally.events.add(name);
      entryFor(survey.events, name, () => new SignalTally()).add(attributes);
      tallyKeys(attributes);
    }
  }
  return survey;
}

function tallyName({ name, kind }: SpanRecord, attributes: Attributes, survey: Survey): SpanTally {
  const template = generalise(inferTemplate(name, attributes), survey);
  const tally = entryFor(survey.spans, slugOf(template), () => new SpanTally());
  entryFor(tally.templates, template, () => ({ example: name, count: 0 })).count++;
  addTo(tally.kinds, kind === "UNSPECIFIED" ? "internal" : kind.toLowerCase());
  return tally;
}

/** Once `lookup user4` follows three like it, they all become `lookup {}`, and no id is left in the draft. */
function generalise(template: string, { spans, variants }: Survey): string {
  const general = withoutIds(template);
  if (general === template) return template;
  const alike = entryFor(variants, general, () => new Set<string>());
  if (alike.size > MAX_VARIANTS) return general;
  if (alike.add(template).size <= MAX_VARIANTS) return template;
  const merged = entryFor(spans, slugOf(general), () => new SpanTally());
  for (const variant of alike) {
    const tally = spans.get(slugOf(variant));
    if (tally && tally !== merged) {
      merged.absorb(tally);
      spans.delete(slugOf(variant));
    }
    merged.templates.delete(variant);
  }
  return general;
}

function ownKeyTest(conventions: Conventions): (key: string) => boolean {
  const known = new Set(conventions.model.attributes.flatMap(({ id }) => keyNames(conventions, id)));
  return (key) =>
    key.trim() !== "" &&
    !known.has(key) &&
    !LIBRARY_KEY.test(key) &&
    !COMMON_KEY.test(key) &&
    !inNamespaces(conventions.registries, key);
}

function entryFor<T>(table: Map<string, T>, name: string, create: () => T): T {
  if (!table.has(name)) table.set(name, create());
  if (table.size <= MAX_DRAFTED) return table.get(name) as T;
  throw new UserError(
    `These spans have over ${MAX_DRAFTED} different keys or names, such as "${name}". Draft from a sample without those that hold ids.`,
  );
}

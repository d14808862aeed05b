import {
  type Change,
  type Model,
  type Scalar,
  type SpanKind,
  type SpanType,
  templateKeys,
  type ValueType,
  withRefinements,
} from "#model";
import { converterStatements } from "./converters.js";
import {
  all,
  alternatives,
  any,
  attribute,
  fillName,
  type Holder,
  holds,
  insideJson,
  isSet,
  literal,
  mapItems,
  matches,
  move,
  not,
  oneOf,
  rename,
  set,
  spanKind,
} from "./ottl.js";
import { isExactly, isOneOf } from "./span-types.js";

type ChangeOf<Op extends Change["op"]> = Extract<Change, { op: Op }>;

/** One change to cross in one direction. */
export interface Crossing {
  direction: "up" | "down";
  /** The definitions as they stand on reaching the change, and on leaving it. */
  before(): Model;
  after(): Model;
  /** The pairs of values that were ever mapped to each other under one of these keys. */
  synonyms(keys: string[]): [Scalar, Scalar][];
}

export type Statements = Partial<Record<Holder, string[]>>;

/** What a change does to spans and their events, or `undefined` if OTTL cannot say it. */
export function statementsFor(change: Change, crossing: Crossing): Statements | undefined {
  if (change.op === "convert") return converterStatements(change, crossing);
  if (change.op === "map_values") return mapValues(change, crossing);
  if (change.op === "rename" && change.section === "attributes") return renameAttribute(change, crossing);
  if (change.op === "rename" && change.section === "events") return renameEvent(change.from, change.to, crossing);
  if (change.op !== "edit") return undefined;
  if (change.field === "type") return castType(change, crossing);
  if (change.field === "kinds") return changeKind(change, crossing);
  if (change.field === "names") return changeName(change, crossing);
  return change.section === "events" ? renameEvent(change.id, change.id, crossing) : undefined;
}

function oriented<T>({ direction }: Crossing, old: T, current: T): [from: T, to: T] {
  return direction === "up" ? [old, current] : [current, old];
}

function renameAttribute({ on, downWhen, ...names }: ChangeOf<"rename">, crossing: Crossing): Statements | undefined {
  const [from, to] = oriented(crossing, names.from, names.to);
  const synonyms = crossing.synonyms([from, to]);
  const narrowed = crossing.direction === "down" && downWhen && holds(downWhen);
  if (!on) {
    return {
      span: move(from, to, { synonyms, test: narrowed }),
      spanevent: narrowed ? [] : move(from, to, { synonyms, holder: "spanevent" }),
    };
  }
  if (!on.spans && !on.events) return undefined;
  const events = withRefinements(crossing.before().events, narrowed ? [] : (on.events ?? []));
  const isEvent = any(...events.map(({ id, name = id }) => eventNamed(name)));
  return {
    span: on.spans && move(from, to, { synonyms, test: all(isOneOf(crossing.before(), on.spans), narrowed) }),
    spanevent: events.length > 0 ? move(from, to, { synonyms, holder: "spanevent", test: isEvent }) : [],
  };
}

function eventNamed(template: string): string {
  if (templateKeys(template).length === 0) return oneOf("spanevent.name", [template]);
  return `HasPrefix(spanevent.name, ${literal(template.slice(0, template.indexOf("{")))})`;
}

function renameEvent(oldId: string, currentId: string, crossing: Crossing): Statements | undefined {
  const [fromId, toId] = oriented(crossing, oldId, currentId);
  const nameIn = ({ events }: Model, id: string) => events.find((event) => event.id === id)?.name ?? id;
  const [from, to] = [nameIn(crossing.before(), fromId), nameIn(crossing.after(), toId)];
  if (templateKeys(from + to).length > 0) return undefined;
  return { spanevent: [set("spanevent.name", literal(to), eventNamed(from))] };
}

function mapValues({ key, values }: ChangeOf<"map_values">, crossing: Crossing): Statements | undefined {
  const everyPair = values.map(([old, current]) => oriented(crossing, old, current));
  // A value that stands for several older ones has no way back.
  const pairs = everyPair.filter(([from]) => everyPair.filter(([other]) => other === from).length === 1);
  const isChained = pairs.some(([, to]) => pairs.some(([from]) => from === to));
  const type = crossing.before().attributes.find(({ id }) => id === key)?.type;
  if (type?.endsWith("[]") && (type !== "string[]" || isChained)) return undefined;

  const on = (holder: Holder) => {
    const path = attribute(key, holder);
    if (type === "string[]") {
      const patterns = pairs.map(([from, to]): [string, string] => [alternatives([insideJson(`${from}`)]), `${to}`]);
      return mapItems(path, holder, patterns);
    }
    // Where one pair's new value is another's old one, all must look at the value that the span came with.
    const original = isChained ? `${holder}.cache["value"]` : path;
    const mapping = pairs.map(([from, to]) =>
      set(path, literal(to), isChained && isSet(path), oneOf(original, [from])),
    );
    return isChained ? [set(original, path, isSet(path)), ...mapping] : mapping;
  };
  const named = crossing.before().spans.filter(({ names }) => names.flatMap(templateKeys).includes(key));
  return { span: keepingName(named, crossing, on("span")), spanevent: on("spanevent") };
}

const OLD_NAME = 'span.cache["old_name"]';
const NEW_NAME = 'span.cache["new_name"]';

/** Around `edit`, renames a span of these types if it followed its template: any other name is its author's choice. */
function keepingName(types: SpanType[], crossing: Crossing, edit: string[]): string[] {
  if (types.length === 0) return edit;
  const fill = (path: string, model: Model) => {
    const namesOf = ({ id }: SpanType) => model.spans.find((type) => type.id === id)?.names ?? [];
    const templates = new Map(types.map(namesOf).map((names) => [JSON.stringify(names), names]));
    const filling = [...templates].flatMap(([key, names]) => {
      const sharing = types.filter((type) => JSON.stringify(namesOf(type)) === key);
      const test = isExactly(crossing.before(), sharing);
      // Without a template, any name is as good as another.
      return names.length === 0 ? set(path, "span.name", test) : fillName(path, names, test);
    });
    return [set(path, '""'), ...filling];
  };
  const withoutTemplate = types.filter(({ names }) => names.length === 0);
  const isTemplated = withoutTemplate.length === 0 || not(isExactly(crossing.before(), withoutTemplate));
  return [
    ...fill(OLD_NAME, crossing.before()),
    ...edit,
    ...fill(NEW_NAME, crossing.after()),
    ...rename(NEW_NAME, all(`${OLD_NAME} == span.name`, `${NEW_NAME} != ""`), isTemplated),
  ];
}

function changeName(change: ChangeOf<"edit">, crossing: Crossing): Statements {
  const [, templates] = oriented(crossing, change.from as string[] | null, change.to as string[] | null);
  if (!templates?.length) return {};
  return { span: keepingName(withRefinements(crossing.before().spans, [change.id]), crossing, []) };
}

/** A kind that the type stops allowing becomes the one that its builder writes. */
function changeKind(change: ChangeOf<"edit">, crossing: Crossing): Statements {
  const [from, to] = oriented(crossing, change.from as SpanKind[], change.to as SpanKind[]);
  const model = crossing.before();
  const types = withRefinements(model.spans, [change.id]).filter(({ kinds }) => `${kinds}` === `${from}`);
  const lost = from.filter((kind) => !to.includes(kind));
  if (lost.length === 0) return {};
  return { span: [set("span.kind", spanKind(to[0] as SpanKind), holds({ kinds: lost }), isExactly(model, types))] };
}

type Cast = (path: string) => [value: string, test: string];

const asText: Cast = (path) => [`String(${path})`, any(`IsInt(${path})`, `IsBool(${path})`)];

/** Only casts that lose nothing. */
const CASTS: Partial<Record<`${ValueType} to ${ValueType}`, Cast>> = {
  "double to int": (path) => [`Int(${path})`, all(`IsDouble(${path})`, `Int(${path}) == ${path}`)],
  "int to double": (path) => [`Double(${path})`, `IsInt(${path})`],
  "int to string": asText,
  "boolean to string": asText,
  "string to int": (path) => [`Int(${path})`, all(`IsString(${path})`, matches(path, "^(0|-?[1-9][0-9]{0,14})$"))],
  "string to boolean": (path) => [`Bool(${path})`, oneOf(path, ["true", "false"])],
  "string to string[]": (path) => [`[${path}]`, `IsString(${path})`],
  "string[] to string": (path) => [`${path}[0]`, all(`IsList(${path})`, `Len(${path}) == 1`)],
};

function castType(change: ChangeOf<"edit">, crossing: Crossing): Statements | undefined {
  const [from, to] = oriented(crossing, change.from as ValueType, change.to as ValueType);
  if (to === "any") return {};
  const cast = CASTS[`${from} to ${to}`];
  const on = (path: string, how: Cast) => [set(path, ...how(path))];
  return cast && { span: on(attribute(change.id), cast), spanevent: on(attribute(change.id, "spanevent"), cast) };
}

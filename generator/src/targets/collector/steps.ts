// A plan's steps in OTTL. A test holds them to the same results as the shims give.
import {
  DEFAULT_PORTS,
  type Leg,
  type Naming,
  SERVER_URL,
  type Step,
  type StepOf,
  templateKeys,
  type ValueType,
} from "#model";
import { NOTES } from "./detection.js";
import {
  all,
  alternatives,
  any,
  attribute,
  fillName,
  fromText,
  type Holder,
  holds,
  insideJson,
  isSet,
  isUnset,
  literal,
  mapItems,
  matches,
  move,
  not,
  oneOf,
  removeIfHeld,
  rename,
  set,
  spanKind,
  type Test,
  where,
} from "./ottl.js";
import { isExactly } from "./span-types.js";
import { tokenStatements } from "./tokens.js";
import { byMeaning, qualified } from "./words.js";

export type Statements = Partial<Record<Holder, string[]>>;

/** What a step does to spans and their events, or `undefined` if OTTL cannot say it. */
export function statementsFor(step: Step, { direction, change }: Leg, guard?: string): Statements | undefined {
  // OTTL renames by a pattern only by overwriting. The old keys of an alias are still legal, so they may stay.
  if (step.do === "move" && step.template) return change.op === "rename" && change.alias ? {} : undefined;
  const { on, when, anywhere } = step;
  const guards = [guard, on && isExactly(on.among, on.spans), when && holds(when)].filter(Boolean);
  // A step may change what its own guard looks at, so that is decided once.
  const applies = 'span.cache["applies"]';
  const deciding = guards.length > 0 ? [set(applies, "false"), set(applies, "true", ...guards)] : [];
  const test = guards.length > 0 && `${applies} == true`;
  const own = step.do === "tokens" ? tokenStatements(step, direction, test) : onSpan(step, test);
  if (!own) return undefined;
  const isEvent = on && isNamed("spanevent.name", on.events);
  const reachesEvents = !when && (anywhere || on?.events.length);
  return {
    span: own.length > 0 ? [...deciding, ...own] : [],
    spanevent: reachesEvents ? onAttributes(step, "spanevent", isEvent) : onEvents(step),
  };
}

function onSpan(step: Exclude<Step, { do: "tokens" }>, test: Test): string[] | undefined {
  switch (step.do) {
    case "map": {
      const edit = onAttributes(step, "span", test);
      return edit && keepingName(step.naming, edit);
    }
    case "name":
      return keepingName(step.naming, []);
    case "kind":
      return [set("span.kind", spanKind(step.kind), test)];
    case "status":
      return status(step, test);
    case "fill":
      return fill(step, test);
    case "parse":
      return step.types.flatMap(([key, type]) => parse(attribute(key), type, test));
    case "address":
      return address(step, test);
    case "unit":
      return [];
    case "rename":
      return templateKeys(step.names.join()).length > 0 ? undefined : [];
    default:
      return onAttributes(step, "span", test);
  }
}

function onEvents(step: Step): string[] {
  if (step.do === "rename" && step.section === "events" && !step.split) {
    return [set("spanevent.name", literal(step.names[1]), eventNamed(step.names[0]))];
  }
  if (step.do !== "fill" || !step.event || !step.from) return [];
  // A span's statements cannot see its events, which therefore leave it a note.
  const found = attribute(step.from, "spanevent");
  return [set(noteOf(step), found, eventNamed(step.event), isSet(found))];
}

const noteOf = ({ event, from }: StepOf<"fill">) => attribute(`${NOTES}event.${event}.${from}`);

const eventNamed = (name: string) => isNamed("spanevent.name", [{ id: name }]);

/** The test that a path holds the name of one of these events or metrics. */
export function isNamed(path: string, signals: { id: string; name?: string }[]): string {
  const tests = signals.map(({ id, name = id }) =>
    templateKeys(name).length === 0
      ? oneOf(path, [name])
      : `HasPrefix(${path}, ${literal(name.slice(0, name.indexOf("{")))})`,
  );
  return any(...tests);
}

function onAttributes(step: Step, holder: Holder, test: Test): string[] | undefined {
  if (step.do === "move") {
    const { from, to, synonyms, type } = step;
    return [...fromText(attribute(from, holder), type, test), ...move(from, to, { holder, synonyms, test })];
  }
  if (step.do === "map") return mapValues(step, holder);
  if (step.do === "respell") return respell(step, holder, test);
  if (step.do !== "cast") return undefined;
  const [path, cast] = [attribute(step.key, holder), CASTS[`${step.from} to ${step.to}`]];
  return step.to === "any" ? [] : cast && [set(path, ...cast(path))];
}

function mapValues({ key, values, type }: StepOf<"map">, holder: Holder): string[] | undefined {
  const path = attribute(key, holder);
  const isChained = values.some(([, to]) => values.some(([from]) => from === to));
  if (type.endsWith("[]")) {
    const patterns = values.map(([from, to]): [string, string] => [alternatives([insideJson(`${from}`)]), `${to}`]);
    return type === "string[]" && !isChained ? mapItems(path, holder, patterns) : undefined;
  }
  // Where one pair's new value is another's old one, all must look at the value that the span came with.
  const original = isChained ? `${holder}.cache["value"]` : path;
  const mapping = values.map(([from, to]) => set(path, literal(to), isChained && isSet(path), oneOf(original, [from])));
  return isChained ? [set(original, path, isSet(path)), ...mapping] : mapping;
}

function respell({ key, words, list }: StepOf<"respell">, holder: Holder, test: Test): string[] {
  const path = attribute(key, holder);
  if (list) {
    const patterns = byMeaning(words).map(([name, all]): [string, string] => [`(?i)${alternatives(all)}`, name]);
    return [...parse(path, "string[]", test), ...mapItems(path, holder, patterns, test)];
  }
  const given = `${holder}.cache[${literal(key)}]`;
  const isUsual = matches(path, `^${alternatives(byMeaning(words).map(([name]) => name))}$`);
  return [
    set(given, path, test, `IsString(${path})`, not(isUsual)),
    ...qualified(words).map(([name, pattern]) => set(path, literal(name), isSet(given), matches(given, pattern))),
  ];
}

function parse(path: string, type: ValueType, test: Test): string[] {
  const wrapping = set(path, `[${path}]`, test, `IsString(${path})`, not(`HasPrefix(${path}, "[")`));
  return [...fromText(path, type, test), ...(type === "string[]" ? [wrapping] : [])];
}

function address(step: StepOf<"address">, test: Test): string[] {
  const [host, port, url] = [attribute(step.host), attribute(step.port), attribute(step.url)];
  const parts = 'span.cache["address"]';
  const part = (name: string) => `${parts}["${name}"]`;
  const isUrl = all(test, `IsString(${host})`, matches(host, ":"), matches(host, SERVER_URL));
  const lacksPort = all(isSet(parts), isUnset(port));
  return [
    set(url, host, isUrl, isUnset(url)),
    set(parts, `ExtractPatterns(${host}, ${literal(SERVER_URL)})`, isUrl, `${url} == ${host}`),
    set(host, `Concat([${part("name")}, ${part("ipv6")}], "")`, isSet(parts)),
    set(port, `Int(${part("port")})`, lacksPort, `${part("port")} != ""`),
    ...Object.entries(DEFAULT_PORTS).map(([scheme, number]) =>
      set(port, `${number}`, lacksPort, oneOf(part("scheme"), [scheme])),
    ),
  ];
}

/** Go's regular expressions neither look around nor refer back. */
const NOT_IN_GO = /\(\?<?[=!]|\\[1-9k]/;

function fill(step: StepOf<"fill">, test: Test): string[] | undefined {
  const { key, type, value, from, event, values, divideBy, take, fromName } = step;
  if (fromName && NOT_IN_GO.test(fromName)) return undefined;
  const [target, found] = [attribute(key), 'span.cache["found"]'];
  const find = (what: string, ...tests: Test[]) =>
    set(found, what, ...tests, test, fromName && matches("span.name", fromName));
  const source = event ? noteOf(step) : attribute(from ?? "");
  const isOfType = type !== "any" && (type === "string" ? `IsString(${source})` : not(`IsString(${source})`));
  const finding = () => {
    if (value !== undefined) return [find(literal(value))];
    if (!from) return [find(`ExtractPatterns(span.name, ${literal(fromName ?? "")})["value"]`)];
    if (values) return Object.entries(values).map(([word, meaning]) => find(literal(meaning), oneOf(source, [word])));
    if (!divideBy) return [find(source, isSet(source), isOfType)];
    return [find(`Double(${source}) / Double(${divideBy})`, any(`IsInt(${source})`, `IsDouble(${source})`))];
  };
  const isFound = `${found} != ""`;
  const taking = where(`delete_key(span.attributes, ${literal(from ?? "")})`, isFound, `${target} == ${found}`);
  return [set(found, '""'), ...finding(), set(target, found, isFound, isUnset(target)), ...(take ? [taking] : [])];
}

function status({ key, failed }: StepOf<"status">, test: Test): string[] {
  const [type, code] = [attribute("error.type"), attribute(key)];
  if (failed) {
    const applies = all(test, "span.status.code == STATUS_CODE_UNSET");
    return [set(type, code, applies, isUnset(type)), set("span.status.code", "STATUS_CODE_ERROR", applies)];
  }
  const excused = 'span.cache["excused"]';
  return [
    set(excused, "true", test, holds({ status: "error" }), `${type} == ${code}`),
    set("span.status.code", "STATUS_CODE_UNSET", isSet(excused)),
    removeIfHeld("error.type", key, { test: isSet(excused) }),
  ];
}

const OLD_NAME = 'span.cache["old_name"]';
const NEW_NAME = 'span.cache["new_name"]';

/** Around `edit`, renames a span that followed its template: any other name is its author's choice. */
function keepingName({ spans, among, templates }: Naming, edit: string[]): string[] {
  if (spans.length === 0) return edit;
  const fillFrom = (path: string, namesOf: (type: (typeof spans)[number]) => string[]) => {
    const distinct = new Map(spans.map(namesOf).map((names) => [JSON.stringify(names), names]));
    const filling = [...distinct].flatMap(([key, names]) => {
      const test = isExactly(
        among,
        spans.filter((type) => JSON.stringify(namesOf(type)) === key),
      );
      // Without a template, any name is as good as another.
      return names.length === 0 ? set(path, "span.name", test) : fillName(path, names, test);
    });
    return [set(path, '""'), ...filling];
  };
  const withoutTemplate = spans.filter(({ names }) => names.length === 0);
  const isTemplated = withoutTemplate.length === 0 || not(isExactly(among, withoutTemplate));
  return [
    ...fillFrom(OLD_NAME, ({ names }) => names),
    ...edit,
    ...fillFrom(NEW_NAME, ({ id }) => templates[id] ?? []),
    ...rename(NEW_NAME, all(`${OLD_NAME} == span.name`, `${NEW_NAME} != ""`), isTemplated),
  ];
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

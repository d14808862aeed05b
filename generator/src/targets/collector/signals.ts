// Log records and data points go through a span's statements, reworded for their own contexts.
import { escapeRegExp } from "#common";
import {
  appliesTo,
  type Conventions,
  type Leg,
  type NamedSection,
  onAttributesAlone,
  ownNames,
  type StepOf,
  TWIN_KEY,
  templateKeys,
} from "#model";
import { NOTES } from "./detection.js";
import { alternatives, any, attribute, holds, isSet, isUnset, literal, matches, oneOf, set, where } from "./ottl.js";
import { isNamed, statementsFor } from "./steps.js";

export const CONTEXTS = { events: "log", metrics: "datapoint" } as const;

/** A metric's name is shared by its points, so each works on a note of its own, which is written back at the end. */
const NAME = attribute(`${NOTES}name`);
const RENAMED = attribute(`${NOTES}renamed`);
const OLDER_NAME = attribute("event.name");

/** Rewords a span's statement or test. Only a span has a kind or a status. */
export function reworded(text: string, section: NamedSection): string {
  const context = CONTEXTS[section];
  const parts = /"(?:[^"\\]|\\.)*"|\bspan\.(?:(kind|status\.code) == \w+|(name)\b)?/g;
  return text.replace(parts, (part, test, name) => {
    if (part.startsWith('"')) return part;
    return test ? "false" : name ? NAME.replace("span", context) : `${context}.`;
  });
}

/** The path of a note on the scope that it has a point of this name, with the same operation as the point at hand. */
function twin(name: string): string {
  return `scope.attributes[Concat([${literal(NOTES)}, ${name}, ${attribute(TWIN_KEY)}], " ")]`;
}

/** What comes before and after the conversion, which sees the name as `span.name`. */
export function naming(conventions: Conventions, section: NamedSection) {
  const prefixes = conventions.registries.flatMap((registry) => registry.prefixes);
  const isOwn = any(
    matches(NAME, `^${alternatives(prefixes)}`),
    ...ownNames(conventions, section).map((name) => oneOf(NAME, [name])),
  );
  const isRenamed = isSet(RENAMED);
  if (section === "metrics") {
    return {
      isOwn,
      isNamed: undefined,
      noting: [set(NAME, "metric.name"), set(twin("metric.name"), "true")],
      writing: [
        set("metric.name", NAME, isRenamed),
        `delete_matching_keys(scope.attributes, ${literal(`^${escapeRegExp(NOTES)}`)})`,
      ],
    };
  }
  return {
    isOwn,
    isNamed: `IsString(${NAME}) and ${NAME} != ""`,
    noting: [set(NAME, OLDER_NAME, `IsString(${OLDER_NAME})`), set(NAME, "log.event_name", 'log.event_name != ""')],
    writing: [
      set(OLDER_NAME, NAME, isRenamed, any('log.event_name == ""', `log.event_name == ${OLDER_NAME}`)),
      set("log.event_name", NAME, isRenamed, 'log.event_name != ""'),
    ],
  };
}

const UNFINISHED = `scope.attributes[${literal(`${NOTES}unfinished`)}]`;

/** A scope keeps its schema URL if it has a metric that these legs, which OTTL cannot say, would have renamed. */
export function holdingBack(legs: Leg[]): { statements: string[]; isFinished: string } {
  const names = legs.flatMap(({ steps }) => steps.flatMap((step) => (step.do === "rename" ? step.names[0] : [])));
  const statements = names.length > 0 ? [set(UNFINISHED, "true", oneOf(NAME, [...new Set(names)]))] : [];
  return { statements, isFinished: isUnset(UNFINISHED) };
}

/** What a leg does to log events or to data points, or `undefined` if OTTL cannot say it. */
export function signalStatements(leg: Leg, section: NamedSection): string[] | undefined {
  const each = leg.steps
    .filter((step) => appliesTo(section, step, leg.direction))
    .map((step) => {
      if (step.do === "rename") return renameStatements(step, leg);
      if (step.do === "unit") return [unitStatement(step)];
      return statementsFor(onAttributesAlone(step), leg, step.on && isNamed("span.name", step.on[section]))?.span;
    });
  return each.every((some) => some !== undefined) ? each.flat() : undefined;
}

function renameStatements({ names, split = {}, when, section }: StepOf<"rename">, { direction }: Leg) {
  // The transform processor cannot part a metric's points.
  if ((when && section === "metrics") || templateKeys(names.join()).length > 0) return undefined;
  const applies = 'span.cache["applies"]';
  const test = `${applies} == true`;
  const isFree = section === "metrics" && isUnset(twin(literal(names[1])));
  const marking = Object.entries(split).map(([key, value]) =>
    direction === "up"
      ? where(`delete_key(span.attributes, ${literal(key)})`, test)
      : set(attribute(key), literal(value), test, isUnset(attribute(key))),
  );
  return [
    set(applies, "false"),
    set(applies, "true", oneOf(NAME, [names[0]]), when && holds(when), isFree),
    set(NAME, literal(names[1]), test),
    set(RENAMED, "true", test),
    ...marking,
  ];
}

function unitStatement({ prefix, unit, spellings }: StepOf<"unit">): string {
  return set(
    "metric.unit",
    literal(unit),
    oneOf("metric.unit", spellings),
    `HasPrefix(metric.name, ${literal(prefix)})`,
  );
}

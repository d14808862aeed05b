import { append } from "#common";
import type { Deviation } from "#model";
import type { FindingLevel, RuleCode } from "./catalogue/index.js";

/** What a rule found. Its text holds nothing that differs from span to span, so that copies of it group. */
export interface Fault {
  code: RuleCode;
  message: string;
  attribute?: string;
  /** What it is about, where that is not an attribute: a field, an event, a link or a service. */
  about?: string;
  /** Why a dialect is known to do this. It makes the finding a note. */
  deviation?: string;
  /** The same, but only on a span that has a stamp. */
  ifStamped?: string;
  /** As notes, the causes that share this text are one finding, which goes on to list their attributes. */
  listed?: string;
}

export interface Cause extends Fault {
  spanType?: string;
  /** Where the attribute is, if not on the span itself: `event closed`, `link`, `resource` or `scope`. */
  within?: string;
  /** In place of the rule's own. */
  level?: FindingLevel;
  fix?: string;
}

export type OnFault = (fault: Fault) => void;

export interface Example {
  /** Absent for spans that were checked in memory, which have a name instead. */
  file?: string;
  line?: number;
  column?: number;
  spanId?: string;
  spanName?: string;
}

export interface Group<Where> {
  cause: Cause;
  count: number;
  examples: Where[];
  /** `migrate` to these versions removes it. */
  migrateTo?: string;
}

/** Past this many causes, a rule's further findings share one group, so that memory stays bounded. */
const MAX_CAUSES_PER_RULE = 1000;
const MAX_QUOTED_LENGTH = 120;

/** Counts findings by cause, and keeps the first few places of each. */
export class FindingGroups<Where> {
  readonly groups: Group<Where>[] = [];
  readonly #byMessage = new Map<string, Group<Where>[]>();
  readonly #causesPerRule = new Map<string, number>();
  readonly #maxExamples: number;

  constructor(maxExamples: number) {
    this.#maxExamples = maxExamples;
  }

  /** `locate` is called only while examples are wanted. */
  add(cause: Cause, locate?: () => Where): Group<Where> {
    const group = this.#groupOf(cause);
    group.count++;
    if (locate && group.examples.length < this.#maxExamples) group.examples.push(locate());
    return group;
  }

  merge<Other>({ cause, count, examples, migrateTo }: Group<Other>, locate: (example: Other) => Where): void {
    const group = this.#groupOf(cause);
    if (group.count === 0 || migrateTo === undefined) group.migrateTo = migrateTo;
    group.count += count;
    for (const example of examples.slice(0, this.#maxExamples - group.examples.length)) {
      group.examples.push(locate(example));
    }
  }

  #groupOf(cause: Cause): Group<Where> {
    const found = this.#find(cause);
    if (found) return found;
    const { code, deviation, level, listed } = cause;
    // Notes must not use up the room of a rule's errors.
    const sort = `${code} ${level} ${deviation === undefined}`;
    const causes = this.#causesPerRule.get(sort) ?? 0;
    this.#causesPerRule.set(sort, causes + 1);
    if (causes < MAX_CAUSES_PER_RULE) return this.#open(cause);
    const message = "There are more causes than can be listed.";
    const rest = { code, message, about: "others", deviation, level, listed };
    return this.#find(rest) ?? this.#open(rest);
  }

  #find({ code, message, spanType, within, deviation, level, fix }: Cause): Group<Where> | undefined {
    return this.#byMessage
      .get(message)
      ?.find(
        ({ cause }) =>
          cause.spanType === spanType &&
          cause.code === code &&
          cause.within === within &&
          cause.deviation === deviation &&
          cause.level === level &&
          cause.fix === fix,
      );
  }

  #open(cause: Cause): Group<Where> {
    const group = { cause, count: 0, examples: [] };
    this.groups.push(group);
    append(this.#byMessage, cause.message, group);
    return group;
  }
}

/** The caller tests the deviation's `spans` and `when`. */
export function excuses({ rule, attribute }: Deviation, fault: Fault): boolean {
  if (rule !== fault.code) return false;
  const subject = fault.attribute ?? fault.about ?? "";
  if (attribute?.endsWith(".*")) return subject.startsWith(attribute.slice(0, -1));
  return attribute === undefined || attribute === subject;
}

export function causeOf(fault: Fault, spanType?: string, within?: string, known?: Deviation): Cause {
  if (fault.listed && !known) return fault;
  const { code, message, attribute, about, deviation } = fault;
  return { code, message, attribute, about, deviation: known?.note ?? deviation, spanType, within };
}

export function quote(text: string): string {
  return `"${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text}"`;
}

/** Free text may be content, so only what looks like an identifier is ever quoted from a span's values. */
export function isIdentifier(value: unknown): value is string {
  return typeof value === "string" && /^[\w./-]{1,64}$/.test(value);
}

export function either(choices: readonly string[]): string {
  return choices.length < 2 ? choices.join("") : `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
}

import { memoize } from "#common";
import {
  type Attribute,
  type AttributeUse,
  type Condition,
  compileCondition,
  describeCondition,
  hasKey,
  isNamespaced,
  type MatchableSpan,
  type Signal,
  type SpanTest,
} from "#model";
import type { Edition } from "../edition.js";
import { type Fault, type OnFault, quote } from "../findings.js";
import { createKeyCheck, type KeyCheck } from "./conflicts.js";
import type { KeyFault } from "./undeclared.js";
import { createValueCheck, type ValueCheck } from "./values.js";

/** One of the names that versions give an attribute. */
export interface Spelling {
  family: string;
  name: string;
}

/** Hears what checking one set of attributes finds. */
export interface AttributeListener {
  onFault: OnFault;
  onSpelling?(spelling: Spelling): void;
  /** Parts add up to more than their total. That stands unless the span's shim corrects the total. */
  onExcess?(parts: string[], total: string): void;
}

/** All that is known of a key before its value is seen. */
interface KeyRule {
  key: string;
  /** The rule for the key that came next last time. An emitter keeps its order, so this saves most look-ups. */
  next: KeyRule | undefined;
  required: boolean;
  checkValue: ValueCheck | undefined;
  /** Only for a key that does not belong. */
  checkKey: KeyCheck | undefined;
  atMost: string | undefined;
  spelling: Spelling | undefined;
}

interface Demand {
  key: string;
  applies: SpanTest;
  fault: Fault;
}

/** One object for each, so that the census notes it once, however many span types have it. */
const spellingOf = memoize((family: string) => memoize((name: string): Spelling => ({ family, name })));

const NO_ATTRIBUTES: MatchableSpan["attributes"] = {};

/** Checks the attributes of one span type or event, or of a span with no type. Each key is judged only once. */
export class AttributeRules {
  readonly #edition: Edition;
  readonly #signal: Signal | undefined;
  readonly #required: Demand[] = [];
  readonly #conditional: Demand[] = [];
  readonly #beforeFirst: Pick<KeyRule, "next"> = { next: undefined };
  readonly #ruleOf = memoize((key: string) => this.#compile(key));

  constructor(edition: Edition, signal?: Signal) {
    this.#edition = edition;
    this.#signal = signal;
    for (const { key, level, when } of signal?.attributes ?? []) {
      if (this.#definitionOf(key)?.template) continue;
      if (level === "required") this.#required.push({ key, applies: () => true, fault: missing(key) });
      if (level === "conditionally_required" && when) {
        this.#conditional.push({ key, applies: compileCondition(when), fault: missing(key, when) });
      }
    }
  }

  /** A key that is among the `inherited` attributes is not missing. */
  check(holder: MatchableSpan, listener: AttributeListener, inherited?: MatchableSpan["attributes"]): void {
    const { attributes } = holder;
    let required = 0;
    let previous = this.#beforeFirst;
    for (const key in attributes) {
      const value = attributes[key];
      if (value === undefined) continue;
      if (previous.next?.key !== key) previous.next = this.#ruleOf(key);
      const rule: KeyRule = previous.next;
      previous = rule;
      const fault = rule.checkValue?.(value);
      if (fault) listener.onFault(fault);
      if (rule.required) required++;
      if (rule.spelling) listener.onSpelling?.(rule.spelling);
      const keyFault = rule.checkKey?.(attributes);
      if (keyFault) listener.onFault(keyFault);
      if (rule.atMost && exceeds(value, attributes[rule.atMost])) listener.onExcess?.([key], rule.atMost);
    }
    if (required < this.#required.length) this.#demand(this.#required, holder, listener, inherited);
    this.#demand(this.#conditional, holder, listener, inherited);
  }

  declaresInt(key: string): boolean {
    return this.#definitionOf(key)?.type === "int";
  }

  #demand(demands: Demand[], holder: MatchableSpan, listener: AttributeListener, inherited = NO_ATTRIBUTES): void {
    for (const { key, applies, fault } of demands) {
      if (!applies(holder) || hasKey(holder.attributes, key) || hasKey(inherited, key)) continue;
      // Under another version's name it is not missing, and that name has been judged by itself.
      const isRenamed = (name: string) => hasKey(holder.attributes, name) && this.#edition.isOurs(name);
      if (!this.#edition.namesOf(key).some(isRenamed)) listener.onFault(fault);
    }
  }

  #compile(key: string): KeyRule {
    const edition = this.#edition;
    const use = this.#signal?.attributes.find((candidate) => candidate.key === key);
    const attribute = this.#definitionOf(key);
    const family = edition.namesOf(key)[0] as string;
    // A key that was renamed only on some span types is not among its successor's names.
    const names = edition.attributes.has(key) ? edition.namesOf(family) : [];
    const required = use?.level === "required" && !attribute?.template;
    const keyFault = this.#judge(key, attribute, use);
    return {
      key,
      next: undefined,
      required,
      checkValue: attribute && createValueCheck(attribute, key, required, edition),
      checkKey: keyFault && createKeyCheck(key, keyFault, edition),
      atMost: attribute?.atMost && edition.spell(attribute.atMost),
      spelling: names.length > 1 && names.includes(key) ? spellingOf(family)(key) : undefined,
    };
  }

  #judge(key: string, attribute: Attribute | undefined, use: AttributeUse | undefined): KeyFault | undefined {
    const edition = this.#edition;
    const moved = this.#signal && edition.keyJudge.moved(key, this.#signal);
    if (moved) return moved;
    const id = attribute?.template ? attribute.id : key;
    if (!attribute || !edition.attributes.has(id)) return edition.keyJudge.undeclared(id, this.#signal);
    const deprecated = use?.deprecated ?? attribute.deprecated;
    if (!deprecated) return undefined;
    const { renamedTo } = deprecated;
    const message = `${quote(key)} is deprecated${attribute.deprecated ? "" : " here"}.${renamedTo ? ` Use ${quote(renamedTo)}.` : ""}`;
    return { fault: { code: "deprecated-attribute", attribute: key, message }, unless: renamedTo };
  }

  #definitionOf(key: string): Attribute | undefined {
    const { attributes, laterAttributes } = this.#edition;
    for (let prefix = key; prefix !== ""; prefix = prefix.slice(0, Math.max(0, prefix.lastIndexOf(".")))) {
      const attribute = attributes.get(prefix) ?? laterAttributes.get(prefix);
      if (!attribute || (prefix !== key && !attribute.template)) continue;
      return isNamespaced(key) || this.#signal?.attributes.some((use) => use.key === key) ? attribute : undefined;
    }
    // A later key may have been renamed again since.
    return this.#edition.isOurs(key) ? laterAttributes.get(this.#edition.namesOf(key)[0] as string) : undefined;
  }
}

/** A negative total has been reported as out of range. */
export function exceeds(part: unknown, total: unknown): boolean {
  return typeof part === "number" && typeof total === "number" && total >= 0 && part > total;
}

function missing(key: string, when?: Condition): Fault {
  const reason = when ? ` since ${describeCondition(when, quote)}` : "";
  return { code: "missing-attribute", attribute: key, message: `${quote(key)} is missing, and is required${reason}.` };
}

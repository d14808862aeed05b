import { plural } from "#common";
import { isModelCall, isRun, type Pricer, type TraceSpan } from "#traces";
import { type Cause, quote } from "../findings.js";
import { type Failure, judge } from "./judge.js";
import { conversationIdOf, isSelected } from "./labels.js";
import type { Expectation, Expectations, Per } from "./parse.js";
import { Scope } from "./scope.js";

/** An unmet expectation, and the row of a span to look at. */
export type Unmet = [cause: Cause, row?: number];

/** Holds each scope to its expectations: a trace or turn at once, and a conversation or the run at the end. */
export class ExpectationChecker {
  readonly #expectations: Expectations;
  readonly #price: Pricer | undefined;
  readonly #maxShown: number;
  readonly #wanted: Set<Per>;
  readonly #keepsAll: boolean[];
  readonly #conversations = new Map<string, Scope>();
  #run: Scope | undefined;

  readonly #unmet: Unmet[] = [];
  readonly #failures = new Map<Expectation, { count: number; worst: Failure }>();
  /** The sorts of scope that occurred, and whether any had usage. */
  readonly #sawUsage = new Map<Per, boolean>();
  /** The orders with a later step that is in no scope. */
  readonly #unscoped = new Map<Expectation, number>();

  constructor(expectations: Expectations, price: Pricer, maxShown: number) {
    const { items, selectors } = expectations;
    this.#expectations = expectations;
    const isPriced = items.some(
      (item) => item.kind === "budget" && item.limits.some(([measure]) => measure === "cost"),
    );
    this.#price = isPriced ? price : undefined;
    this.#maxShown = Math.max(1, maxShown);
    this.#wanted = new Set(items.map(({ per }) => per));
    this.#keepsAll = selectors.map((_, at) => items.some((item) => item.kind === "order" && item.steps.includes(at)));
  }

  addTrace(spans: readonly TraceSpan[]): void {
    const first = spans[0] as TraceSpan;
    if (this.#wanted.has("run")) {
      this.#run ??= this.#open(first);
      this.#run.addApart(spans, (span) => this.#add(span, this.#run, "run"));
    }
    if (this.#wanted.has("trace")) {
      const scope = this.#open(first);
      for (const span of spans) this.#add(span, scope, "trace");
      this.#close(scope, "trace");
    }
    if (this.#wanted.has("turn")) this.#addTurns(spans);
    if (this.#wanted.has("conversation")) this.#addToConversations(spans);
  }

  finish(): Unmet[] {
    if (this.#run) this.#close(this.#run, "run");
    for (const scope of this.#conversations.values()) this.#close(scope, "conversation");
    for (const [index, item] of this.#expectations.items.entries()) {
      if (item.kind === "signal") continue;
      const { per } = item;
      const add = (code: Cause["code"], text: string, row?: number, level?: Cause["level"]) =>
        this.#unmet.push([{ code, level, message: `Item ${index + 1} of "expect" ${text}.` }, row]);
      const { count = 0, worst } = this.#failures.get(item) ?? {};
      if (worst && count > this.#maxShown)
        add(worst.code, `has ${plural(count - this.#maxShown, "more failure")}`, undefined, worst.level);
      const isOnUsage = item.kind === "budget" && item.limits.some(([measure]) => measure !== "duration");
      const stray = this.#unscoped.get(item);
      if (!this.#sawUsage.has(per)) add("unchecked-expectation", `is for each ${per}, but the input has none`);
      else if (isOnUsage && !this.#sawUsage.get(per) && !(worst?.code === "unchecked-expectation" && !worst.level))
        add("unchecked-expectation", `is a budget, but no ${per} has usage`);
      else if (stray !== undefined) add("unchecked-expectation", `orders a step that is outside any ${per}`, stray);
    }
    return this.#unmet;
  }

  /** A turn's steps are its own, while its spend includes its sub-agents'. A workflow is a turn if it makes calls itself. */
  #addTurns(spans: readonly TraceSpan[]): void {
    const callers = new Set(spans.filter((span) => isModelCall(span) || span.role === "tool").map(({ turn }) => turn));
    const turns: [Scope, around: Scope | undefined][] = [];
    const within: (Scope | undefined)[] = [];
    for (const span of spans) {
      const around = span.parent && within[span.parent.position];
      const isTurn = isRun(span) && span.isStep && !span.repeatOf && (span.role === "turn" || callers.has(span));
      const scope = isTurn ? this.#open(span, span.subject ? `the turn of ${quote(span.subject)}` : "a turn") : around;
      within.push(scope);
      if (isTurn) turns.push([scope as Scope, around]);
      scope?.addSpend(span, this.#price);
      if (!(isRun(span) && span.repeatOf)) this.#addStep(span, around, "turn");
    }
    for (const [turn, around] of turns.toReversed()) around?.include(turn.spend);
    for (const [turn] of turns) {
      [turn.start, turn.end] = [turn.first.start, turn.first.end];
      this.#close(turn, "turn");
    }
  }

  #addToConversations(spans: readonly TraceSpan[]): void {
    const ids: (string | undefined)[] = [];
    for (const span of spans) {
      const id = conversationIdOf(span) ?? (span.parent && ids[span.parent.position]);
      ids.push(id);
      if (id && !this.#conversations.has(id))
        this.#conversations.set(id, this.#open(span, `the conversation ${quote(id)}`));
      this.#add(span, id ? this.#conversations.get(id) : undefined, "conversation");
    }
  }

  #open(first: TraceSpan, name?: string): Scope {
    return new Scope(first, name, this.#keepsAll);
  }

  #add(span: TraceSpan, scope: Scope | undefined, per: Per): void {
    scope?.addSpend(span, this.#price);
    this.#addStep(span, scope, per);
  }

  #addStep(span: TraceSpan, scope: Scope | undefined, per: Per): void {
    scope?.addStep(span);
    for (const item of scope ? [] : this.#expectations.items) {
      const isLaterStep = item.kind === "order" && item.steps.slice(1).some((step) => isSelected(span, step));
      if (isLaterStep && item.per === per) this.#unscoped.set(item, span.row);
    }
  }

  #close(scope: Scope, per: Per): void {
    const { items, selectors } = this.#expectations;
    this.#sawUsage.set(per, this.#sawUsage.get(per) || scope.spend.tokens !== undefined);
    for (const item of items) {
      for (const failure of item.per === per ? judge(item, scope, selectors) : []) {
        const { count = 0, worst } = this.#failures.get(item) ?? {};
        // Of those that are not shown, an error must not hide behind a warning.
        const isWorse = count <= this.#maxShown || worst?.level !== undefined;
        this.#failures.set(item, { count: count + 1, worst: isWorse || !worst ? failure : worst });
        if (count < this.#maxShown) this.#unmet.push(describe(failure, scope, per));
      }
    }
  }
}

function describe({ code, level, expected, found, at }: Failure, scope: Scope, per: Per): Unmet {
  const message = `Expected ${expected}${per === "run" ? "" : ` per ${per}`}, but ${found}`;
  if (per === "run" && code === "missing-span") return [{ code, message: `${message}.` }];
  const { row, traceId, trail } = at ?? scope.first;
  const spansTraces = (per === "run" || per === "conversation") && code !== "wrong-order";
  const where = [
    scope.name && `in ${scope.name}`,
    `${spansTraces ? "for example in" : "in"} trace ${traceId?.slice(0, 32)}`,
  ];
  return [{ code, level, message: `${message}, ${where.filter(Boolean).join(", ")}. Steps: ${trail.finish()}.` }, row];
}

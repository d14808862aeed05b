import { context } from "@opentelemetry/api";
import { addOperationSource, LlmCall, type Operation, type StartOptions } from "#middleware";
import { Recent } from "#runtime/envelopes";
import { IdleWatch } from "../ai/idle.js";

interface LangChainStore {
  extra?: Record<symbol, { callbacks?: { getParentRunId?(): string | undefined } } | undefined>;
}

// These are global symbols so that all copies of LangChain in a process share one context.
const STORAGE = Symbol.for("ls:tracing_async_local_storage");
const CONFIG = Symbol.for("lc:child_config");

/** Shared by all handlers, so that two of them on one run record it once. */
const runs = new Map<string | undefined, Run>();

/** If one of these was only slow, its later steps still belong under it. */
const abandoned = new Recent<Run>(128);

/** One of LangChain's open runs. Most are a graph's plumbing, and have no operation of their own. */
export class Run {
  readonly operation: Operation | undefined;
  /** What the caller aborts a model call with. */
  signal: AbortSignal | undefined;
  readonly #id: string;
  readonly #parent: Run | undefined;
  /** Its own operation, or else the nearest one above it. */
  readonly #nearest: Operation | undefined;
  readonly #children = new Set<Run>();
  #idle: IdleWatch | undefined;
  #silence: ReturnType<typeof setTimeout> | undefined;
  #lastActive = Date.now();

  static find(id: string | undefined): Run | undefined {
    return runs.get(id);
  }

  static start(
    id: string,
    parentId: string | undefined,
    begin: (options?: StartOptions) => Operation | undefined,
  ): Run | undefined {
    if (runs.has(id)) return undefined;
    addOperationSource(Run.#runningOperation);
    const parent = runs.get(parentId) ?? abandoned.get(parentId ?? "");
    return new Run(id, parent, begin(parent && { parent: parent.#nearest?.context ?? context.active() }));
  }

  static abandonAll(): void {
    for (const run of runs.values()) run.#abandon();
  }

  /** Callbacks cannot set OpenTelemetry's context, so other adapters find their place through LangChain's own. */
  static #runningOperation(): Operation | undefined {
    if (runs.size === 0) return undefined;
    const storage = (globalThis as Record<symbol, { getStore(): LangChainStore | undefined } | undefined>)[STORAGE];
    const run = runs.get(storage?.getStore()?.extra?.[CONFIG]?.callbacks?.getParentRunId?.());
    if (!run) return undefined;
    return [...run.#children].findLast(({ operation }) => operation instanceof LlmCall)?.operation ?? run.#nearest;
  }

  private constructor(id: string, parent: Run | undefined, operation: Operation | undefined) {
    this.#id = id;
    this.#parent = parent;
    this.operation = operation;
    this.#nearest = operation ?? (parent ? parent.#nearest : undefined);
    runs.set(id, this);
    if (!parent) return;
    parent.#children.add(this);
    parent.#idle?.enter();
  }

  /** No callback tells that the reader of a graph's stream has left, but no node starts from then on. */
  abandonWhenIdle(ms: number): void {
    this.#idle = new IdleWatch(ms, () => this.#abandon());
  }

  /** Nor does one tell that the reader of a model's stream has left, but no more text arrives. */
  abandonWhenSilent(ms: number): void {
    this.#lastActive = Date.now();
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#streamedWith().#abandon(), ms);
    this.#silence.unref?.();
  }

  /** Gives the operation for the caller to end. */
  close(): Operation | undefined {
    runs.delete(this.#id);
    this.#idle?.stop();
    clearTimeout(this.#silence);
    const parent = this.#parent;
    if (parent) {
      parent.#children.delete(this);
      parent.#lastActive = Date.now();
      parent.#idle?.leave();
    }
    return this.operation;
  }

  /** Outside a graph, the chains around a model are read through the same stream. */
  #streamedWith(): Run {
    let outermost: Run = this;
    for (let run = this.#parent; run; run = run.#parent) {
      if (run.#idle) return this;
      outermost = run;
    }
    return outermost;
  }

  #abandon(): void {
    for (const child of this.#children) child.#abandon();
    abandoned.set(this.#id, this);
    this.close()?.cancel(this.#lastActive + 1);
  }
}

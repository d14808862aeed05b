import { type Context, context } from "@opentelemetry/api";
import { activeOperation, LlmCall, type Operation, type StartOptions } from "#middleware";
import { Recent } from "#runtime/envelopes";
import { FollowingContext, settledContext } from "../following.js";
import { IdleWatch } from "../idle.js";
import { type ChildConfig, followStorage } from "./storage.js";

/** How long a model may take over its first text, which is longer than any client waits. */
const THINKING_MS = 30 * 60_000;

/** Shared by all handlers, so that two of them on one run record it once. */
const runs = new Map<string | undefined, Run>();

/** If one of these was only slow, its later steps still belong under it. */
const abandoned = new Recent<Run>(128);

/** One of LangChain's open runs. Most are a graph's plumbing, and have no operation of their own. */
export class Run {
  readonly operation: Operation | undefined;
  /** What a model call is aborted with. A graph's is also aborted when its reader leaves. */
  signal: AbortSignal | undefined;
  readonly #id: string;
  readonly #parent: Run | undefined;
  /** The graph that it is part of, which may be the run itself. */
  #graph: Run | undefined;
  /** That of its own operation, or else the one in which it started. */
  readonly #context: Context;
  readonly #children = new Set<Run>();
  #lastModelCall: LlmCall | undefined;
  #idle: IdleWatch | undefined;
  #silenceMs = THINKING_MS;
  #hasText = false;
  #lastActive = Date.now();

  static find(id: string): Run | undefined {
    return runs.get(id);
  }

  static findAbandoned(id: string): Run | undefined {
    return abandoned.get(id);
  }

  static start(
    id: string,
    parentId: string | undefined,
    begin: (options: StartOptions, isRoot: boolean) => Operation | undefined,
  ): Run | undefined {
    if (runs.has(id)) return undefined;
    followStorage(Run.#enter);
    const parent = runs.get(parentId) ?? abandoned.get(parentId ?? "");
    const around = parent ? parent.#contextForChild() : settledContext();
    return new Run(id, parent, begin({ parent: around }, !parent), around);
  }

  static abandonAll(): void {
    for (const run of runs.values()) run.#abandon();
  }

  /** The context for the code of a node, chain or tool. A model's code runs in that of its caller. */
  static #enter({ callbacks, configurable }: ChildConfig): Context | undefined {
    const run = runs.get(callbacks?.getParentRunId?.());
    if (!run) return undefined;
    if (run.#graph) run.#graph.signal ??= configurable?.__pregel_abort_signals?.externalAbortSignal;
    return new FollowingContext(() => (run.#lastModelCall?.open ? run.#lastModelCall.context : run.#context));
  }

  private constructor(id: string, parent: Run | undefined, operation: Operation | undefined, around: Context) {
    this.#id = id;
    this.#parent = parent;
    this.operation = operation;
    this.#context = operation?.context ?? around;
    runs.set(id, this);
    if (!parent) return;
    this.#graph = parent.#graph;
    parent.#children.add(this);
    parent.#idle?.enter();
    if (operation instanceof LlmCall) parent.#lastModelCall = operation;
  }

  /** The active context, if this run's own code has entered it, as with a span or an operation around the child. */
  #contextForChild(): Context {
    const active = context.active();
    if (active instanceof FollowingContext) return this.#context;
    const operation = activeOperation(active);
    const isInside = (operation?.serial ?? -1) >= (activeOperation(this.#context)?.serial ?? -1);
    const isSibling = operation instanceof LlmCall && [...this.#children].some((run) => run.operation === operation);
    return isInside && !isSibling ? active : this.#context;
  }

  /** No callback tells that the reader of a graph's stream has left, but no node starts from then on. */
  watchGraph(idleMs: number, silenceMs: number): void {
    this.#graph = this;
    this.#idle = new IdleWatch(idleMs, (exiting) => {
      // A graph that has not been aborted is waiting, as for a checkpoint or to retry a node.
      const isWaiting = this.signal?.aborted === false && Date.now() - this.#lastActive < silenceMs;
      if (isWaiting && !exiting) this.#idle?.allow(idleMs);
      else this.#abandon();
    });
  }

  /** Nor does one tell that the reader of a model's stream has left, but no more chunks arrive. */
  watchModel(silenceMs: number): void {
    this.#silenceMs = silenceMs;
    this.#idle = new IdleWatch(silenceMs, () => this.#streamedWith().#abandon());
    this.#idle.allow(THINKING_MS);
  }

  noteChunk(text: string): void {
    this.operation?.chunk();
    this.#lastActive = Date.now();
    this.#hasText ||= Boolean(text);
    this.#idle?.allow(this.#hasText ? this.#silenceMs : THINKING_MS);
  }

  /** Gives the operation for the caller to end. */
  close(): Operation | undefined {
    runs.delete(this.#id);
    this.#idle?.stop();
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
    return this.#parent && !this.#graph && runs.has(this.#parent.#id) ? this.#parent.#streamedWith() : this;
  }

  #abandon(): void {
    for (const child of this.#children) child.#abandon();
    abandoned.set(this.#id, this);
    this.close()?.cancel(this.#lastActive + 1);
  }
}

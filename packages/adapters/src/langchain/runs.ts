import type { Context } from "@opentelemetry/api";
import {
  activeOperation,
  ifOpen,
  lateBoundContext,
  type Operation,
  type StartOptions,
  settledContext,
} from "#middleware";
import { errorType, shared } from "#runtime";
import { Runs } from "../runs.js";
import { type ChildConfig, expectStorage, followStorage } from "./storage.js";

/** Shared by all handlers, so that two of them on one run record it once. */
export const runs = shared("langchain.runs", () => new Runs<LangChainRun>());

/** One of LangChain's runs. Most are a graph's plumbing, and have no operation of their own. */
export class LangChainRun {
  readonly operation: Operation | undefined;
  /** Whether it is a graph of the application's own, whose nodes get spans. */
  showsNodes = false;
  /** The context of the run's own operation, or else the context in which the run started. */
  private readonly context: Context;
  private readonly children = new Set<LangChainRun>();
  /** The graph that it is part of, which may be the run itself. */
  private graph: LangChainRun | undefined;
  /** What a model call is aborted with. A graph's is also aborted when its reader leaves. */
  private signal: AbortSignal | undefined;
  private lastModelCall: Operation | undefined;
  readonly #id: string;
  readonly #parent: LangChainRun | undefined;

  static start(
    id: string,
    parentId: string | undefined,
    begin: (options: StartOptions, parent: LangChainRun | undefined) => Operation | undefined,
  ): LangChainRun | undefined {
    if (runs.find(id)?.operation?.open) return undefined;
    followStorage(LangChainRun.#enter);
    const parent = runs.find(parentId);
    const around = parent ? parent.contextForChild() : settledContext();
    return new LangChainRun(id, parent, begin({ parent: around }, parent), around);
  }

  /** The context for the code of a node, chain or tool. A model's code runs in that of its caller. */
  static #enter({ callbacks, configurable }: ChildConfig): Context | undefined {
    const run = runs.find(callbacks?.getParentRunId?.());
    if (run?.graph) run.graph.signal ??= configurable?.__pregel_abort_signals?.externalAbortSignal;
    return run && lateBoundContext(() => (run.lastModelCall?.open ? run.lastModelCall.context : run.context));
  }

  private constructor(id: string, parent: LangChainRun | undefined, operation: Operation | undefined, around: Context) {
    this.#id = id;
    this.#parent = parent;
    this.operation = operation;
    this.context = operation?.context ?? around;
    runs.add(id, this);
    operation?.whenFinished(() => this.abandon());
    if (!parent) return;
    this.graph = parent.graph;
    parent.children.add(this);
    if (parent === this.graph) parent.operation?.idle(false);
    if (operation?.kind === "llm") parent.lastModelCall = operation;
  }

  /** The active context, if this run's own code has entered it, as with a span or an operation around the child. */
  private contextForChild(): Context {
    const operation = activeOperation();
    const isInside = (operation?.serial ?? -1) >= (activeOperation(this.context)?.serial ?? -1);
    const isSibling = ifOpen("llm", operation) && [...this.children].some((run) => run.operation === operation);
    return isInside && !isSibling ? settledContext() : this.context;
  }

  /** No callback tells that the reader of a graph's stream has left, but no node starts from then on. */
  watchGraph(showsNodes: boolean): void {
    expectStorage();
    this.showsNodes = showsNodes;
    this.graph = this;
    this.operation?.idle();
  }

  /** Nor does one tell that the reader of a model's stream has left, but no more chunks arrive. */
  watchModel(signal: AbortSignal | undefined): void {
    this.signal = signal;
    this.operation?.idle();
  }

  /** Gives the operation for the caller to end. */
  close(): Operation | undefined {
    runs.take(this.#id);
    const parent = this.#parent;
    if (parent?.children.delete(this) && parent === parent.graph && parent.children.size === 0) {
      if (parent.signal?.aborted) parent.endWithError(parent.signal.reason);
      else parent.operation?.idle();
    }
    return this.operation;
  }

  endWithError(error: unknown): void {
    const operation = this.close();
    const { is_bubble_up: isControlFlow, message = "" } = (error ?? {}) as { is_bubble_up?: boolean; message?: string };
    const abort = this.signal?.aborted ? this.signal : undefined;
    const turn = ifOpen("turn", (this.graph ?? this).operation);
    if (errorType(error) === "GraphInterrupt") turn?.noteIntervention("approval_requested");
    if (errorType(error) === "GraphRecursionError") turn?.noteIntervention("step_limit");
    // LangGraph throws to pause a graph or to route between graphs, and reports an abort as a plain Error.
    if (isControlFlow) operation?.end();
    else if (errorType(abort?.reason) === "TimeoutError") operation?.fail(abort?.reason);
    else if (abort || /^Abort(ed)?$/.test(message)) operation?.cancel();
    else operation?.fail(error);
  }

  /** For a run whose operation ended without a callback. Outside a graph, the chains around it share its stream. */
  private abandon(): void {
    if (!runs.abandon(this.#id)) return;
    for (const child of this.children) child.abandon();
    this.operation?.abandon();
    if (!this.graph) this.#parent?.abandon();
  }
}

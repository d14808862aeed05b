import { GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION } from "#conventions";
import {
  LlmCall,
  type LlmCallInput,
  MIDDLEWARE_OPTIONS,
  type MiddlewareOptions,
  TelemetryMiddleware,
  type TurnInput,
} from "#middleware";
import { attempt, errorType, knownOptions } from "#runtime";
import { DEFAULT_IDLE_MS, DEFAULT_SILENCE_MS } from "../idle.js";
import { type LangChainMessage, type LlmResult, toChatMessage, toReply } from "./messages.js";
import { Run } from "./runs.js";

interface Serialized {
  id?: string[];
  name?: string;
  kwargs?: { configuration?: { baseURL?: string } };
}

type Fields = Record<string, unknown>;

/** What LangChain passes to a start callback after the input. Its types give another order for chains than it uses. */
type ModelStart = [runId: string, parentId?: string, extra?: Fields, tags?: unknown, metadata?: Fields];
type Start = [runId: string, parentId?: string, tags?: unknown, metadata?: unknown, ...more: unknown[]];

export interface LangChainOptions extends MiddlewareOptions {
  /** How long after its last node a graph that was left or aborted is given up. 2000 by default. */
  idleTimeoutMs?: number | undefined;
  /** The same for a model that has begun to stream text, and for any other graph. 60,000 by default. */
  silenceTimeoutMs?: number | undefined;
}

/** A handler for `callbacks`, in the config of a call or of `withConfig`. */
export function traceLangChain(options: LangChainOptions = {}): LangChainTelemetry {
  return new LangChainTelemetry(
    knownOptions(options, { ...MIDDLEWARE_OPTIONS, idleTimeoutMs: true, silenceTimeoutMs: true }),
  );
}

export type { LangChainTelemetry };

class LangChainTelemetry {
  readonly name = "spanwright";
  /** In the background, a callback would see neither the right time nor the caller's context. */
  readonly awaitHandlers = true;
  readonly #middleware: TelemetryMiddleware;
  readonly #idleMs: number;
  readonly #silenceMs: number;

  constructor({
    idleTimeoutMs = DEFAULT_IDLE_MS,
    silenceTimeoutMs = DEFAULT_SILENCE_MS,
    ...options
  }: LangChainOptions) {
    this.#idleMs = idleTimeoutMs;
    this.#silenceMs = silenceTimeoutMs;
    this.#middleware = new TelemetryMiddleware(options);
  }

  handleChainStart(chain: Serialized, _inputs: unknown, ...[runId, parentId, , metadata, , runName]: Start): void {
    const run = Run.start(runId, parentId, (options, isRoot) => {
      const turn = turnOf(chain, runName as string | undefined, (metadata ?? {}) as Fields, isRoot);
      return turn && this.#middleware.startTurn(turn, options);
    });
    if (isGraph(chain)) run?.watchGraph(this.#idleMs, this.#silenceMs);
  }

  handleChatModelStart(model: Serialized, [messages = []]: LangChainMessage[][], ...start: ModelStart): void {
    this.#startModel(model, { messages: () => messages.map(toChatMessage) }, start);
  }

  handleLLMStart(model: Serialized, messages: string[], ...start: ModelStart): void {
    this.#startModel(model, { messages, operation: GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION }, start);
  }

  #startModel({ kwargs }: Serialized, input: LlmCallInput, [runId, parentId, extra, , metadata]: ModelStart): void {
    const call: LlmCallInput = {
      ...input,
      model: metadata?.ls_model_name as string | undefined,
      assumedProvider: metadata?.ls_provider as string | undefined,
      baseUrl: kwargs?.configuration?.baseURL,
      request: (extra?.invocation_params as object | undefined) ?? {},
    };
    const run = Run.start(runId, parentId, (options) => this.#middleware.startLlmCall(call, options));
    if (!run) return;
    run.signal = (extra?.options as { signal?: AbortSignal } | undefined)?.signal;
    run.watchModel(this.#silenceMs);
  }

  handleToolStart(tool: Serialized, input: string, ...[runId, parentId, , , name, callId]: Start): void {
    const call = { name: (name ?? tool.name) as string, callId: callId as string | undefined, arguments: input };
    Run.start(runId, parentId, (options) => this.#middleware.startToolExecution(call, options));
  }

  handleRetrieverStart(_retriever: unknown, query: string, ...[runId, parentId]: Start): void {
    Run.start(runId, parentId, (options) => this.#middleware.startRetrieval({ query }, options));
  }

  handleLLMNewToken(token: string, _indexes: unknown, runId: string): void {
    Run.find(runId)?.noteChunk(token);
  }

  handleChainEnd(_outputs: unknown, runId: string): void {
    Run.find(runId)?.close()?.end();
  }

  handleLLMEnd(result: LlmResult, runId: string): void {
    const call = Run.find(runId)?.close();
    call?.end(attempt(() => toReply(result, call.span.capturing)));
    const abandoned = Run.findAbandoned(runId)?.operation;
    if (abandoned instanceof LlmCall) abandoned.reportLate(attempt(() => toReply(result, false)));
  }

  handleToolEnd(output: unknown, runId: string): void {
    const tool = Run.find(runId)?.close();
    const message = (output ?? {}) as LangChainMessage;
    if (message.type === "tool" && message.status === "error") tool?.markFailed(message.content);
    tool?.end(message.type === "tool" ? message.content : output);
  }

  handleRetrieverEnd(documents: unknown, runId: string): void {
    Run.find(runId)?.close()?.end(documents);
  }

  readonly handleChainError = endWithError;
  readonly handleLLMError = endWithError;
  readonly handleToolError = endWithError;
  readonly handleRetrieverError = endWithError;

  /** Ends the spans of all runs that are still open, as cancelled. Call it before the SDK's last flush. */
  shutdown(): void {
    Run.abandonAll();
  }
}

function endWithError(error: unknown, runId: string): void {
  const run = Run.find(runId);
  const operation = run?.close();
  const { is_bubble_up: isControlFlow, message = "" } = (error ?? {}) as { is_bubble_up?: boolean; message?: string };
  const abort = run?.signal?.aborted ? run.signal : undefined;
  // LangGraph throws to pause a graph or to route between graphs, and reports an abort as a plain Error.
  if (isControlFlow) operation?.end();
  else if (errorType(abort?.reason) === "TimeoutError") operation?.fail(abort?.reason);
  else if (abort || /^Abort(ed)?$/.test(message)) operation?.cancel();
  else operation?.fail(error);
}

function isGraph({ id }: Serialized): boolean {
  return id?.includes("pregel") ?? false;
}

/** Graphs are turns, and so is a sequence or named chain that the application calls itself. The rest is plumbing. */
function turnOf(
  chain: Serialized,
  runName: string | undefined,
  metadata: Fields,
  isRoot: boolean,
): TurnInput | undefined {
  const { lc_agent_name: agentName, ls_integration: integration, thread_id: threadId } = metadata;
  if (!isGraph(chain) && !(isRoot && (runName || chain.id?.at(-1) === "RunnableSequence"))) return undefined;
  const isAgent = isGraph(chain) && (agentName ? agentName === runName : integration === "langchain_create_agent");
  return {
    agentName: runName === "LangGraph" ? undefined : runName,
    workflow: !isAgent,
    conversationId: threadId === undefined ? undefined : String(threadId),
    merge: isRoot,
  };
}

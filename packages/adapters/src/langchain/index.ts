import {
  ifOpen,
  type LlmCall,
  type LlmCallInput,
  type MiddlewareOptions,
  TelemetryMiddleware,
  type TurnInput,
} from "#middleware";
import { type LangChainMessage, type LlmResult, readLlmResult, readNewToken, toChatMessage } from "#providers";
import { LangChainRun, runs } from "./runs.js";

interface Serialized {
  id?: string[];
  name?: string;
  kwargs?: { configuration?: { baseURL?: string } };
}

type Fields = Record<string, unknown>;

/** What LangChain passes to a start callback after the input. Its types give another order for chains than it uses. */
type ModelStart = [runId: string, parentId?: string, extra?: Fields, tags?: unknown, metadata?: Fields];
type Start = [runId: string, parentId?: string, tags?: unknown, metadata?: unknown, ...more: unknown[]];

/** A handler for `callbacks`, in the config of a call or of `withConfig`. */
export function traceLangChain(options: MiddlewareOptions = {}): LangChainTelemetry {
  return new LangChainTelemetry(options);
}

export type { LangChainTelemetry };

class LangChainTelemetry {
  readonly name = "spanwright";
  /** In the background, a callback would see neither the right time nor the caller's context. */
  readonly awaitHandlers = true;
  readonly #middleware: TelemetryMiddleware;

  constructor(options: MiddlewareOptions) {
    this.#middleware = new TelemetryMiddleware(options);
  }

  handleChainStart(chain: Serialized, _inputs: unknown, ...[runId, parentId, , metadata, , runName]: Start): void {
    let turn: TurnInput | undefined;
    const run = LangChainRun.start(runId, parentId, (options, parent) => {
      turn = turnOf(chain, runName as string | undefined, (metadata ?? {}) as Fields, parent);
      return turn && this.#middleware.startTurn(turn, options);
    });
    if (isGraph(chain)) run?.watchGraph(turn?.workflow === true);
  }

  handleChatModelStart(model: Serialized, [messages = []]: LangChainMessage[][], ...start: ModelStart): void {
    this.#startModel(model, { messages: () => messages.map(toChatMessage) }, start);
  }

  handleLLMStart(model: Serialized, messages: string[], ...start: ModelStart): void {
    this.#startModel(model, { messages, operation: "text_completion" }, start);
  }

  #startModel({ kwargs }: Serialized, input: LlmCallInput, [runId, parentId, extra, , metadata]: ModelStart): void {
    const call: LlmCallInput = {
      ...input,
      model: metadata?.ls_model_name as string | undefined,
      assumedProvider: metadata?.ls_provider as string | undefined,
      baseUrl: kwargs?.configuration?.baseURL,
      request: (extra?.invocation_params as object | undefined) ?? {},
    };
    const run = LangChainRun.start(runId, parentId, (options) => this.#middleware.startLlmCall(call, options));
    run?.watchModel((extra?.options as { signal?: AbortSignal } | undefined)?.signal);
  }

  handleToolStart(tool: Serialized, input: string, ...[runId, parentId, , , name, callId]: Start): void {
    const call = { name: (name ?? tool.name) as string, callId: callId as string | undefined, arguments: input };
    LangChainRun.start(runId, parentId, (options) => this.#middleware.startToolExecution(call, options));
  }

  handleRetrieverStart(_retriever: unknown, query: string, ...[runId, parentId]: Start): void {
    LangChainRun.start(runId, parentId, (options) => this.#middleware.startRetrieval({ query }, options));
  }

  handleLLMNewToken(token: string, _indexes: unknown, runId: string, ...[, , fields]: unknown[]): void {
    const call = ifOpen("llm", runs.find(runId)?.operation);
    call?.readChunk(readNewToken, { ...Object(fields), token });
    call?.idle();
  }

  handleChainEnd(_outputs: unknown, runId: string): void {
    runs.find(runId)?.close()?.end();
  }

  handleLLMEnd(result: LlmResult, runId: string): void {
    const call = runs.find(runId)?.close() as LlmCall | undefined;
    call?.reportLate(result, readLlmResult);
    call?.readReply(readLlmResult, result);
    call?.end();
  }

  handleToolEnd(output: unknown, runId: string): void {
    const tool = runs.find(runId)?.close();
    const message = (output ?? {}) as LangChainMessage;
    if (message.type === "tool" && message.status === "error") tool?.markFailed(message.content);
    tool?.end(message.type === "tool" ? message.content : output);
  }

  handleRetrieverEnd(documents: unknown, runId: string): void {
    runs.find(runId)?.close()?.end(documents);
  }

  readonly handleChainError = endWithError;
  readonly handleLLMError = endWithError;
  readonly handleToolError = endWithError;
  readonly handleRetrieverError = endWithError;

  /** Ends the spans of all runs that are still unread. */
  shutdown(): void {
    this.#middleware.shutdown();
  }
}

const endWithError = (error: unknown, runId: string): void => runs.find(runId)?.endWithError(error);

function isGraph({ id }: Serialized): boolean {
  return id?.includes("pregel") ?? false;
}

/** Graphs are turns, as are the nodes of any but an agent's, and a sequence or named chain that the application calls. */
function turnOf(
  chain: Serialized,
  runName: string | undefined,
  metadata: Fields,
  parent: LangChainRun | undefined,
): TurnInput | undefined {
  const { lc_agent_name: agentName, ls_integration: integration, thread_id: threadId } = metadata;
  const isRoot = !parent;
  const isNode = parent?.showsNodes && runName === metadata.langgraph_node && !runName?.startsWith("__");
  if (!isGraph(chain) && !isNode && !(isRoot && (runName || chain.id?.at(-1) === "RunnableSequence"))) return undefined;
  const isAgent = isGraph(chain) && (agentName ? agentName === runName : integration === "langchain_create_agent");
  return {
    agentName: runName === "LangGraph" ? undefined : runName,
    workflow: !isAgent,
    conversationId: threadId === undefined ? undefined : String(threadId),
    merge: isRoot,
  };
}

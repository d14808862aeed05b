import { attempt, type Telemetry } from "#runtime";
import { abandonAll } from "#runtime/deadline";
import { Embeddings, type EmbeddingsInput } from "./operations/embeddings.js";
import { HumanInput, type HumanInputRequest } from "./operations/human-input.js";
import { LlmCall, type LlmCallInput } from "./operations/llm-call.js";
import { Retrieval, type RetrievalInput } from "./operations/retrieval.js";
import { ToolExecution, type ToolInput } from "./operations/tool.js";
import { Turn, type TurnInput } from "./operations/turn.js";
import { type MiddlewareOptions, resolveSettings, type Settings, UNKNOWN } from "./options.js";
import { type Placement, placeOf, type StartOptions } from "./place.js";
import { type Spend, writeUsageSpan } from "./usage.js";

type Next<Step, Result> = (operation: Step) => Result;

/** A provider's request has many more parameters than are named here. */
type LlmRequest = LlmCallInput | (LlmCallInput & Record<string, unknown>);

/**
 * Traces the steps of any agent loop. Each `on…` method runs `next` inside a span and passes on what it returns or
 * throws. Each `start…` method is for a library that has only callbacks: the caller ends the operation.
 */
export class TelemetryMiddleware {
  readonly #settings: Settings;

  constructor(options: MiddlewareOptions = {}) {
    this.#settings = resolveSettings(options);
  }

  /** For builders that should write with the same settings. */
  get telemetry(): Telemetry {
    return this.#settings.telemetry;
  }

  /** If `next` gives an async iterable, a `ReadableStream` or a `Response`, the turn lasts until that is read. */
  onTurn<Result>(turn: TurnInput, next: Next<Turn, Result>): Result {
    return this.startTurn(turn).perform(next);
  }

  /** `next` gives the provider's own response or stream, or a `PlainReply`. */
  onLlmCall<Result>(call: LlmRequest, next: Next<LlmCall, Result>): Result {
    return this.startLlmCall(call).perform(next);
  }

  onToolExecution<Result>(tool: ToolInput, next: Next<ToolExecution, Result>): Result {
    return this.startToolExecution(tool).perform(next);
  }

  onHumanInput<Result>(request: HumanInputRequest, next: Next<HumanInput, Result>): Result {
    return this.startHumanInput(request).perform(next);
  }

  onEmbeddings<Result>(call: EmbeddingsInput, next: Next<Embeddings, Result>): Result {
    return this.startEmbeddings(call).perform(next);
  }

  onRetrieval<Result>(search: RetrievalInput, next: Next<Retrieval, Result>): Result {
    return this.startRetrieval(search).perform(next);
  }

  startTurn(turn: TurnInput = {}, options?: StartOptions): Turn {
    return this.#start(Turn, turn, {}, options);
  }

  startLlmCall(call: LlmRequest = {}, options?: StartOptions): LlmCall {
    return this.#start(LlmCall, call, {}, options);
  }

  startToolExecution(tool: ToolInput, options?: StartOptions): ToolExecution {
    return this.#start(ToolExecution, tool, { name: UNKNOWN }, options);
  }

  startHumanInput(request: HumanInputRequest = {}, options?: StartOptions): HumanInput {
    return this.#start(HumanInput, request, {}, options);
  }

  startEmbeddings(call: EmbeddingsInput = {}, options?: StartOptions): Embeddings {
    return this.#start(Embeddings, call, {}, options);
  }

  startRetrieval(search: RetrievalInput = {}, options?: StartOptions): Retrieval {
    return this.#start(Retrieval, search, {}, options);
  }

  /** Records tokens that no traced call holds, such as those of a compaction or an untraced worker. */
  recordUsage(spend: Spend, options?: StartOptions): void {
    attempt(() => writeUsageSpan(this.#settings, placeOf(options), spend));
  }

  /** Ends the spans of all streams in this process that are still unread. The SDK's `shutdown` does so too. */
  shutdown(): void {
    abandonAll();
  }

  /** An input that cannot be read costs the span its details, and the application nothing. */
  #start<Input, Started>(
    Start: new (settings: Settings, place: Placement, input: Input) => Started,
    input: Input,
    blank: Input,
    options: StartOptions | undefined,
  ): Started {
    const place = placeOf(options);
    return attempt(() => new Start(this.#settings, place, input)) ?? new Start(this.#settings, place, blank);
  }
}

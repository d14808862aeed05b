import {
  type Ag2ToolFields,
  ag2Tool,
  GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL,
  genAiExecuteToolDuration,
} from "#conventions";
import { type Reply, stringOf, toToolDefinitions } from "#providers";
import { attempt, type Telemetry, type TypedSpan, withoutMedia } from "#runtime";
import { fieldOf } from "#runtime/watch";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import { ifOpen, type Placement } from "../place.js";

export interface ToolInput {
  name: string;
  /** The id that the model gave the call. */
  callId?: string | undefined;
  /** A structure, or the model's own text. */
  arguments?: unknown;
  /** `function` by default. */
  type?: string | undefined;
  description?: string | undefined;
  /** For a hand-off: the agent that takes over. */
  transferTo?: string | undefined;
}

/** The `error.type` of a failure that a tool returns, as in MCP. */
export const TOOL_ERROR = "tool_error";

const OTHER_TOOL = "_OTHER";
const MAX_LABELS = 128;
/** For names that have only ever failed, where it is not known which tools exist. */
const MAX_DOUBTFUL_LABELS = 16;

export class ToolExecution extends Operation<Ag2ToolFields> {
  readonly kind = "tool";
  readonly name: string;
  readonly callId: string | undefined;
  readonly #type: string | undefined;
  #lastChunk: unknown;
  #transfers: boolean;

  constructor(settings: Settings, place: Placement, input: ToolInput) {
    const { around } = place;
    const transferTargetName = stringOf(input.transferTo);
    const fields = {
      toolName: stringOf(input.name) ?? UNKNOWN,
      toolCallId: stringOf(input.callId),
      toolType: stringOf(input.type),
      toolDescription: stringOf(input.description),
      agentName: around ? undefined : settings.agentName,
      transferMode: transferTargetName && GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL,
      transferTargetName,
    };
    const outer = ifOpen("tool", around);
    const host = outer?.isSameCall(settings, fields) ? outer : undefined;
    if (!host) fields.toolType ??= "function";
    super(settings, place, host ?? ag2Tool.start(settings.telemetry, fields, place));
    this.name = fields.toolName;
    this.callId = fields.toolCallId ?? host?.callId;
    this.#type = fields.toolType;
    this.#transfers = transferTargetName !== undefined;
    if (host) host.span.set(fields);
    else if (this.turn) this.turn.toolCalls++;
    if (this.span.capturing) attempt(() => this.span.set({ toolCallArguments: withoutMedia(input.arguments) }));
  }

  /** Names the agent that it hands work to, unless it has one. */
  noteTransfer(transferTargetName: string | undefined, transferMode: Ag2ToolFields["transferMode"]): void {
    if (!this.#transfers) this.span.set({ transferMode, transferTargetName });
    this.#transfers = true;
  }

  /** Without ids, a second report through the same middleware is a tool that calls itself. */
  private isSameCall(settings: Settings, { toolName, toolCallId }: Ag2ToolFields): boolean {
    if (toolName !== this.name) return false;
    return toolCallId && this.callId ? toolCallId === this.callId : settings !== this.settings;
  }

  override markFailed(
    error?: unknown,
    type: string | undefined = error instanceof Error ? undefined : TOOL_ERROR,
  ): void {
    super.markFailed(error, type);
  }

  /** Of a tool that yields its progress, the last value is the result. */
  override chunk(chunk?: unknown): void {
    this.#lastChunk = chunk;
  }

  override end(result: unknown = this.failure || this.cancelled ? undefined : this.#lastChunk, endTime?: number): void {
    super.end(result, endTime);
  }

  protected read(result: unknown): void {
    if (result instanceof Error) this.markFailed(result);
    else if (this.span.capturing) this.span.set({ toolCallResult: withoutMedia(result) });
    if (fieldOf(result, "isError") === true) this.markFailed();
  }

  /** A model can make up any number of names, and each would start a time series. */
  #label(): string {
    const { toolLabels } = this.settings;
    const offered = this.turn?.offeredTools;
    if (toolLabels.has(this.name)) return this.name;
    const isOffered =
      Array.isArray(offered) && toToolDefinitions(offered).some((tool) => Object(tool).name === this.name);
    const isDoubtful = this.failure && !isOffered;
    if (isDoubtful && Array.isArray(offered)) return OTHER_TOOL;
    if (toolLabels.size >= (isDoubtful ? MAX_DOUBTFUL_LABELS : MAX_LABELS)) return OTHER_TOOL;
    toolLabels.add(this.name);
    return this.name;
  }

  protected record(seconds: number): void {
    const { telemetry, agentName } = this.settings;
    if (!genAiExecuteToolDuration.enabled(telemetry)) return;
    const fields = {
      toolName: this.#label(),
      toolType: this.#type,
      agentName: this.turn?.agentName ?? agentName,
      errorType: this.span.errorType,
    };
    genAiExecuteToolDuration.record(telemetry, seconds, fields, this.context);
  }
}

/** A response tells that a hosted tool ran but not when, so its span is an instant at the end of the call. */
export function writeHostedTools(telemetry: Telemetry, parent: TypedSpan, reply: Reply, time?: number): void {
  for (const { name, callId, arguments: input, result, failed } of reply.hostedTools) {
    const fields = { toolName: stringOf(name) ?? UNKNOWN, toolType: "extension", toolCallId: stringOf(callId) };
    const span = ag2Tool.start(telemetry, fields, { parent, startTime: time });
    if (reply.keepsContent) span.set({ toolCallArguments: withoutMedia(input), toolCallResult: withoutMedia(result) });
    if (failed) span.fail(undefined, { type: TOOL_ERROR, exception: false });
    span.end(time);
  }
}

import {
  type Ag2ToolFields,
  ag2Tool,
  GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL,
  genAiExecuteToolDuration,
} from "#conventions";
import { attempt, withoutMedia } from "#runtime";
import { fieldOf } from "../members.js";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import type { Place } from "../place.js";
import { textOf } from "../values.js";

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

export class ToolExecution extends Operation<Ag2ToolFields> {
  readonly name: string;
  readonly callId: string | undefined;
  readonly #type: string | undefined;
  #lastChunk: unknown;

  static start(settings: Settings, place: Place, input: ToolInput): ToolExecution {
    const { around } = place;
    const transferTargetName = textOf(input.transferTo);
    const fields = {
      toolName: textOf(input.name) ?? UNKNOWN,
      toolCallId: textOf(input.callId),
      toolType: textOf(input.type),
      toolDescription: textOf(input.description),
      agentName: around ? undefined : settings.agentName,
      transferMode: transferTargetName && GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL,
      transferTargetName,
    };
    if (around instanceof ToolExecution && around.#isSameCall(settings, fields)) {
      around.span.set(fields);
      return new ToolExecution(settings, place, around, fields).#withArguments(input);
    }
    fields.toolType ??= "function";
    const tool = new ToolExecution(settings, place, ag2Tool.start(settings.telemetry, fields, place), fields);
    if (tool.turn) tool.turn.toolCalls++;
    return tool.#withArguments(input);
  }

  private constructor(
    settings: Settings,
    place: Place,
    span: ToolExecution["span"] | ToolExecution,
    fields: Ag2ToolFields,
  ) {
    super(settings, place, span);
    this.name = fields.toolName;
    this.callId = fields.toolCallId ?? this.host?.callId;
    this.#type = fields.toolType;
  }

  #withArguments(input: ToolInput): this {
    if (this.span.capturing) attempt(() => this.span.set({ toolCallArguments: withoutMedia(input.arguments) }));
    return this;
  }

  /** Without ids, a second report through the same middleware is a tool that calls itself. */
  #isSameCall(settings: Settings, { toolName, toolCallId }: Ag2ToolFields): boolean {
    if (!this.open || toolName !== this.name) return false;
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

  override end(result: unknown = this.#lastChunk, endTime?: number): void {
    super.end(result, endTime);
  }

  protected read(result: unknown): void {
    if (result instanceof Error) this.markFailed(result);
    else if (this.span.capturing) this.span.set({ toolCallResult: withoutMedia(result) });
    if (fieldOf(result, "isError") === true) this.markFailed();
  }

  protected record(seconds: number): void {
    const { telemetry, agentName } = this.settings;
    if (!genAiExecuteToolDuration.enabled(telemetry)) return;
    const fields = {
      toolName: this.name,
      toolType: this.#type,
      agentName: this.turn?.agentName ?? agentName,
      errorType: this.span.errorType,
    };
    genAiExecuteToolDuration.record(telemetry, seconds, fields, this.context);
  }
}

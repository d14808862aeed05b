import { ag2Tool } from "#conventions";
import { type Telemetry, type TypedSpan, withoutMedia } from "#runtime";
import { TOOL_ERROR } from "../operations/tool.js";
import { UNKNOWN } from "../options.js";
import type { HostedTool } from "../replies/reply.js";
import { textOf } from "../values.js";

/** A response tells that a hosted tool ran but not when, so its span is an instant at the end of the call. */
export function writeHostedTool(telemetry: Telemetry, parent: TypedSpan, tool: HostedTool, time?: number): void {
  const fields = { toolName: textOf(tool.name) ?? UNKNOWN, toolType: "extension", toolCallId: textOf(tool.callId) };
  const span = ag2Tool.start(telemetry, fields, { parent, startTime: time });
  if (span.capturing) {
    span.set({ toolCallArguments: withoutMedia(tool.arguments), toolCallResult: withoutMedia(tool.result) });
  }
  if (tool.failed) span.fail(undefined, { type: TOOL_ERROR, exception: false });
  span.end(time);
}

import { crc32 } from "node:zlib";
import { messages } from "./anthropic.js";
import { MARK, pieces, ANTHROPIC_USAGE as USAGE } from "./script.js";

/** One message of AWS's event stream encoding. */
function frame(event) {
  const [[name, payload]] = Object.entries(event);
  const kind = name.endsWith("Exception") ? "exception" : "event";
  const headers = Buffer.concat(
    Object.entries({ ":message-type": kind, [`:${kind}-type`]: name }).map(([key, value]) =>
      Buffer.from([key.length, ...Buffer.from(key), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const withChecksum = (bytes) => Buffer.concat([bytes, number(crc32(bytes))]);
  const prelude = withChecksum(Buffer.concat([number(16 + headers.length + body.length), number(headers.length)]));
  return withChecksum(Buffer.concat([prelude, headers, body]));
}

const BEDROCK = {
  usage: USAGE,
  counts: ["cacheRead", "cacheWrite"],
  streamType: "application/vnd.amazon.eventstream",
  frame,
  errorEvent: { modelStreamErrorException: { message: MARK } },
};

export const converse = {
  ...BEDROCK,
  errorBody: { stopReason: "malformed_model_output" },
  read: (request) => ({
    tools: (request.toolConfig?.tools ?? []).map(({ toolSpec }) => toolSpec.name),
    hasToolResult: request.messages.flatMap(({ content }) => content).some(({ toolResult }) => toolResult),
  }),
  whole({ text, calls, usage = USAGE }) {
    const content = calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } }));
    return {
      output: { message: { role: "assistant", content: text ? [{ text }] : content } },
      stopReason: text ? "end_turn" : "tool_use",
      usage: {
        inputTokens: usage.input - usage.cacheRead - usage.cacheWrite,
        cacheReadInputTokens: usage.cacheRead,
        cacheWriteInputTokens: usage.cacheWrite,
        outputTokens: usage.output,
        totalTokens: usage.input + usage.output,
      },
    };
  },
  *events(reply) {
    const { output, stopReason, usage } = this.whole(reply);
    yield { messageStart: { role: "assistant" } };
    for (const [contentBlockIndex, { text, toolUse }] of output.message.content.entries()) {
      const { input, ...call } = toolUse ?? {};
      if (toolUse) yield { contentBlockStart: { contentBlockIndex, start: { toolUse: call } } };
      for (const piece of pieces(text ?? JSON.stringify(input))) {
        yield {
          contentBlockDelta: { contentBlockIndex, delta: text ? { text: piece } : { toolUse: { input: piece } } },
        };
      }
      yield { contentBlockStop: { contentBlockIndex } };
    }
    yield { messageStop: { stopReason } };
    yield { metadata: { usage } };
  },
};

/** InvokeModel, for one of Anthropic's models. */
export const invoke = {
  ...BEDROCK,
  counts: messages.counts,
  read: messages.read,
  errorBody: messages.errorBody,
  whole: (reply) => messages.whole(reply),
  *events(reply) {
    for (const event of messages.events(reply)) yield { chunk: { bytes: btoa(JSON.stringify(event)) } };
  },
};

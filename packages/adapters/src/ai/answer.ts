import type { HostedTool, PlainReply } from "#middleware";
import type { Ending, ModelResult, Part } from "./events.js";

/** Collects a provider's answer, in the AI SDK's terms, into the middleware's plain form. */
export class Answer {
  readonly reply: PlainReply & { hostedTools: HostedTool[] } = { hostedTools: [] };
  /** Absent if content is not recorded. */
  readonly #content: Part[] | undefined;

  constructor(keepsContent: boolean) {
    this.#content = keepsContent ? [] : undefined;
  }

  addResult(result: ModelResult): void {
    this.reply.id = result.response?.id;
    this.reply.model = result.response?.modelId;
    for (const part of result.content ?? []) this.add(part);
    this.#addEnding(result);
  }

  add(part: Part): void {
    switch (part.type) {
      case "text-delta":
      case "reasoning-delta":
        if (this.#content) this.#addDelta(part.type === "text-delta" ? "text" : "reasoning", part);
        return;
      case "response-metadata":
        this.reply.id = part.id ?? this.reply.id;
        this.reply.model = part.modelId ?? this.reply.model;
        return;
      case "finish":
        this.#addEnding(part);
        return;
      case "tool-call":
      case "tool-result":
        this.#addToolPart(part);
        return;
      case "text":
      case "reasoning":
      case "file":
        this.#keep(part);
    }
  }

  #keep(part: Part): void {
    if (!this.#content) return;
    this.#content.push(part);
    this.reply.messages ??= [{ role: "assistant", content: this.#content }];
  }

  #addDelta(type: string, { delta = "" }: Part): void {
    const last = this.#content?.at(-1);
    if (last?.type === type) last.text += delta;
    else this.#keep({ type, text: delta });
  }

  /** A provider gives results only for the tools that it ran itself. */
  #addToolPart(part: Part): void {
    const { type, toolCallId: callId, toolName: name = "", providerExecuted } = part;
    const recorded = this.#content ? part : undefined;
    if (type === "tool-call") {
      this.#keep(part);
      if (providerExecuted) this.reply.hostedTools.push({ name, callId, arguments: recorded?.input });
      return;
    }
    this.#keep({ ...part, providerExecuted: true });
    const tool = this.reply.hostedTools.findLast((hosted) => hosted.callId === callId);
    if (tool) Object.assign(tool, { result: recorded?.result, failed: part.isError });
  }

  #addEnding({ finishReason, usage }: Ending): void {
    this.reply.finishReason = finishReason?.unified === "other" ? (finishReason.raw ?? "other") : finishReason?.unified;
    this.reply.usage = {
      inputTokens: usage?.inputTokens?.total,
      outputTokens: usage?.outputTokens?.total,
      cacheReadTokens: usage?.inputTokens?.cacheRead,
      cacheWriteTokens: usage?.inputTokens?.cacheWrite,
      reasoningTokens: usage?.outputTokens?.reasoning,
    };
  }
}

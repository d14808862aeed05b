import { finishReason, reconcileTokens, type TokenCounts, type TokenRule, tokenRule } from "#model";
import { countOf, stringOf, sumOf } from "./values.js";

export interface Usage {
  /** Includes the tokens read from and written to the cache. */
  inputTokens?: number | undefined;
  /** Includes reasoning tokens. */
  outputTokens?: number | undefined;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
  reasoningTokens?: number | undefined;
}

/** A tool that the provider ran during a model call. */
export interface HostedTool {
  name: string;
  callId?: string | undefined;
  arguments?: unknown;
  result?: unknown;
  failed?: boolean | undefined;
}

/** What a model answered, for a provider whose own response the middleware cannot read. */
export interface PlainReply {
  provider?: string | undefined;
  model?: string | undefined;
  id?: string | undefined;
  /** One for each choice, in the provider's words or the conventions'. */
  finishReasons?: string[] | undefined;
  finishReason?: string | undefined;
  usage?: Usage | undefined;
  /** One for each choice, in the conventions' shape or that of a known provider. */
  messages?: readonly unknown[] | undefined;
  hostedTools?: HostedTool[] | undefined;
}

/** How many tokens of a count are text, images or audio. */
export type Modalities = Partial<Record<"text" | "image" | "audio", number | undefined>>;

/** From Gemini's lists. */
export function byModality(list: { modality?: string; tokenCount?: number; tokens?: number }[] = []): Modalities {
  return Object.fromEntries(list.map((entry) => [entry.modality?.toLowerCase(), entry.tokenCount ?? entry.tokens]));
}

const COUNTS = ["input", "output", "cacheRead", "cacheWrite", "reasoning", "total"] as const;

/** What is known so far of a model's answer. Readers add to it, from a whole response or chunk by chunk. */
export class Reply {
  /** Whether to keep what the model says. Without it, reading a stream takes no memory. */
  keepsContent: boolean;
  /** The provider that the reply names, and the one whose format it is in. */
  provider: string | undefined;
  format: string | undefined;
  apiType: string | undefined;
  model: string | undefined;
  id: string | undefined;
  serviceTier: string | undefined;
  systemFingerprint: string | undefined;
  /** As reported, with how the format counts them if it has a way of its own. */
  counts: TokenCounts | undefined;
  rule: TokenRule | undefined;
  private earlier: TokenCounts | undefined;
  modalities: Partial<Record<"input" | "output" | "cacheRead", Modalities>> | undefined;
  /** Whether the client made earlier requests for this answer, whose tokens it does not tell. */
  hidesRequests = false;
  /** Whether it has asked for a tool that the application is to run. */
  wantsTool = false;
  /** Whether the provider has summarised the history. */
  compacted = false;
  /** Whether what was reported as a stream turned out to be one whole answer. */
  cameWhole = false;
  /** Whether the model has begun to answer. A stream's opening events are not yet an answer. */
  hasOutput = false;
  /** Of embeddings. */
  dimensions: number | undefined;
  /** A failure that the provider reports in the body. */
  error: { type: string; message: unknown } | undefined;
  /** By the choice's index, as are `messages`. */
  finishReasons: string[] = [];
  messages: unknown[] = [];
  hostedTools: HostedTool[] = [];

  constructor(keepsContent: boolean) {
    this.keepsContent = keepsContent;
  }

  /** The message of one choice, for a reader to build up. */
  draft<Message>(index: number, empty: () => Message): Message {
    this.messages[index] ??= empty();
    return this.messages[index] as Message;
  }

  /** The content blocks of an answer that has one choice. */
  blocks<Block>(): Block[] {
    return this.draft(0, () => ({ role: "assistant", content: [] })).content;
  }

  append(block: object): void {
    this.hasOutput = true;
    if (this.keepsContent) this.blocks().push({ ...block });
  }

  appendText(type: "text" | "reasoning", text: string | undefined): void {
    if (!text) return;
    this.hasOutput = true;
    if (!this.keepsContent) return;
    const last = this.blocks<{ type: string; text: string }>().at(-1);
    if (last?.type === type) last.text += text;
    else this.append({ type, text });
  }

  /** Keeps the tokens of the response so far, to which those of the next are added. */
  startNextResponse(): void {
    this.earlier = this.tokens(this.format);
    this.counts = {};
    this.wantsTool = false;
    this.finishReasons = [];
  }

  /** For a format that gives the same reason for a call to a tool as for an answer. */
  finish(reason: string, index = 0): void {
    this.finishReasons[index] = this.wantsTool && finishReason(reason) === "stop" ? "tool_call" : reason;
  }

  /** Takes an error as any provider words it. Its text is content, and its code is not. */
  noteError(error: unknown): void {
    const { code, status, type, message = stringOf(error) } = Object(error);
    const word = [code, status, type].find((value) => typeof value === "string" && /^[\w.-]{1,64}$/.test(value));
    this.error ??= { type: word ?? countOf(code)?.toString() ?? "_OTHER", message };
  }

  noteToolResult(callId: string | undefined, result: unknown, failed: boolean | undefined): void {
    const tool = this.hostedTools.findLast((hosted) => hosted.callId === callId);
    if (tool) Object.assign(tool, { result, failed });
  }

  /** The counts as the conventions mean them. This is the one place where they are held against the total. */
  tokens(provider: string | undefined): TokenCounts {
    const { input, output, cacheRead, cacheWrite, reasoning, total } = this.counts ?? {};
    const counts = {
      input: countOf(input),
      output: countOf(output),
      cacheRead: countOf(cacheRead),
      cacheWrite: countOf(cacheWrite),
      reasoning: countOf(reasoning),
      total: countOf(total),
    };
    // In a format that is not its own, a provider's way of counting shows only against its total.
    const guess = counts.total === undefined ? {} : { reasoning: tokenRule(provider).reasoning };
    const tokens = reconcileTokens(counts, this.rule ?? guess);
    if (this.earlier) for (const name of COUNTS) tokens[name] = sumOf(tokens[name], this.earlier[name]);
    return tokens;
  }
}

/** Lists by index stay dense enough to walk, whatever index a server sends. */
export const indexOf = (value: unknown): number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < 4096 ? (value as number) : 0;

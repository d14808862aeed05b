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

/** What is known so far of a model's answer. Readers add to it, from a whole response or chunk by chunk. */
export class Reply {
  /** Whether to keep what the model says. Without it, reading a stream takes no memory. */
  readonly keepsContent: boolean;
  /** The provider that the reply names, and the one whose format it is in. */
  provider: string | undefined;
  format: string | undefined;
  apiType: string | undefined;
  model: string | undefined;
  id: string | undefined;
  serviceTier: string | undefined;
  systemFingerprint: string | undefined;
  usage: Usage | undefined;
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
}

/** Lists by index stay dense enough to walk, whatever index a server sends. */
export const indexOf = (value: unknown): number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < 4096 ? (value as number) : 0;

// The parts of the OpenAI Agents SDK that the adapter uses.
import type { Storage } from "../storage.js";

export interface AgentsSpan {
  readonly spanId: string;
  readonly parentId: string | null;
  readonly error: { message: string; data?: { error?: unknown } } | null;
  readonly spanData: SpanData;
}

export interface SpanUsage {
  input_tokens?: number;
  output_tokens?: number;
  cached_input_tokens?: number;
  cache_write_input_tokens?: number;
}

export interface SpanData {
  type: string;
  name?: string;
  input?: unknown;
  output?: unknown;
  model?: string;
  model_config?: { provider?: string; base_url?: string };
  usage?: SpanUsage;
  triggered?: boolean;
  to_agent?: string;
  _input?: unknown;
  _response?: unknown;
}

export interface Processor {
  onTraceStart(): Promise<void>;
  onTraceEnd(): Promise<void>;
  onSpanStart(span: AgentsSpan): Promise<void>;
  onSpanEnd(span: AgentsSpan): Promise<void>;
  shutdown(): Promise<void>;
  forceFlush(): Promise<void>;
}

/** The SDK changes `span` in place as its spans start and end. */
export interface Store {
  span?: AgentsSpan;
}

export interface AgentsSdk {
  addTraceProcessor(processor: Processor): void;
  setTraceProcessors(processors: Processor[]): void;
  setTracingDisabled(disabled: boolean): void;
  setTracingContextStorage(storage: Storage<Store>): void;
  getCurrentTrace(): { groupId?: string | null } | null;
}

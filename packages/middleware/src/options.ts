import { ATTR_GEN_AI_TOOL_CALL_RESULT } from "#conventions";
import { providerName } from "#providers";
import {
  createTelemetry,
  knownOptions,
  type OptionNames,
  TELEMETRY_OPTIONS,
  type Telemetry,
  type TelemetryOptions,
} from "#runtime";
import { toMessageEvents } from "./message-events.js";

export interface MiddlewareOptions extends TelemetryOptions {
  /** `unknown` by default. */
  agentName?: string | undefined;
  /** By default the provider is read from each response. */
  providerName?: string | undefined;
  /** For calls that name no model. */
  modelName?: string | undefined;
  /** The most of a tool's result that is captured: 8192 by default, `null` for no limit but `maxContentBytes`. */
  maxToolResultChars?: number | null | undefined;
  /** How long a stream may go unread before its spans are ended. Ten minutes by default. */
  abandonAfterMs?: number | undefined;
}

export const MIDDLEWARE_OPTIONS: OptionNames<MiddlewareOptions> = {
  ...TELEMETRY_OPTIONS,
  agentName: true,
  providerName: true,
  modelName: true,
  maxToolResultChars: true,
  abandonAfterMs: true,
};

/** What every operation of one middleware works with. */
export interface Settings {
  telemetry: Telemetry;
  agentName: string | undefined;
  /** What a turn without a name is called. */
  unnamedAgent: string | undefined;
  provider: string | undefined;
  model: string | undefined;
  /** Python AG2's readers need OpenAI's message shape and a usage span for each call. */
  writesAg2Python: boolean;
  abandonAfterMs: number;
  /** The names that the tools' metric has had. */
  toolLabels: Set<string>;
}

/** Stands for a name that the conventions require and nobody gave. */
export const UNKNOWN = "unknown";

const VERSIONS_THAT_NAME_EVERY_AGENT = ["gen-ai@1.36", "gen-ai@1.41", "ag2-python"];

export function resolveSettings(given: MiddlewareOptions): Settings {
  const {
    agentName,
    providerName: provider,
    modelName,
    maxToolResultChars = 8192,
    abandonAfterMs = 600_000,
    ...options
  } = knownOptions(given, MIDDLEWARE_OPTIONS);
  const telemetry = createTelemetry({
    ...options,
    maxContentChars: { [ATTR_GEN_AI_TOOL_CALL_RESULT]: maxToolResultChars ?? undefined, ...options.maxContentChars },
  });
  return {
    telemetry: telemetry.semconv === "gen-ai@1.36" ? { ...telemetry, reshapeLog: toMessageEvents } : telemetry,
    unnamedAgent: VERSIONS_THAT_NAME_EVERY_AGENT.includes(telemetry.semconv) ? UNKNOWN : undefined,
    agentName: agentName || undefined,
    provider: provider ? providerName(provider) : undefined,
    model: modelName || undefined,
    writesAg2Python: telemetry.semconv === "ag2-python",
    abandonAfterMs,
    toolLabels: new Set(),
  };
}

import {
  GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC as ANTHROPIC,
  GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI as AZURE_OPENAI,
  GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK as BEDROCK,
  GEN_AI_PROVIDER_NAME_VALUE_DEEPSEEK as DEEPSEEK,
  GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI as GEMINI,
  GEN_AI_PROVIDER_NAME_VALUE_GROQ as GROQ,
  GEN_AI_PROVIDER_NAME_VALUE_MISTRAL as MISTRAL,
  GEN_AI_PROVIDER_NAME_VALUE_MOONSHOT_AI as MOONSHOT,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI as OPENAI,
  GEN_AI_PROVIDER_NAME_VALUE_PERPLEXITY as PERPLEXITY,
  GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI as VERTEX,
  GEN_AI_PROVIDER_NAME_VALUE_X_AI as X_AI,
} from "#conventions";
import { providerName } from "#providers";
import { Recent } from "#runtime/envelopes";
import type { Settings } from "./options.js";
import { textOf } from "./values.js";

/** Where a call goes. */
export interface Target {
  /** The middleware's `providerName` by default. */
  provider?: string | undefined;
  /** For adapters: the provider, unless the application or the address names another. */
  assumedProvider?: string | undefined;
  /** Only its host and port are recorded. */
  baseUrl?: string | undefined;
}

export interface Server {
  serverAddress?: string;
  serverPort?: number;
  provider?: string | undefined;
}

/** Many providers serve OpenAI's format, so the host says more than the client does. */
const PROVIDER_HOSTS: [RegExp, string][] = [
  [/\.openai\.com$/, OPENAI],
  [/\.anthropic\.com$/, ANTHROPIC],
  [/\.(openai|cognitiveservices)\.azure\.com$/, AZURE_OPENAI],
  [/^bedrock.*\.(amazonaws\.com|api\.aws)$/, BEDROCK],
  [/^generativelanguage\.googleapis\.com$/, GEMINI],
  [/aiplatform\.googleapis\.com$/, VERTEX],
  [/\.deepseek\.com$/, DEEPSEEK],
  [/\.groq\.com$/, GROQ],
  [/\.mistral\.ai$/, MISTRAL],
  [/\.moonshot\.(ai|cn)$/, MOONSHOT],
  [/\.perplexity\.ai$/, PERPLEXITY],
  [/\.x\.ai$/, X_AI],
];

const NO_SERVER: Server = {};
const servers = /* @__PURE__ */ new Recent<Server>(64);
const providers = /* @__PURE__ */ new Recent<string>(64);

function remembered<Value>(cache: Recent<Value>, key: string, compute: (key: string) => Value): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = compute(key);
  cache.set(key, value);
  return value;
}

function parseServer(url: string): Server {
  if (!URL.canParse(url)) return NO_SERVER;
  const { hostname, port, protocol } = new URL(url);
  if (!hostname) return NO_SERVER;
  return {
    serverAddress: hostname.replace(/^\[|\]$/g, ""),
    serverPort: Number(port) || (/^(http|ws):$/.test(protocol) ? 80 : 443),
    provider: PROVIDER_HOSTS.find(([host]) => host.test(hostname))?.[1],
  };
}

/** The host and port of a URL, without its path or credentials, and the provider that is known to serve there. */
export function serverAt(url: unknown): Server {
  return url ? remembered(servers, String(url), parseServer) : NO_SERVER;
}

/** The conventions' name for a provider. */
export function knownAs(word: unknown): string | undefined {
  return textOf(word) && remembered(providers, word as string, providerName);
}

/** What is known of a call's provider and server, which may grow as other layers and the response tell more. */
export class Endpoint {
  /** The provider that the application named, and the best guess otherwise. */
  #named: string | undefined;
  #assumed: string | undefined;
  serverAddress: string | undefined;
  serverPort: number | undefined;

  get provider(): string | undefined {
    return this.#named ?? this.#assumed;
  }

  learn(settings: Settings, { provider, assumedProvider, baseUrl }: Target): void {
    const server = serverAt(baseUrl);
    this.#named = knownAs(provider) ?? settings.provider ?? this.#named;
    this.#assumed = server.provider ?? this.#assumed ?? knownAs(assumedProvider);
    this.serverAddress = server.serverAddress ?? this.serverAddress;
    this.serverPort = server.serverPort ?? this.serverPort;
  }
}

import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { UserError } from "#common";
import type { SignalName } from "../signals.js";
import { CONTENT_TYPES, exporterVariable, type Protocol, variableFor } from "./encoding.js";

/** Where and how to send one signal. */
export interface Destination {
  signal: SignalName;
  /** The likeliest first. The next is tried if the back end does not know a path. */
  urls: URL[];
  headers: Record<string, string>;
  /** Unless the user chose one, JSON is tried first. */
  protocol: Protocol | undefined;
  gzip: boolean;
  timeoutMs: number;
}

const GENERAL_HEADERS = "OTEL_EXPORTER_OTLP_HEADERS";
const DEFAULT_TIMEOUT_MS = 10_000;

/** How back ends end a base URL, as in `/api/public/otel`. */
const BASE_PATH = /(^|\/(otel|otlp|opentelemetry|otlphttp))$/i;

/** The endpoint, with the settings of the exporters' standard variables. */
export function destinationOf(
  endpoint: string,
  signal: SignalName,
  protocol: Protocol | undefined,
  env: NodeJS.ProcessEnv,
): Destination {
  const url = /^https?:\/\//i.test(endpoint) && URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url) throw new UserError("The endpoint must be an http or https URL, such as http://localhost:4318.");
  const setting = (name: string) => exporterVariable(name, signal, env) ?? exporterVariable(name, "traces", env);
  const chosen = protocol ?? setting("PROTOCOL") ?? "";
  const timeoutMs = Number(setting("TIMEOUT"));
  return {
    signal,
    urls: pathsFor(signal, url.pathname).map((pathname) => Object.assign(new URL(url), { pathname })),
    headers: headersIn(headersVariable(signal, url, env), env),
    protocol: Object.hasOwn(CONTENT_TYPES, chosen) ? (chosen as Protocol) : undefined,
    gzip: setting("COMPRESSION")?.toLowerCase() === "gzip",
    timeoutMs: timeoutMs > 0 ? Math.min(timeoutMs, 2 ** 31 - 1) : DEFAULT_TIMEOUT_MS,
  };
}

function pathsFor(signal: SignalName, given: string): string[] {
  const path = given.replace(/\/+$/, "");
  const stem = /^(.*)\/(?:traces|metrics|logs)$/.exec(path)?.[1];
  if (stem !== undefined) return [`${stem}/${signal}`];
  const below = `${path}/v1/${signal}`;
  // A full URL is that for spans, and says nothing of where the other signals go.
  if (path === "" || signal !== "traces") return [below];
  return BASE_PATH.test(path) || path !== given ? [below, given] : [given, below];
}

/** Never two of them: the one that is passed over may hold the key of another back end. */
function headersVariable(signal: SignalName, { origin }: URL, env: NodeJS.ProcessEnv): string {
  const ownEndpoint = env[variableFor("ENDPOINT", signal)]?.trim();
  const isElsewhere = ownEndpoint && !`${ownEndpoint}/`.startsWith(`${origin}/`);
  const variables = [...(isElsewhere ? [] : [variableFor("HEADERS", signal)]), variableFor("HEADERS", "traces")];
  return variables.find((name) => env[name]?.trim()) ?? GENERAL_HEADERS;
}

/** Reads `name=value,name=value`, with values percent-encoded. They are secrets, so no message shows one. */
function headersIn(variable: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const entries = (env[variable] ?? "").split(",").filter((entry) => entry.trim() !== "");
  return Object.fromEntries(
    entries.map((entry, at) => {
      const [, name = "", encoded = ""] = /^\s*(.*?)\s*=(.*)$/s.exec(entry) ?? [];
      const value = percentDecode(encoded.trim());
      try {
        validateHeaderName(name);
        validateHeaderValue(name, value);
      } catch {
        throw new UserError(`Entry ${at + 1} of ${variable} is not a valid header. Write name=value,name=value.`);
      }
      return [name.toLowerCase(), value];
    }),
  );
}

import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { UserError } from "#common";
import { CONTENT_TYPES, exporterVariable, type Protocol, TRACES_PATH } from "./encoding.js";

/** Where and how to send spans. */
export interface Destination {
  url: URL;
  /** The URL without what may be secret in it. */
  name: string;
  headers: Record<string, string>;
  /** Unless the user chose one, JSON is tried first. */
  protocol: Protocol | undefined;
  gzip: boolean;
  timeoutMs: number;
}

const GENERAL_HEADERS = "OTEL_EXPORTER_OTLP_HEADERS";
const TRACES_HEADERS = "OTEL_EXPORTER_OTLP_TRACES_HEADERS";
const DEFAULT_TIMEOUT_MS = 10_000;

/** The endpoint, with the settings of the exporters' standard variables. */
export function destinationOf(endpoint: string, protocol: Protocol | undefined, env: NodeJS.ProcessEnv): Destination {
  const url = /^https?:\/\//i.test(endpoint) && URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url) throw new UserError("The endpoint must be an http or https URL, such as http://localhost:4318.");
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = path.endsWith("/traces") ? path : path + TRACES_PATH;
  const chosen = protocol ?? exporterVariable("PROTOCOL", env) ?? "";
  const timeoutMs = Number(exporterVariable("TIMEOUT", env));
  return {
    url,
    name: url.origin + url.pathname,
    // Never both: the general ones may hold the key of another back end.
    headers: headersIn(env[TRACES_HEADERS]?.trim() ? TRACES_HEADERS : GENERAL_HEADERS, env),
    protocol: Object.hasOwn(CONTENT_TYPES, chosen) ? (chosen as Protocol) : undefined,
    gzip: exporterVariable("COMPRESSION", env)?.toLowerCase() === "gzip",
    timeoutMs: timeoutMs > 0 ? Math.min(timeoutMs, 2 ** 31 - 1) : DEFAULT_TIMEOUT_MS,
  };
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

import { memoize } from "#common";
import { providerAt } from "#model";

export interface Server {
  serverAddress?: string;
  serverPort?: number;
  provider?: string | undefined;
}

/** The host and port of a URL, without its path or credentials, and the provider that is known to serve there. */
export function serverAt(url: unknown): Server {
  return parseServer(String(url));
}

const parseServer = /* @__PURE__ */ memoize((url: string): Server => {
  const { hostname, port, protocol = "" } = URL.canParse(url) ? new URL(url) : {};
  if (!hostname) return {};
  const serverPort = Number(port) || (/^(http|ws):$/.test(protocol) ? 80 : 443);
  return { serverAddress: hostname.replace(/^\[|\]$/g, ""), serverPort, provider: providerAt(hostname, serverPort) };
});

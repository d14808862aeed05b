import { providerAt } from "#model";

export interface Server {
  serverAddress?: string;
  serverPort?: number;
  provider?: string | undefined;
}

const MAX_REMEMBERED = 256;
const servers = new Map<unknown, Server>();

/** The host and port of a URL, without its path or credentials, and the provider that is known to serve there. */
export function serverAt(url: unknown): Server {
  if (servers.size >= MAX_REMEMBERED) servers.clear();
  const server = servers.get(url) ?? parseServer(String(url));
  servers.set(url, server);
  return server;
}

function parseServer(url: string): Server {
  const { hostname, port, protocol = "" } = URL.canParse(url) ? new URL(url) : {};
  if (!hostname) return {};
  const serverPort = Number(port) || (/^(http|ws):$/.test(protocol) ? 80 : 443);
  return { serverAddress: hostname.replace(/^\[|\]$/g, ""), serverPort, provider: providerAt(hostname, serverPort) };
}

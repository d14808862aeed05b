import type { McpClientFields } from "#conventions";
import { serverAt } from "#providers";

/** The part of the SDK's `Transport` that is used. Its message types are left open, to fit every release. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: never, options?: never): Promise<void>;
  onmessage?: ((message: never, extra?: never) => void) | undefined;
  onclose?: (() => void) | undefined;
  setSupportedProtocolVersions?: ((versions: string[]) => void) | undefined;
  readonly sessionId?: string | undefined;
}

/** The SDK's transports do not say what they are, but their fields do. Others get no network attributes. */
export function describeTransport(transport: McpTransport): Partial<McpClientFields> {
  if ("_serverParams" in transport || "_stdin" in transport) return { networkTransport: "pipe" };
  const url = "_url" in transport ? String(transport._url) : undefined;
  if (!url && !("handleRequest" in transport) && !("handlePostMessage" in transport)) return {};
  const networkProtocolName = url?.startsWith("ws") ? "websocket" : "http";
  return { networkTransport: "tcp", networkProtocolName, ...serverAt(url) };
}

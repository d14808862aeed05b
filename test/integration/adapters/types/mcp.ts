import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { traceMcp } from "spanwright/adapters/mcp";

declare const client: Client;
declare const server: McpServer;

await client.connect(traceMcp(new StdioClientTransport({ command: "server" })));
const transport: StreamableHTTPServerTransport = traceMcp(new StreamableHTTPServerTransport(), {
  captureContent: true,
});
await server.connect(transport);
// @ts-expect-error It takes the transport.
traceMcp(client);

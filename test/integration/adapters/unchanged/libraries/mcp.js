import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { traceMcp } from "spanwright/adapters/mcp";
import { servePeer } from "./peer.js";
import { OPTIONS } from "./requests.js";

const info = { name: "test", version: "1.0.0" };

export async function connect({ scenario, traced }) {
  const wrap = (transport) => (traced ? traceMcp(transport, OPTIONS) : transport);
  const server = new McpServer(info);
  server.registerTool("find", {}, () => ({ content: [{ type: "text", text: "found" }] }));
  server.registerTool("broken", {}, () => Promise.reject(new RangeError("No such city")));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "1", enableJsonResponse: true });
  await server.connect(wrap(transport));
  const peer = await servePeer(scenario, (request, response) => transport.handleRequest(request, response));

  // The stream that a GET opens would keep the process alive, and so would a request that gets no answer.
  const calls = { signal: undefined };
  const fetchPosts = (url, init) =>
    init.method === "POST" ? fetch(url, { ...init, signal: calls.signal }) : new Response(null, { status: 405 });
  const client = new Client(info);
  await client.connect(wrap(new StreamableHTTPClientTransport(new URL(peer.url), { fetch: fetchPosts })));
  peer.start();
  return { client, calls };
}

const callTool =
  (name) =>
  ({ client, calls }, signal) => {
    calls.signal = signal;
    return client.callTool({ name }, undefined, { signal });
  };

export const CALLS = {
  callTool: callTool("find"),
  "a tool that throws": callTool("broken"),
  "an unknown tool": callTool("unknown"),
};

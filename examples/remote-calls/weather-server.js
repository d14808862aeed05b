// An MCP server with one tool, on standard input and output.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { traceMcp } from "spanwright/adapters/mcp";
import { FileStore } from "spanwright/mirror";
import { z } from "zod";
import { startSdk } from "../telemetry.js";

const sdk = startSdk("weather-server", new FileStore(process.argv[2]));
const server = new McpServer({ name: "weather", version: "1.0.0" });
server.registerTool("get_weather", { inputSchema: { city: z.string() } }, ({ city }) => ({
  content: [{ type: "text", text: `It is sunny in ${city}.` }],
}));

await server.connect(traceMcp(new StdioServerTransport()));
process.stdin.on("end", () => sdk.shutdown());

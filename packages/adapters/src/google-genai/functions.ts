// With callable tools the client runs a whole loop of model calls and functions, which is a turn.
import type { TelemetryMiddleware } from "#middleware";
import { attempt } from "#runtime";
import { type Method, replaceMethod } from "#runtime/watch";

interface FunctionCall {
  id?: string;
  name?: string;
  args?: unknown;
}

interface Part {
  functionResponse?: { id?: string; name?: string; response?: { error?: unknown } };
}

interface CallableTool {
  tool(): Promise<{ functionDeclarations?: { name?: string }[] }>;
  callTool(calls: FunctionCall[]): Promise<Part[]>;
}

interface Params {
  config?: { tools?: object[]; automaticFunctionCalling?: { disable?: boolean } };
}

const isCallable = (tool: object): tool is CallableTool => "callTool" in tool;

export function traceFunctionCalling(models: object, middleware: TelemetryMiddleware): void {
  const methods = models as Record<string, Method>;
  for (const name of ["generateContent", "generateContentStream"]) {
    const generate = (methods[name] as Method).bind(models);
    replaceMethod(methods, name, (params) => {
      const traced = attempt(() => withTracedTools(params as Params, middleware));
      return traced ? middleware.onTurn({ merge: true }, () => generate(traced)) : generate(params);
    });
  }
}

function withTracedTools(params: Params, middleware: TelemetryMiddleware): Params | undefined {
  const { config } = params;
  if (!config?.tools?.some(isCallable) || config.automaticFunctionCalling?.disable) return undefined;
  const tools = config.tools.map((tool) => (isCallable(tool) ? tracedTool(tool, middleware) : tool));
  return { ...params, config: { ...config, tools } };
}

/** The client hands every call of an answer to every tool, which picks those that it declares. */
function tracedTool(original: CallableTool, middleware: TelemetryMiddleware): CallableTool {
  let declared: { name?: string }[] = [];
  const traced: CallableTool = {
    async tool() {
      const tool = await original.tool();
      declared = tool?.functionDeclarations ?? [];
      return tool;
    },
    async callTool(calls) {
      const own = calls.filter((call) => declared.some(({ name }) => name === call.name));
      const tools = own.map(({ id, name = "", args }) =>
        middleware.startToolExecution({ name, callId: id, arguments: args }),
      );
      const callAll = () => original.callTool(calls);
      try {
        // Several calls run as one, so the tool's own spans cannot be told apart.
        const parts = await (tools.length === 1 && tools[0] ? tools[0].run(callAll) : callAll());
        const answers = attempt(() => parts.map(({ functionResponse }) => functionResponse)) ?? [];
        for (const tool of tools) {
          const at = answers.findIndex((one) => one?.name === tool.name && (!one.id || one.id === tool.callId));
          const response = at < 0 ? undefined : answers.splice(at, 1)[0]?.response;
          if (response?.error) tool.markFailed();
          tool.end(response);
        }
        return parts;
      } catch (error) {
        for (const tool of tools) tool.fail(error);
        throw error;
      }
    },
  };
  // The client tells its MCP tools by their class.
  return Object.setPrototypeOf(traced, Object.getPrototypeOf(original));
}

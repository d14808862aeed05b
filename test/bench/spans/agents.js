const AGENTS = ["triage", "billing", "research", "writer"];
const TOOLS = ["lookup_order", "search_docs", "issue_refund", "get_weather"];
const MODELS = [
  ["openai", "gpt-4o-mini", "gpt-4o-mini-2024-07-18"],
  ["openai", "gpt-4.1", "gpt-4.1-2025-04-14"],
  ["anthropic", "claude-sonnet-4-5", "claude-sonnet-4-5-20250929"],
];

const emitter = (service, language, scope, schema) => ({
  resource: { "service.name": service, "service.version": "2.4.1", "telemetry.sdk.language": language },
  scope: { name: scope, schema_url: `https://opentelemetry.io/schemas/${schema}` },
  flags: 0x101,
});

/** How each version's emitter spells things. */
const STYLES = {
  1.36: { ...emitter("orders", "nodejs", "acme.agents", "1.36.0"), provider: "gen_ai.system", agentKind: "CLIENT" },
  1.41: {
    ...emitter("support", "nodejs", "acme.agents", "1.41.0"),
    provider: "gen_ai.provider.name",
    cached: "gen_ai.usage.cache_read.input_tokens",
    message: (role, content, rest) => ({ role, parts: [{ type: "text", content }], ...rest }),
  },
  "ag2-python": {
    ...emitter("research", "python", "opentelemetry.instrumentation.ag2", "1.11.0"),
    provider: "gen_ai.provider.name",
    cached: "gen_ai.usage.cache_read_input_tokens",
    message: (role, content) => ({ content, role }),
    typed: true,
  },
};

/** Requests to an agent service. Each is an HTTP span, a turn, and model calls with tool calls between them. */
export function* agentRuns(maker, total, { content, versions }) {
  for (let left = total; left > 0; ) {
    const size = Math.min(left, 3 + 2 * maker.between(0, 4));
    const style = STYLES[maker.pick(versions)];
    for (const span of request(maker, size, style, content)) {
      yield Object.assign(span, { resource: style.resource, scope: span.scope ?? style.scope, flags: style.flags });
    }
    left -= size;
  }
}

const HTTP_SCOPE = { name: "@opentelemetry/instrumentation-http", version: "0.223.3" };

function* request(maker, size, style, content) {
  const http = { "http.request.method": "POST", "http.route": "/chat", "http.response.status_code": 200 };
  const server = maker.start("POST /chat", http, undefined, "SERVER");
  if (size > 1) yield* turn(maker, server, size - 2, style, content);
  yield maker.end({ ...server, scope: HTTP_SCOPE });
}

function* turn(maker, server, steps, style, content) {
  const agent = maker.pick(AGENTS);
  const model = maker.pick(MODELS);
  const conversation = style.typed ? {} : { "gen_ai.conversation.id": `conv_${maker.hex(16)}` };
  const common = (operation, type) => ({
    ...(style.typed && { "ag2.span.type": type }),
    "gen_ai.operation.name": operation,
    ...(type !== "tool" && { [style.provider]: model[0], "gen_ai.request.model": model[1], ...conversation }),
  });
  const attributes = { ...common("invoke_agent", "agent"), "gen_ai.agent.name": agent };
  if (style.agentKind) attributes["server.address"] = "agents.example.com";
  if (style.agentKind) attributes["server.port"] = 443;
  const span = maker.start(`invoke_agent ${agent}`, attributes, server, style.agentKind);
  const history = content && style.message ? [style.message("user", maker.prose(10, 60))] : undefined;
  for (let step = 0; step < steps; step++) {
    if (step % 2 === 0) yield modelCall(maker, span, common("chat", "llm"), { model, style, history });
    else yield toolCall(maker, span, common("execute_tool", "tool"), { style, history });
  }
  yield maker.end(span);
}

function modelCall(maker, parent, attributes, { model, style, history }) {
  const input = maker.between(200, 6000);
  Object.assign(attributes, {
    "gen_ai.request.temperature": 0.2,
    "gen_ai.request.max_tokens": 1024,
    "gen_ai.response.id": `chatcmpl-${maker.hex(24)}`,
    "gen_ai.response.model": model[2],
    "gen_ai.response.finish_reasons": ["stop"],
    "gen_ai.usage.input_tokens": input,
    "gen_ai.usage.output_tokens": maker.between(10, 600),
  });
  if (style.cached && maker.chance(0.4)) attributes[style.cached] = maker.between(1, input);
  if (history) {
    const reply = maker.prose(10, 80);
    attributes["gen_ai.input.messages"] = JSON.stringify(history);
    attributes["gen_ai.output.messages"] = JSON.stringify([
      style.message("assistant", reply, { finish_reason: "stop" }),
    ]);
    history.push(style.message("assistant", reply));
  }
  return maker.end(maker.start(`chat ${model[1]}`, attributes, parent, "CLIENT"), 2_000_000);
}

function toolCall(maker, parent, attributes, { style, history }) {
  const tool = maker.pick(TOOLS);
  Object.assign(attributes, { "gen_ai.tool.name": tool, "gen_ai.tool.call.id": `call_${maker.hex(16)}` });
  const span = maker.start(`execute_tool ${tool}`, attributes, parent);
  if (history) {
    attributes["gen_ai.tool.call.arguments"] = JSON.stringify({ query: maker.prose(2, 8) });
    attributes["gen_ai.tool.call.result"] = maker.prose(5, 60);
    history.push(style.message("user", attributes["gen_ai.tool.call.result"]));
  }
  if (maker.chance(0.03)) {
    span.status = "ERROR";
    attributes["error.type"] = "TimeoutError";
    maker.event(span, "exception", { "exception.type": "TimeoutError" });
  }
  return maker.end(span, 300_000);
}

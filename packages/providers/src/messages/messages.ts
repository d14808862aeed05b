import { isMapping } from "#common";
import { finishReason } from "#model";
import { toolResponse, toParts, toToolCalls } from "./parts.js";
import { compact, type Fields, fieldsOf, listOf, type Message, type Part, textOf } from "./shape.js";

/** Reads a history in the shape of OpenAI, Anthropic, Gemini, Bedrock, the Vercel AI SDK or the conventions themselves. */
export function toMessages(messages: readonly unknown[]): Message[] {
  return messages.map((message) => {
    if (!isMapping(message)) return { role: "user", parts: toParts(message) };
    const isBareItem = message.role === undefined && !("parts" in message) && message.type !== "message";
    return isBareItem ? fromItem(message) : fromMessage(message);
  });
}

/** Joins the pieces of one answer that a library recorded as a message each. */
export function asOneAnswer(pieces: readonly Message[]): Message {
  const finish_reason = pieces.find((piece) => piece.finish_reason)?.finish_reason;
  return compact({ role: "assistant", parts: pieces.flatMap(({ parts }) => parts), finish_reason });
}

/** The Responses API lists calls, results and reasoning beside its messages. */
function fromItem(item: Fields): Message {
  if (item.type === undefined && "content" in item) return fromMessage(item);
  // Gemini's Interactions API has steps in place of messages.
  if (item.type === "user_input" || item.type === "model_output") {
    return { role: item.type === "user_input" ? "user" : "assistant", parts: toParts(item.content) };
  }
  const parts = toParts(item);
  if (parts[0]?.type === "tool_call_response") return { role: "tool", parts };
  return { role: /reasoning|tool_call/.test(parts[0]?.type ?? "") ? "assistant" : "user", parts };
}

function fromMessage(fields: Fields): Message {
  const { name, finish_reason } = fields;
  const role = textOf(fields.role) || "user";
  const message: Message = { role: role === "model" ? "assistant" : role, parts: partsOf(fields) };
  if (typeof name === "string") message.name = name;
  if (typeof finish_reason === "string") message.finish_reason = finishReason(finish_reason);
  return message;
}

function partsOf(message: Fields): Part[] {
  const { role, content, parts, refusal, function_call } = message;
  // The second spellings are those of Mistral's client and of compatible servers.
  const { tool_call_id = message.toolCallId, tool_calls = message.toolCalls } = message;
  const reasoning_content = message.reasoning_content ?? message.reasoning ?? message.thinking;
  if (parts !== undefined) return toParts(parts);
  if (tool_call_id !== undefined || (role === "tool" && !Array.isArray(content))) {
    return [toolResponse(tool_call_id, content)];
  }
  const all = toParts(content);
  if (reasoning_content) all.unshift({ type: "reasoning", content: reasoning_content });
  if (refusal) all.push({ type: "refusal", content: refusal });
  return tool_calls || function_call ? all.concat(toToolCalls(tool_calls ?? function_call)) : all;
}

/** OpenAI's chat shape, in which each tool result is a message. Parts that it has no form for stay as they are. */
export function toOpenAIMessages(messages: readonly Message[], stringify: Stringify = JSON.stringify): object[] {
  return messages.flatMap(({ role, parts, name }) => {
    const results = parts
      .filter(({ type }) => type === "tool_call_response")
      .map((part) => openAIResult(part, stringify));
    const calls = parts.filter(({ type }) => type === "tool_call").map((part) => openAICall(part, stringify));
    const rest = parts.filter(({ type }) => type !== "tool_call" && type !== "tool_call_response");
    if (results.length > 0 && results.length === parts.length) return results;
    const extras = compact({ name, tool_calls: calls.length > 0 ? calls : undefined });
    return [...results, { ...openAIContent(rest), role, ...extras }];
  });
}

type Stringify = (value: unknown) => string | undefined;

function asText(value: unknown, stringify: Stringify): string | undefined {
  return typeof value === "string" ? value : stringify(value);
}

function openAIResult({ id, response }: Part, stringify: Stringify): object {
  return compact({ role: "tool", tool_call_id: id, content: asText(response, stringify) });
}

function openAICall({ id, name, arguments: input }: Part, stringify: Stringify): object {
  return compact({ id, type: "function", function: compact({ arguments: asText(input, stringify), name }) });
}

/** Readers of this shape take the answer from a `content` string, so reasoning is kept out of it. */
function openAIContent(parts: Part[]): Fields {
  const join = (chosen: Part[]) => chosen.map(({ content }) => textOf(content)).join("");
  const thoughts = parts.filter(({ type }) => type === "reasoning");
  const said = parts.filter(({ type }) => type !== "reasoning");
  const plain = said.every(({ type }) => type === "text");
  const content = said.length === 0 ? null : plain ? join(said) : said.map(openAIBlock);
  return thoughts.length > 0 ? { content, reasoning_content: join(thoughts) } : { content };
}

function openAIBlock(part: Part): object {
  if (part.type === "text") return { type: "text", text: part.content };
  if (part.type === "uri" && part.modality === "image") return { type: "image_url", image_url: { url: part.uri } };
  return part;
}

/** Reads the tool lists of OpenAI, Anthropic, Gemini and the Vercel AI SDK. */
export function toToolDefinitions(tools: readonly unknown[]): object[] {
  return tools.filter(isMapping).flatMap(unbundle).map(toToolDefinition);
}

/** One of Gemini's entries can list functions, and name a built-in tool beside them. */
function unbundle(tool: Fields): Fields[] {
  const { functionDeclarations, ...rest } = tool;
  if (!functionDeclarations) return "cachePoint" in tool ? [] : [tool];
  const functions = listOf(functionDeclarations).map(fieldsOf);
  return Object.keys(compact(rest)).length > 0 ? [...functions, rest] : functions;
}

function toToolDefinition(tool: Fields): object {
  const { function: nested, custom, toolSpec, ...outer } = tool;
  const { type, name, parameters, input_schema, inputSchema, parametersJsonSchema, ...rest } = {
    ...outer,
    ...fieldsOf(nested ?? custom ?? toolSpec),
  };
  // Gemini names a built-in tool by its only field.
  const kind = type ?? (name === undefined ? Object.keys(tool)[0] : "function");
  const schema = parameters ?? input_schema ?? fieldsOf(inputSchema).json ?? inputSchema ?? parametersJsonSchema;
  return { type: kind, name: name ?? kind, ...compact({ ...rest, parameters: schema }) };
}

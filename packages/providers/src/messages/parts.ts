import { isMapping } from "#common";
import { isClientCall } from "../formats/openai-responses.js";
import { compact, type Fields, fieldsOf, listOf, type Part, parseArguments, textOf } from "./shape.js";

type BlockReader = (block: Fields) => Part;

export const DATA_URL = /^data:([^;,]*)(?:;[^;,]*)*?;base64,/;

const text = (content: unknown): Part => ({ type: "text", content: content ?? "" });
const reasoning = (content: unknown): Part => ({ type: "reasoning", content: content ?? "" });

const toolCall = (id: unknown, name: unknown, input: unknown): Part =>
  compact({ type: "tool_call", id, name, arguments: parseArguments(input) });

export const toolResponse = (id: unknown, response: unknown): Part => ({
  ...compact({ type: "tool_call_response", id }),
  response: response ?? null,
});

const serverToolCall = (id: unknown, name: unknown, details: Fields): Part =>
  compact({ type: "server_tool_call", id, name, server_tool_call: compact({ type: name, ...details }) });

const serverToolResponse = (id: unknown, type: unknown, content: unknown): Part =>
  compact({ type: "server_tool_call_response", id, server_tool_call_response: compact({ type, content }) });

function modalityOf(mimeType: unknown): string {
  return /^(image|audio|video)\//.exec(textOf(mimeType))?.[1] ?? "document";
}

/** Media given as a URL, a `data:` URL, base64 text or bytes. */
function media(source: unknown, mimeType: unknown, modality?: string): Part {
  const address = source instanceof URL ? source.href : source;
  const inline = typeof address === "string" ? DATA_URL.exec(address) : null;
  const mime_type = inline?.[1] || mimeType;
  const described = { modality: modality ?? modalityOf(mime_type), mime_type };
  if (inline) return compact({ type: "blob", ...described, content: inline.input.slice(inline[0].length) });
  if (typeof address === "string" && /^[a-z][\w+.-]{0,30}:/i.test(address)) {
    return compact({ type: "uri", ...described, uri: address });
  }
  return compact({ type: "blob", ...described, content: address });
}

function fileOrMedia(fileId: unknown, source: unknown, mimeType: unknown, modality?: string): Part {
  if (typeof fileId !== "string") return media(source, mimeType, modality);
  return { type: "file", modality: modality ?? modalityOf(mimeType), file_id: fileId };
}

function anthropicMedia(source: Fields, modality: string): Part {
  if (source.type === "text") return text(source.data);
  return fileOrMedia(source.file_id, source.data ?? source.url, source.media_type, modality);
}

/** Anthropic's has a `source`. Those of the AI SDK, LangChain and Gemini's Interactions API are flat. */
function mediaBlock(block: Fields): Part {
  const modality = textOf(block.type);
  if (isMapping(block.source)) return anthropicMedia(block.source, modality);
  const source = block.image ?? block.data ?? block.url ?? block.uri;
  return fileOrMedia(block.fileId, source, block.mediaType ?? block.mimeType ?? block.mime_type, modality);
}

function openAIAudio(block: Fields): Part {
  const { data, format } = fieldsOf(block.input_audio);
  return media(data, format && `audio/${textOf(format)}`, "audio");
}

function openAIFile(file: Fields): Part {
  return fileOrMedia(file.file_id, file.file_data ?? file.file_url, undefined);
}

function openAIToolCall(call: Fields): Part {
  const target = fieldsOf(call.function ?? call.custom ?? call);
  return toolCall(call.call_id ?? call.callId ?? call.id, target.name, target.arguments ?? target.input);
}

function file(block: Fields): Part {
  if (isMapping(block.file)) return openAIFile(block.file);
  if (block.mimeType || block.fileId) return fileOrMedia(block.fileId, block.data ?? block.url, block.mimeType);
  if (block.data === undefined) return block as Part;
  // Version 7 of the AI SDK tags the data; version 6 gives it bare.
  const tagged = fieldsOf(block.data);
  return media(tagged.type ? (tagged.data ?? tagged.url ?? tagged.text) : block.data, block.mediaType);
}

function vercelToolCall({ toolCallId, toolName, input, args, providerExecuted }: Fields): Part {
  if (providerExecuted) return serverToolCall(toolCallId, toolName, { input: parseArguments(input) });
  return toolCall(toolCallId, toolName, input ?? args);
}

function vercelToolResult({ toolCallId, toolName, output, result, providerExecuted }: Fields): Part {
  const response = isMapping(output) && "type" in output && "value" in output ? output.value : (output ?? result);
  return providerExecuted ? serverToolResponse(toolCallId, toolName, response) : toolResponse(toolCallId, response);
}

function reasoningText({ content, text, summary }: Fields): unknown {
  if (typeof content === "string" || typeof text === "string") return text ?? content;
  return [...listOf(summary), ...listOf(content)].map((item) => textOf(fieldsOf(item).text)).join("\n");
}

const openAIToolOutput: BlockReader = (item) => toolResponse(item.call_id ?? item.callId, item.output);

/** By the block's `type`. The providers' words do not clash, so one table reads them all. */
const BLOCK_READERS = new Map<unknown, BlockReader>(
  Object.entries<BlockReader>({
    text: (block) => (block.text === undefined ? (block as Part) : text(block.text)),
    input_text: (block) => text(block.text),
    output_text: (block) => text(block.text),
    refusal: (block) => ({ type: "refusal", content: block.refusal ?? block.content }),
    reasoning: (block) => reasoning(reasoningText(block)),
    thinking: (block) => reasoning(block.thinking),
    redacted_thinking: () => reasoning(""),
    image_url: ({ image_url }) => media(fieldsOf(image_url).url ?? image_url, undefined, "image"),
    input_image: (block) => fileOrMedia(block.file_id, block.image_url ?? block.image, undefined, "image"),
    image: mediaBlock,
    audio: mediaBlock,
    video: mediaBlock,
    document: mediaBlock,
    input_audio: openAIAudio,
    input_file: openAIFile,
    file,
    function: openAIToolCall,
    custom: (block) => (isMapping(block.custom) ? openAIToolCall(block) : (block as Part)),
    function_call: openAIToolCall,
    custom_tool_call: openAIToolCall,
    function_call_output: openAIToolOutput,
    function_call_result: openAIToolOutput,
    function_result: (step) => toolResponse(step.call_id, step.result),
    thought: (step) => reasoning(reasoningText(step)),
    custom_tool_call_output: openAIToolOutput,
    tool_use: (block) => toolCall(block.id, block.name, block.input),
    tool_result: (block) => toolResponse(block.tool_use_id, block.content),
    server_tool_use: (block) => serverToolCall(block.id, block.name, { input: block.input }),
    mcp_tool_use: (block) => serverToolCall(block.id, block.name, { input: block.input }),
    "tool-call": vercelToolCall,
    "tool-result": vercelToolResult,
    tool_call: (block) => ("args" in block ? toolCall(block.id, block.name, block.args) : (block as Part)),
    tool_call_response: (block) => ("response" in block ? (block as Part) : toolResponse(block.id, block.result)),
    server_tool_call: (block) => block as Part,
  }),
);

/** Built-in tools have a block type each, such as `web_search_call` and `web_search_tool_result`. */
function hostedTool(type: string, { type: _, id, ...details }: Fields): Part | undefined {
  const name = details.name ?? type.replace(/_call$/, "");
  if (isClientCall({ ...details, type })) {
    return toolCall(details.call_id ?? id, name, details.arguments ?? details.action ?? details.operation);
  }
  if (type.endsWith("_call")) return serverToolCall(id, name, details);
  if (type.endsWith("_call_output")) return toolResponse(details.call_id ?? id, details.output);
  if (!type.endsWith("_tool_result")) return undefined;
  return serverToolResponse(details.tool_use_id, type.slice(0, -"_tool_result".length), details.content);
}

/** Gemini tells its parts apart by which field is set. */
function geminiPart(part: Fields): Part | undefined {
  if (part.text !== undefined) return part.thought ? reasoning(part.text) : text(part.text);
  const { functionCall: call, functionResponse: result, executableCode: code, codeExecutionResult: output } = part;
  if (isMapping(call)) return toolCall(call.id, call.name, call.args);
  if (isMapping(result)) return toolResponse(result.id, result.response);
  if (isMapping(code)) return serverToolCall(undefined, "code_execution", code);
  if (isMapping(output)) return serverToolResponse(undefined, "code_execution", output);
  const source = part.inlineData ?? part.fileData;
  return isMapping(source) ? media(source.data ?? source.fileUri, source.mimeType) : undefined;
}

/** So does Bedrock's Converse API, whose shape Strands also uses. Its text is written as Gemini's is. */
function bedrockPart(block: Fields): Part | undefined {
  const { toolUse: call, toolResult: result, reasoningContent: thought } = block;
  if (isMapping(call)) return toolCall(call.toolUseId, call.name, call.input);
  if (isMapping(result)) return toolResponse(result.toolUseId, result.content);
  if (isMapping(thought)) return reasoning(fieldsOf(thought.reasoningText).text);
  const modality = ["image", "audio", "video", "document"].find((name) => isMapping(block[name]));
  if (modality === undefined) return undefined;
  const { source, format } = fieldsOf(block[modality]);
  const { bytes, s3Location } = fieldsOf(source);
  const data = bytes ?? fieldsOf(s3Location).uri;
  // Only for images is the format also the name of the media type.
  const mimeType = modality === "image" && typeof format === "string" ? `image/${format}` : undefined;
  return data === undefined ? undefined : media(data, mimeType, modality);
}

function toPart(block: unknown): Part {
  if (!isMapping(block)) return text(Array.isArray(block) ? block : textOf(block));
  if (typeof block.type !== "string") return geminiPart(block) ?? bedrockPart(block) ?? { ...block, type: "unknown" };
  return BLOCK_READERS.get(block.type)?.(block) ?? hostedTool(block.type, block) ?? (block as Part);
}

/** Reads text, or content blocks of OpenAI, Anthropic, Gemini, Bedrock or the Vercel AI SDK. Unknown blocks pass through. */
export function toParts(content: unknown): Part[] {
  return listOf(content).map(toPart);
}

/** Reads the entries of OpenAI's `tool_calls`, which need not state their type. */
export function toToolCalls(calls: unknown): Part[] {
  return listOf(calls).map((call) => openAIToolCall(fieldsOf(call)));
}

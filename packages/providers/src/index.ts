export { finishReason, providerName } from "#model";
export { type ModelResult, readModelResult, readStepUsage, readStreamPart, type StreamPart } from "./formats/ai-sdk.js";
export { parseBody, readBedrockUsage } from "./formats/bedrock.js";
export { readEmbeddings } from "./formats/embeddings.js";
export { mayLoopUnseen } from "./formats/gemini.js";
export { readInto } from "./formats/index.js";
export {
  type LangChainMessage,
  type LlmResult,
  readLlmResult,
  readNewToken,
  toChatMessage,
} from "./formats/langchain.js";
export { asOneAnswer, toMessages, toOpenAIMessages, toToolDefinitions } from "./messages/messages.js";
export { DATA_URL, toParts } from "./messages/parts.js";
export * from "./messages/shape.js";
export { type HostedTool, type Modalities, type PlainReply, Reply, type Usage } from "./reply.js";
export { requestContent, requestSettings } from "./request.js";
export { type Server, serverAt } from "./server.js";
export * from "./values.js";

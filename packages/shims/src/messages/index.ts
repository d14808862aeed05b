export { finishReason, providerName } from "#model";
export { toMessages, toOpenAIMessages, toToolDefinitions } from "./messages.js";
export { toParts } from "./parts.js";
export type { Message, Part } from "./shape.js";

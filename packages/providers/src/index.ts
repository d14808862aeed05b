export { finishReason, providerName } from "#model";
export { asOneAnswer, toMessages, toOpenAIMessages, toToolDefinitions } from "./messages/messages.js";
export { DATA_URL, toParts } from "./messages/parts.js";
export * from "./messages/shape.js";

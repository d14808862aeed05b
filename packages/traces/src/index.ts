export type { Price, Prices } from "./cost/own-prices.js";
export { type Cost, createPricer, type Pricer, sumOfCosts } from "./cost/pricer.js";
export { append } from "./lists.js";
export { asText, createReader, type Reading, unread } from "./reading.js";
export { hashOf, type RowChunk, RowWriter } from "./rows.js";
export { CLOCK_GRAIN, type Doubt, isModelCall, isRun, nearestAbove, type TraceSpan } from "./span.js";
export { TraceTable } from "./table.js";
export { hasTokens, noTokens, sumOf, TOKEN_KINDS, type Tokens } from "./tokens.js";
export { statedTotal } from "./usage.js";

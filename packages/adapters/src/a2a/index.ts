export { type A2aClient, traceA2aClient } from "./client.js";
export { type A2aRequestHandler, traceA2aServer } from "./server.js";

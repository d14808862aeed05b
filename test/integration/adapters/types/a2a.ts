import type { Client } from "@a2a-js/sdk/client";
import type { DefaultRequestHandler } from "@a2a-js/sdk/server";
import { traceA2aClient, traceA2aServer } from "spanwright/adapters/a2a";

declare const client: Client;
declare const handler: DefaultRequestHandler;

traceA2aClient(client, { semconv: "0.1.0" }) satisfies Client;
traceA2aServer(handler) satisfies DefaultRequestHandler;
// @ts-expect-error A handler is not a client.
traceA2aClient(handler);

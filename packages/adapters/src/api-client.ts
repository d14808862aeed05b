// A provider's client is traced by replacing methods on that one object.
import type { Operation } from "#middleware";
import { type Method, replaceMethod } from "#runtime/watch";

export type Body = Record<string, unknown>;

export interface Resource {
  create(...args: never[]): unknown;
}

export interface ApiClient {
  baseURL: string;
  withOptions?(options: never): unknown;
}

/** Helpers such as `stream`, `parse` and `runTools` all go through `create`. A method that is absent is left so. */
export function traceMethod(resource: object | undefined, name: string, start: (body: Body) => Operation): void {
  const methods = resource as Record<string, Method> | undefined;
  const method = methods?.[name];
  if (!methods || !method) return;
  replaceMethod(methods, name, (...args) => start(Object(args[0])).perform(() => method.apply(resource, args)));
}

/** A copy made by `withOptions` is a new client, which would otherwise go untraced. */
export function traceCopies<Client extends ApiClient>(client: Client, trace: (copy: Client) => Client): Client {
  const { withOptions } = client;
  if (withOptions)
    replaceMethod<ApiClient, "withOptions">(client, "withOptions", (options) =>
      trace(withOptions.call(client, options) as Client),
    );
  return client;
}

// A provider's client is traced by replacing methods on that one object.
import type { Operation } from "#middleware";
import { warnOnce } from "#runtime";
import { isApiPromise, type Method, replaceMethod } from "#runtime/watch";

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
  replaceMethod(methods, name, (...args) => {
    const operation = start(Object(args[0]));
    let unknownPromise: unknown;
    const result = operation.perform(() => {
      const promise = method.apply(resource, args);
      if (canFollow(promise)) return promise;
      warnOnce("This version of the model's client has promises of an unknown kind, so its spans have no results.");
      unknownPromise = promise;
      return undefined;
    });
    return unknownPromise ?? result;
  });
}

/** A promise that can also give the raw response is followed through its private members. */
function canFollow(promise: unknown): boolean {
  return !("withResponse" in Object(promise)) || isApiPromise(promise as object);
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

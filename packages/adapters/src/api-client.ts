// OpenAI's and Anthropic's clients come from one generator, so they are traced in one way.
import type { Operation } from "#middleware";
import { replaceMethod } from "#runtime/watch";

export type Body = Record<string, unknown>;

export interface Resource {
  create(...args: never[]): unknown;
}

export interface ApiClient {
  baseURL: string;
  withOptions?(options: never): unknown;
}

type Create = (body: Body, ...rest: unknown[]) => unknown;

/** Replaces `create` on this one object. Helpers such as `stream`, `parse` and `runTools` all go through it. */
export function traceCreate(resource: Resource | undefined, start: (body: Body) => Operation): void {
  if (!resource) return;
  const create = resource.create as Create;
  const traced: Create = (...args) => start(args[0] ?? {}).perform(() => create.apply(resource, args));
  replaceMethod(resource, "create", traced);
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

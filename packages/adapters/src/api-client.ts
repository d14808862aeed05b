// OpenAI's and Anthropic's clients come from one generator, so they are traced in one way.
import type { Operation } from "#middleware";

export type Body = Record<string, unknown>;

export interface Resource {
  create(...args: never[]): unknown;
}

export interface ApiClient {
  baseURL: string;
  withOptions?(options: never): unknown;
}

/** The clients' promise. It reads the body only once somebody asks for it, through `parse`. */
interface ApiPromise {
  responsePromise: Promise<{ response: Response }>;
  parse(): Promise<unknown>;
  asResponse(): Promise<Response>;
  _thenUnwrap(transform: (data: unknown, props: unknown) => unknown): ApiPromise;
}

type Create = (body: Body, ...rest: unknown[]) => unknown;

/** Replaces `create` on this one object. Helpers such as `stream`, `parse` and `runTools` all go through it. */
export function traceCreate(resource: Resource | undefined, start: (body: Body) => Operation): void {
  if (!resource) return;
  const create = resource.create as Create;
  const traced: Create = (body, ...rest) => {
    const operation = start(body ?? {});
    let result: unknown;
    try {
      result = operation.run(() => create.call(resource, body, ...rest));
    } catch (error) {
      operation.fail(error);
      throw error;
    }
    return isApiPromise(result) ? watchCall(result, operation, body?.stream === true) : operation.follow(result);
  };
  resource.create = traced;
}

/** A copy made by `withOptions` is a new client, which would otherwise go untraced. */
export function traceCopies<Client extends ApiClient>(client: Client, trace: (copy: Client) => Client): Client {
  const { withOptions } = client;
  if (withOptions) client.withOptions = (options) => trace(withOptions.call(client, options) as Client);
  return client;
}

function isApiPromise(value: unknown): value is ApiPromise {
  const candidate = value as Partial<ApiPromise> | undefined;
  return typeof candidate?.parse === "function" && candidate.responsePromise !== undefined;
}

/** Ends `operation` with the call, however the application takes the result, and gives back the same promise. */
function watchCall(promise: ApiPromise, operation: Operation, streamed: boolean): ApiPromise {
  let wanted: "data" | "response" | undefined;
  let taken = false;
  let unhandled: Promise<never> | undefined;

  const want = (what: typeof wanted) => {
    if (wanted !== "data") wanted = what;
    unhandled?.catch(() => {});
  };
  const take = (data: unknown) => {
    if (taken) return data;
    taken = true;
    return operation.follow(data);
  };
  const fail = (error: unknown) => {
    operation.fail(error);
    throw error;
  };
  const endUnread = () => {
    if (wanted === "response") operation.end();
  };

  function watch(watched: ApiPromise): ApiPromise {
    const { parse, asResponse, _thenUnwrap: derive } = watched;
    let parsed: Promise<unknown> | undefined;
    watched.parse = () => {
      want("data");
      parsed ??= parse.call(watched).then(take, fail);
      return parsed;
    };
    watched.asResponse = () => {
      want("response");
      const response = asResponse.call(watched);
      if (streamed) response.then(endUnread, () => {});
      return response;
    };
    watched._thenUnwrap = (transform) => watch(derive.call(watched, (data, props) => transform(take(data), props)));
    return watched;
  }

  promise.responsePromise.then(
    ({ response }) => {
      if (wanted !== "data" && !streamed) readCopy(response, operation);
    },
    (error) => {
      operation.fail(error);
      // This handler must not hide a failure that the application leaves unhandled.
      if (!wanted) unhandled = Promise.reject(error);
    },
  );
  return watch(promise);
}

/** The application takes the raw response, or takes the result later or never. The tokens are spent all the same. */
async function readCopy(response: Response, operation: Operation): Promise<void> {
  try {
    operation.end(await response.clone().json());
  } catch (error) {
    operation.fail(error);
  }
}

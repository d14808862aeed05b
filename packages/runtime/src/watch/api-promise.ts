// OpenAI's and Anthropic's clients come from one generator, so their promises are watched in one way.
import { attempt } from "../report.js";
import { replaceMethod } from "./members.js";
import { failWith, type Method, type PromiseWatcher, takingOutcome } from "./watcher.js";

interface Exchange {
  response: Response;
  options?: { stream?: boolean };
}

/** It reads the response's body only once somebody asks for that, through `parse`. */
export interface ApiPromise {
  responsePromise: Promise<Exchange>;
  parse(): Promise<unknown>;
  asResponse(): Promise<Response>;
  _thenUnwrap(transform: (data: unknown, exchange: unknown) => unknown): ApiPromise;
}

export function isApiPromise(value: object): value is ApiPromise {
  return "responsePromise" in value && "parse" in value && "asResponse" in value && "_thenUnwrap" in value;
}

/** Ends `watcher` with the call, however the application takes the result, and gives back the same promise. */
export function watchApiPromise(promise: ApiPromise, watcher: PromiseWatcher): ApiPromise {
  let wantsData = false;
  let taken = false;
  let isStream = false;

  const fail = (error: unknown) => failWith(watcher, error);
  // This takes the place of `responsePromise`, so a failure is unhandled just when it would have been without it.
  const answered = promise.responsePromise.then((exchange) => {
    if (!wantsData) attempt(() => followUnread(exchange));
    return exchange;
  }, fail);

  function followUnread({ response, options }: Exchange): void {
    isStream = Boolean(options?.stream) || !response.headers.get("content-type")?.includes("json");
    if (isStream) watcher.idle?.(true);
    else readCopy(response, watcher);
  }

  function take(data: unknown): unknown {
    if (taken) return data;
    taken = true;
    return watcher.settle(data);
  }

  /** The application reads a raw stream itself. */
  function handOver(response: Response): Response {
    if (isStream && !wantsData) take(undefined);
    return response;
  }

  function watch(watched: ApiPromise): ApiPromise {
    const derive = watched._thenUnwrap;
    watched.responsePromise = answered;
    const members = watched as unknown as Record<string, unknown>;
    for (const key of Object.keys(members)) {
      const member = members[key];
      // The client calls `parseResponse` itself, once the response is there.
      if (typeof member === "function" && key !== "parseResponse")
        members[key] = takingOutcome(member as Method, watched, answered);
    }
    const { parse, asResponse } = watched;
    let parsed: Promise<unknown> | undefined;
    replaceMethod(watched, "parse", () => {
      wantsData = true;
      parsed ??= parse.call(watched).then(take, fail);
      return parsed;
    });
    replaceMethod(watched, "asResponse", () => asResponse.call(watched).then(handOver));
    replaceMethod(watched, "_thenUnwrap", (transform) =>
      watch(derive.call(watched, (data, exchange) => transform(take(data), exchange))),
    );
    return watched;
  }

  return watch(promise);
}

/** The application takes the raw response, or takes the result later or never. The tokens are spent all the same. */
async function readCopy(response: Response, watcher: PromiseWatcher): Promise<void> {
  try {
    watcher.settle(await response.clone().json());
  } catch (error) {
    watcher.fail(error);
  }
}

// The SDK parses a structured answer after it has reported the run's end, or for a stream whenever it is asked to.
// A schema is the application's code and may have effects, so that parsing is watched and never repeated.
import type { ModelResult } from "#providers";
import { shared } from "#runtime";
import { replaceMethod } from "#runtime/watch";

export interface Output {
  parseCompleteOutput(answer: unknown, step: { usage: object }): unknown;
}

type Listener = (parsing: Promise<unknown>) => void;

/** Many runs may share one `output`. The SDK gives it the very `usage` object of the step that it parses. */
const listeners = shared("ai.parseListeners", () => new WeakMap<object, Listener>());
const watched = shared("ai.outputs", () => new WeakSet<Output>());

/** Tells `listener` when the SDK starts to parse the answer of the step that has this `usage`. Says whether it can. */
export function whenParsing(output: Output, usage: object, listener: Listener): boolean {
  if (!Object.isExtensible(output)) return false;
  listeners.set(usage, listener);
  if (watched.has(output)) return true;
  watched.add(output);
  const parse = output.parseCompleteOutput;
  replaceMethod(output, "parseCompleteOutput", function (this: Output, ...args) {
    const parsing = parse.apply(this, args);
    listeners.get(args[1]?.usage)?.(Promise.resolve(parsing));
    return parsing;
  });
  return true;
}

/** The SDK's content switches hide the `output` from hooks, but the provider's request still shows. */
export function asksForJson({ request }: ModelResult): boolean {
  const body = typeof request?.body === "string" ? request.body : JSON.stringify(request?.body ?? "");
  return /"(json_schema|json_object|json|application\/json)"/.test(body);
}

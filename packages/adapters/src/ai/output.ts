// The SDK parses a structured answer only after it has reported the run's end.
import type { ModelResult } from "#providers";
import type { EndEvent, StartEvent } from "./events.js";

/** Throws what the application is about to get, if the answer does not fit the run's `output`. */
export async function checkOutput({ output }: StartEvent, end: EndEvent): Promise<void> {
  const { text = "", finishReason, response, usage } = end;
  const isParsed = finishReason === "stop" || (finishReason !== "tool-calls" && text !== "");
  if (isParsed) await Object(output).parseCompleteOutput?.({ text }, { response, usage, finishReason });
}

/** The SDK's content switches hide the `output` or the answer from hooks, but the provider's request still shows. */
export function asksForJson({ request }: ModelResult): boolean {
  const body = typeof request?.body === "string" ? request.body : JSON.stringify(request?.body ?? "");
  return /"(json_schema|json_object|json|application\/json)"/.test(body);
}

import { SpanStatusCode } from "@opentelemetry/api";
import { admit, type WritableSpan } from "./content.js";
import { framesOf } from "./frames.js";
import { ATTR_EXCEPTION_MESSAGE, ERROR_TYPE_VALUE_OTHER } from "./generated/built-in.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";
import type { FailOptions } from "./typed-span.js";

/** What was thrown may be anything, and may throw again when it is read. */
function textOf(read: () => unknown): string {
  const value = attempt(read);
  return typeof value === "string" ? value : "";
}

/** An error's name, or its class's where it has none of its own. */
export function errorType(thrown: unknown): string {
  const error = thrown as Error | undefined;
  // On a thrown object that is no error, `name` is as likely to be a person's.
  return (
    textOf(() => error?.stack && (error.name === "Error" ? error.constructor : error).name) || ERROR_TYPE_VALUE_OTHER
  );
}

/** Whether the error says that the caller gave up, and not that the work went wrong. */
export function isAbort(error: unknown): boolean {
  return /(Abort|^Cancell?ed)Error$/.test(errorType(error));
}

/** Sets the status and records the exception. The error's text is content, also where the stack repeats it. */
export function recordFailure(telemetry: Telemetry, span: WritableSpan, thrown: unknown, options: FailOptions): void {
  const error = thrown as Error | undefined;
  const text = textOf(() => error?.message ?? error);
  const [message] =
    text && telemetry.contentOnSpans
      ? admit(telemetry, { key: ATTR_EXCEPTION_MESSAGE, content: true }, text, span)
      : [];
  span.otel.setStatus({ code: SpanStatusCode.ERROR, message: options.message ?? message });
  if (!options.exception) return;

  const stack = textOf(() => error?.stack);
  const frames = framesOf(stack, text, telemetry.contentOnSpans);
  const name = span.errorType as string;
  span.otel.recordException({ name, message, stack: frames && message ? `${name}: ${message}\n${frames}` : frames });
}

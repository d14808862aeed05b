import { type Attributes, SpanStatusCode } from "@opentelemetry/api";
import { admit, type WritableSpan } from "./content.js";
import type { SpanDefinition } from "./definitions.js";
import { framesOf } from "./frames.js";
import {
  ATTR_EXCEPTION_MESSAGE,
  ATTR_EXCEPTION_STACKTRACE,
  ATTR_EXCEPTION_TYPE,
  ERROR_TYPE_VALUE_OTHER,
} from "./generated/built-in.js";
import type { Layout } from "./layout.js";
import { emitLog } from "./logs.js";
import { attempt } from "./report.js";
import type { FailOptions } from "./typed-span.js";

const WARN_SEVERITY = 13;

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
export function recordFailure(
  layout: Layout<SpanDefinition>,
  span: WritableSpan,
  thrown: unknown,
  options: FailOptions,
): void {
  const { telemetry, exception: eventName } = layout;
  const { capturesContent, contentOnSpans, contentInEvents } = telemetry;
  const error = thrown as Error | undefined;
  const text = textOf(() => error?.message ?? error);
  const [admitted] =
    text && capturesContent ? admit(telemetry, { key: ATTR_EXCEPTION_MESSAGE, content: true }, text, span) : [];
  span.otel.setStatus({
    code: SpanStatusCode.ERROR,
    message: options.message ?? (contentOnSpans ? admitted : undefined),
  });
  if (!options.exception) return;

  const stack = textOf(() => error?.stack);
  function describe(withContent: boolean): Attributes {
    const frames = framesOf(stack, text, withContent);
    const message = withContent && admitted;
    return {
      [ATTR_EXCEPTION_TYPE]: span.errorType,
      ...(message && { [ATTR_EXCEPTION_MESSAGE]: message }),
      ...(frames && { [ATTR_EXCEPTION_STACKTRACE]: message ? `${span.errorType}: ${message}\n${frames}` : frames }),
    };
  }
  span.otel.addEvent("exception", describe(contentOnSpans));
  if (eventName)
    emitLog(layout, {
      eventName,
      severityNumber: WARN_SEVERITY,
      attributes: describe(contentInEvents),
      context: span.context,
    });
}

import { STATUS_ERROR } from "./constants.js";
import { admit } from "./content.js";
import { framesOf } from "./frames.js";
import { ATTR_EXCEPTION_MESSAGE, ERROR_TYPE_VALUE_OTHER } from "./generated/built-in.js";
import { attempt } from "./report.js";
import type { BuiltSpan } from "./span.js";

export interface FailOptions {
  /** The value of `error.type`, where the error's class does not tell it. */
  type?: string;
  /** Status text that is not content, and so is written even with capture off. */
  message?: string;
  /** `false` records no exception event. */
  exception?: boolean;
}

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
export function recordFailure(span: BuiltSpan, thrown: unknown, options: FailOptions): void {
  const error = thrown as Error | undefined;
  const text = textOf(() => error?.message ?? error);
  const [message] =
    text && span.plan.telemetry.contentOnSpans
      ? admit(span.plan, { key: ATTR_EXCEPTION_MESSAGE, content: true }, text, span)
      : [];
  span.otel.setStatus({ code: STATUS_ERROR, message: options.message ?? message });
  if (!options.exception) return;

  const frames = framesOf(
    textOf(() => error?.stack),
    text,
  );
  const name = span.errorType as string;
  span.otel.recordException({ name, message, stack: frames && message ? `${name}: ${message}\n${frames}` : frames });
}

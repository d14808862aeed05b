import { type Attributes, type Span, SpanStatusCode } from "@opentelemetry/api";
import { copyContent } from "./content/copy.js";
import { admit } from "./content/gate.js";
import {
  ATTR_EXCEPTION_MESSAGE,
  ATTR_EXCEPTION_STACKTRACE,
  ATTR_EXCEPTION_TYPE,
  ERROR_TYPE_VALUE_OTHER,
} from "./generated/built-in.js";
import type { Plan } from "./plan.js";

export interface FailOptions {
  /** The value of `error.type`, where the error's class does not tell it. */
  type?: string;
  /** Status text that is not content, and so is written even with capture off. */
  message?: string;
  /** `false` records no exception event. */
  exception?: boolean;
}

const MESSAGE = { key: ATTR_EXCEPTION_MESSAGE, newestKey: ATTR_EXCEPTION_MESSAGE, content: true };
const FRAME = /^ +at .*(:\d+:\d+|<anonymous>|native|index \d+)\)?$/;

/** Reads from something that was thrown, which may be anything and may throw again. */
function textAt(error: unknown, ...path: string[]): string | undefined {
  try {
    const value = path.reduce((owner, key) => (owner as Record<string, unknown>)[key], error);
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** An error's name, or its class's where it has none of its own. */
export function errorType(error: unknown): string {
  const name = textAt(error, "name");
  // On a thrown object that is no error, `name` is as likely to be a person's.
  if (!name || !(textAt(error, "stack") || /^\w*(Error|Exception)$/.test(name))) return ERROR_TYPE_VALUE_OTHER;
  return (name === "Error" && textAt(error, "constructor", "name")?.replace(/^Object$/, "")) || name;
}

/** Whether the error says that the caller gave up, and not that the work went wrong. */
export function isAbort(error: unknown): boolean {
  return /^((APIUser)?Abort|Cancell?ed)Error$/.test(errorType(error));
}

/** The frames at the end of a stack, without the message above them, whatever that message looks like. */
function framesOf(stack: string, message: string): string {
  const at = stack.indexOf(message);
  const lines = stack.slice(at < 0 ? 0 : at + message.length).split("\n");
  return lines.slice(lines.findLastIndex((line, index) => !index || !FRAME.test(line)) + 1).join("\n");
}

/** Sets the status and records the exception. The error's text is content. */
export function recordFailure(plan: Plan, span: Span, error: unknown, options: FailOptions & { type: string }): void {
  const text = textAt(error) ?? textAt(error, "message") ?? "";
  const attributes: Attributes = {};
  const message =
    plan.telemetry.contentOnSpans && text ? admit(plan, MESSAGE, copyContent(text), attributes, span)?.text : undefined;
  span.setStatus({ code: SpanStatusCode.ERROR, message: options.message ?? message });
  if (options.exception === false) return;

  const type = errorType(error) === ERROR_TYPE_VALUE_OTHER ? options.type : errorType(error);
  const frames = framesOf(textAt(error, "stack") ?? "", text);
  attributes[ATTR_EXCEPTION_TYPE] = type;
  if (message) attributes[ATTR_EXCEPTION_MESSAGE] = message;
  if (frames) attributes[ATTR_EXCEPTION_STACKTRACE] = message ? `${type}: ${message}\n${frames}` : frames;
  span.addEvent("exception", attributes);
}

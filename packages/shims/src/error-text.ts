import { textOf } from "#providers";
import type { Attributes } from "#records/core";

/** What libraries write in place of a message, and AG2's own reasons for closing a channel or ending a task. */
const FIXED_TEXTS = [
  /^(?:|AI SDK operation failed|\d+ dispatch failure\(s\))$/,
  /^(?:expired|ttl_expired|invite_timeout|explicit_close|(?:consulting|sequence)_complete|expectation_violated:\w+)$/,
];

export const STACK = "exception.stacktrace";

const MAX_FRAME_LENGTH = 1000;
/** Where a frame says that its code is: `at run (LOCATION)`, or `at LOCATION`. */
const FRAME = /^\s+at (?:[^(]*\((.*)\)|(?:async )?(.*?))(?: \{)?$/;
const LOCATIONS = [
  // A path or a URL, a file's bare name, or one of the engine's own scripts. `10:30:00` is none of them.
  /^(?:[^/\\]*[/\\].*|[\w$[\]-]+\.[\w.<>-]+|node:\w+|\[\w+\](?:-wrapper)?|REPL\d*|.*<anonymous>):\d+(?::\d+)?$/,
  /^(?:<anonymous>|native|Native Method|Unknown Source|index \d+)$/,
];
const OMITTED_FRAMES = /^\s+\.\.\. \d+ (?:more|lines? matching cause stack trace \.\.\.)$/;
const PYTHON_FRAME = /^[\s|+]+File "[^"]*", line \d+(?:, in \S+)?$/;
const PYTHON_SOURCE_INDENT = "    ";
const PYTHON_PROSE = [
  "Traceback (most recent call last):",
  "During handling of the above exception, another exception occurred:",
  "The above exception was the direct cause of the following exception:",
];
const HEADING = /^(?:Caused by: )?([\w.$]+)(?::$|: (.*))?$/;

export function isFixedText(value: unknown): boolean {
  return typeof value === "string" && FIXED_TEXTS.some((pattern) => pattern.test(value));
}

function isFrame(line: string): boolean {
  const [, enclosed, bare = ""] = FRAME.exec(line) ?? [];
  // A `data:` URL is the module's whole source.
  return !line.includes("data:") && LOCATIONS.some((location) => location.test(enclosed ?? bare));
}

/** A frame, or what a runtime prints around frames: an error's type is harmless, as long as no message follows. */
function isHarmless(line: string, exception: Attributes): boolean {
  if (line.length > MAX_FRAME_LENGTH) return false;
  if (line === "" || PYTHON_PROSE.includes(line) || PYTHON_FRAME.test(line)) return true;
  if (isFrame(line) || OMITTED_FRAMES.test(line)) return true;
  const [, type = "", message = ""] = HEADING.exec(line) ?? [];
  return (type === exception["exception.type"] || /(?:Error|Exception)$/.test(type)) && isFixedText(message);
}

function linesOf(stack: string): string[] {
  return stack.split("\n").map((line) => line.trimEnd());
}

/** Whether an exception's stack trace has more than frames. Python's frames come with their lines of source. */
export function holdsMessage(exception: Attributes): boolean {
  let inPythonFrame = false;
  return linesOf(textOf(exception[STACK])).some((line) => {
    inPythonFrame = PYTHON_FRAME.test(line) || (inPythonFrame && line.startsWith(PYTHON_SOURCE_INDENT));
    return !inPythonFrame && !isHarmless(line, exception);
  });
}

/** The stack trace's frames alone. Lines of source go too, since `raise ValueError("…")` spells out the message. */
export function framesOf(exception: Attributes): string {
  const stack = textOf(exception[STACK]);
  const message = textOf(exception["exception.message"]);
  // A message of several lines may itself quote something that looks like a frame.
  return linesOf(message.includes("\n") ? stack.replaceAll(message, "") : stack)
    .filter((line) => line !== "" && isHarmless(line, exception))
    .join("\n");
}

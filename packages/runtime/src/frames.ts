// A stack trace is one text, in which the error's message may itself look like frames. So a line is written only if it
// is known to come after the message, and reads as a place in a script.

/** Longer than any path, though not than a script in a `data:` URL. */
const MAX_FRAME_LENGTH = 1000;

/** Node puts the failing line of a script's source, with a mark under it, in front of some errors. */
const SOURCE_EXCERPT = /^.*:\d+\n.*\n[\s^]*\n/;
const ERROR_NAME = /^.*?(?:: |$)/;
const FRAME_START = "    at ";
const NAME_AND_PLACE = /^(.+?) \((.+)\)$/;
const FUNCTION_NAME = /^(?:async |new )?[\w$#.<>]+(?: \[as [\w$#]+\])?$/;
const NO_SCRIPT = /^(?:<anonymous>|native|index \d+)$/;
/** Only an absolute path or a URL may have a space in it. A URL's query is matched apart, to be left out. */
const SCRIPT_POSITION =
  /^(node:[\w/-]+|(?:(?:[a-z-]+:\/\/|[A-Za-z]:\\|[/\\])[^?]*|[^\s:?]+)\.(?:[cm]?[jt]sx?|vue|svelte|astro))(?:\?\S*)?(:\d+:\d+)$/;

/**
 * A stack's frames without its message. If the message is not known, it is taken to have one line.
 * Functions' names are content, since a program can make one of any text, as in `{ [text]() {} }`.
 */
export function framesOf(stack: string, message?: string, withNames = false): string | undefined {
  const text = stack.startsWith(FRAME_START) ? `\n${stack}` : stack.replace(SOURCE_EXCERPT, "");
  const [heading = "", ...lines] = text.split("\n");
  // The stack keeps the message that the error first had. If that was replaced, there is no telling where it ends.
  const messageLines =
    message === undefined ? 0 : linesWithin(message, [heading.replace(ERROR_NAME, ""), ...lines]) - 1;
  if (messageLines < 0) return undefined;

  const frames: string[] = [];
  for (const line of lines.slice(messageLines)) {
    // What follows the frames, such as a cause, has a message of its own.
    if (!line.startsWith(FRAME_START)) break;
    const frame = line.length <= MAX_FRAME_LENGTH && readFrame(line.slice(FRAME_START.length), withNames);
    if (frame) frames.push(FRAME_START + frame);
  }
  return frames.join("\n") || undefined;
}

/** How many of the first lines occur in the text, one after another. */
function linesWithin(text: string, lines: string[]): number {
  let position = 0;
  for (const [index, line] of lines.entries()) {
    const found = text.indexOf(line, position);
    if (found < 0) return index;
    position = found + line.length;
  }
  return lines.length;
}

/** Code in `eval` or a `data:` URL, which a model may have written, gives nothing. */
function readFrame(text: string, withName: boolean): string | undefined {
  if (text.includes("data:") || text.includes("(eval at ")) return undefined;
  const [, name = "", place = text.replace(/^async /, "")] = NAME_AND_PLACE.exec(text) ?? [];
  const [, script, position] = SCRIPT_POSITION.exec(place) ?? [];
  const isNamed = withName && FUNCTION_NAME.test(name);
  if (!script) return isNamed && NO_SCRIPT.test(place) ? text : undefined;
  return isNamed ? `${name} (${script}${position})` : `${script}${position}`;
}

const FRAME =
  /^\s+(?:at .*(?::\d+\)?|\((?:<anonymous>|native|Native Method|Unknown Source|index \d+)\)|<anonymous>)(?: \{)?|\.\.\. \d+ .*)$/;
const PYTHON_FRAME = /^[\s|+]+File ".*", line \d+(?:, in \S+)?$/;
const PYTHON_PROSE = [
  "Traceback (most recent call last):",
  "During handling of the above exception, another exception occurred:",
  "The above exception was the direct cause of the following exception:",
];
const BARE_TYPE = /^(?:Caused by: )?[\w.$]*(?:Error|Exception):?$/;
const SOURCE_INDENT = "    ";

/** A stack trace's error, as far as it is known not to be content. */
export interface Thrown {
  type?: string | undefined;
  /** Tells a message that is one of a library's fixed texts. */
  isHarmless(message: string): boolean;
}

function isFrameOrFraming(line: string, { type, isHarmless }: Thrown): boolean {
  if (line === "" || FRAME.test(line) || PYTHON_FRAME.test(line) || PYTHON_PROSE.includes(line)) return true;
  const [name = "", ...message] = line.split(": ");
  const isType = name === type || BARE_TYPE.test(name);
  return BARE_TYPE.test(line) || (isType && (message.length === 0 || isHarmless(message.join(": "))));
}

function linesOf(stack: string): string[] {
  return stack.split("\n").map((line) => line.trimEnd());
}

/** Whether a stack trace has more than frames. Python's frames come with their lines of source. */
export function holdsMessage(stack: string, thrown: Thrown): boolean {
  let inPythonFrame = false;
  return linesOf(stack).some((line) => {
    inPythonFrame = PYTHON_FRAME.test(line) || (inPythonFrame && line.startsWith(SOURCE_INDENT));
    return !inPythonFrame && !isFrameOrFraming(line, thrown);
  });
}

/** Only the frames. Source lines go too, since `raise Error("…")` spells out the message. */
export function framesOf(stack: string, message: string | undefined, thrown: Thrown): string {
  // A message of several lines may itself quote something that looks like a frame.
  const rest = message?.includes("\n") ? stack.replaceAll(message, "") : stack;
  return linesOf(rest)
    .filter((line) => line !== "" && isFrameOrFraming(line, thrown))
    .join("\n");
}

// What container tools put in front of each line that a program prints.
import type { Pieces } from "./pieces.js";

const COLOUR = "(?:\u001b\\[[\\d;]*m)?";
/** Compose's `web-1  | `, or the `[pod/web/app] ` of `kubectl logs --prefix`. */
const CONTAINER = `(?:${COLOUR}\\w[\\w.-]{0,200} +\\|(?: ${COLOUR}|${COLOUR} ?)|\\[pod/[\\w./-]{1,320}\\] )`;
/** That of `--timestamps`, and on a node's own files the stream's name, then `P` for a long line that goes on in the next. */
const TIME = /\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d) (?:std(?:out|err) [FP] )?/.source;
const PREFIX = `(?:\xef\xbb\xbf)?(?:${CONTAINER}(?:${TIME})?|${TIME})`;
const LINE_START = new RegExp(`\\n(${PREFIX})?`, "g");
const MAX_PREFIX_LENGTH = 512;

/** Whether most lines have a prefix. `head` is the start of a file, in Latin-1. */
export function isContainerLog(head: string): boolean {
  const prefixes = [...`\n${head}`.matchAll(LINE_START)].filter(([, prefix]) => prefix).length;
  return prefixes > 0 && prefixes * 2 >= (head.match(/\S.*/g)?.length ?? 0);
}

/** The lines as the program printed them. */
export async function* withoutPrefixes(pieces: Pieces): AsyncGenerator<Buffer, void> {
  // The start of a line is held back until its prefix must be whole. A line end in front marks the first line's start.
  let [held, goesOn] = ["\n", true];
  const lineEnd = (start: string) => {
    const end = goesOn ? "" : "\n";
    goesOn = start.endsWith(" P ");
    return end;
  };
  const strip = (text: string) => Buffer.from(text.replace(LINE_START, lineEnd), "latin1");
  for await (const piece of pieces) {
    const text = held + piece.toString("latin1");
    const lastLine = text.lastIndexOf("\n");
    const end = lastLine >= 0 && text.length - lastLine < MAX_PREFIX_LENGTH ? lastLine : text.length;
    held = text.slice(end);
    if (end > 0) yield strip(text.slice(0, end));
  }
  yield strip(held);
}

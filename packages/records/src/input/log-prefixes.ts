// What container tools put in front of each line that a program prints.
import type { Pieces } from "./pieces.js";

const COLOUR = "(?:\u001b\\[[\\d;]*m)?";
/** Compose's `web-1  | `, or the `[pod/web/app] ` of `kubectl logs --prefix`. */
const CONTAINER = `(?:${COLOUR}\\w[\\w.-]{0,200} +\\|(?: ${COLOUR}|${COLOUR} ?)|\\[pod/[\\w./-]{1,320}\\] )`;
/** That of `--timestamps`, and on a node's own files the stream's name too. */
const TIME = /\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d) (?:std(?:out|err) F )?/.source;
const PREFIX = new RegExp(`(?<=\\n)(?:\xef\xbb\xbf)?(?:${CONTAINER}(?:${TIME})?|${TIME})`, "g");
const MAX_PREFIX_LENGTH = 512;

/** Whether most lines have a prefix. `head` is the start of a file, in Latin-1. */
export function isContainerLog(head: string): boolean {
  const prefixes = `\n${head}`.match(PREFIX)?.length ?? 0;
  return prefixes > 0 && prefixes * 2 >= (head.match(/\S.*/g)?.length ?? 0);
}

/** The lines as the program printed them. */
export async function* withoutPrefixes(pieces: Pieces): AsyncGenerator<Buffer, void> {
  // The start of a line is held back until its prefix must be whole. A line end in front marks the first line's start.
  let [held, skipped] = ["\n", 1];
  const strip = (text: string) => Buffer.from(text.replace(PREFIX, "").slice(skipped), "latin1");
  for await (const piece of pieces) {
    const text = held + piece.toString("latin1");
    const lastLine = text.lastIndexOf("\n");
    const end = lastLine >= 0 && text.length - lastLine < MAX_PREFIX_LENGTH ? lastLine : text.length;
    held = text.slice(end);
    if (end === 0) continue;
    yield strip(text.slice(0, end));
    skipped = 0;
  }
  yield strip(held);
}

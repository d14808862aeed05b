import { closeSync, fchmodSync, fstatSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { print, UserError, writing } from "#common";
import { STOP_SIGNALS } from "../temporary.js";
import { packedFor, refuseUnwritten } from "../write/draft.js";
import { parseSignals } from "./counts.js";
import { Inbox } from "./inbox.js";
import { Receiver } from "./receiver.js";
import type { RecordOptions } from "./record-command.js";
import { type Recording, recordingOf } from "./recording.js";

const PRIVATE = 0o600;

export interface ListenOptions extends Omit<RecordOptions, "env"> {
  /** Gets the base URL, once requests are taken. */
  onListening?(url: string): void;
}

/** Saves what is sent to `[HOST:]PORT` as it arrives, until the process is told to stop or the file cannot be written. */
export async function recordListening(address: string, options: ListenOptions): Promise<Recording> {
  const { output, onListening } = options;
  const [, host, port] = /^(?:\[?(.*?)]?:)?(\d+)$/.exec(address) ?? [];
  if (!(Number(port) < 2 ** 16))
    throw new UserError("Say where to listen as [HOST:]PORT, such as 4318 or 0.0.0.0:4318.");

  let file: ReturnType<typeof openLive> | undefined;
  const inbox = new Inbox(parseSignals(options.signals), (line) => (file ? file.append(line) : print(line)));
  const receiver = new Receiver(inbox);
  const url = await receiver.listen(Number(port), host || undefined);
  let stop = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  inbox.failure.signal.addEventListener("abort", stop);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    // Only now, so that a port that is taken does not cost the file of the recorder that has it.
    if (output !== "-") file = openLive(output);
    onListening?.(url);
    await stopped;
  } finally {
    await receiver.close().finally(() => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      file?.close();
    });
  }
  return recordingOf(inbox, output);
}

/** A file that can be read while it grows. It is private, since it holds other programs' content. */
function openLive(path: string) {
  refuseUnwritten(path);
  writing(path, () => mkdirSync(dirname(path), { recursive: true }));
  const descriptor = writing(path, () => openSync(path, "w", PRIVATE));
  if (fstatSync(descriptor).isFile()) writing(path, () => fchmodSync(descriptor, PRIVATE));
  return {
    append: (line: string) => writing(path, () => writeFileSync(descriptor, packedFor(path, line))),
    close: () => writing(path, () => closeSync(descriptor)),
  };
}

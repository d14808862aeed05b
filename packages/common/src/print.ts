import { writeFailure } from "./errors.js";

type StandardStream = typeof process.stdout | typeof process.stderr;

/** Writes all of `data` to standard output, or throws a `UserError`. `console.log` would hide a failure. */
export function print(data: string | Uint8Array): Promise<void> {
  return writeAll(process.stdout, "Standard output", data);
}

export function printError(data: string): Promise<void> {
  return writeAll(process.stderr, "Standard error", data);
}

async function writeAll(stream: StandardStream, name: string, data: string | Uint8Array): Promise<void> {
  // Fetched on use, so that this workspace bundles for any runtime.
  const { fstatSync, writeFileSync } = process.getBuiltinModule("node:fs");
  try {
    // Node's stream for a file makes one attempt, and drops the rest if the disk takes only part.
    if (fstatSync(stream.fd).isFile()) writeFileSync(stream.fd, data);
    else await writeToStream(stream, data);
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no failure.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw writeFailure(name, error);
  }
}

function writeToStream(stream: StandardStream, data: string | Uint8Array): Promise<void> {
  // A failure goes to the callback and is also emitted, which would end the process if nobody listened.
  if (!stream.listeners("error").includes(ignore)) stream.on("error", ignore);
  return new Promise((resolve, reject) => stream.write(data, (error) => (error ? reject(error) : resolve())));
}

function ignore(): void {}

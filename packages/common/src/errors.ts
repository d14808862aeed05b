/** The job cannot be done as asked. The message names the cause and the way out, so no stack trace is shown. */
export class UserError extends Error {
  override name = "UserError";
}

/** What to throw for an error of the system, such as a full disk, whose own message would not name the file. */
export function writeFailure(name: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const [reason] = error.message.split(",");
  return new UserError(`${name} cannot be written (${reason}).`, { cause: error });
}

/** Runs `write`, and names the file if the system refuses. */
export function writing<Value>(name: string, write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    throw writeFailure(name, error);
  }
}

/** What `read` gives, or nothing if it throws. It is for input that may well be of another sort. */
export function tried<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
